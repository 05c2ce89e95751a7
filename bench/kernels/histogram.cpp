#include "histogram.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {

[[kernel]] void histogram(std::span<const std::uint8_t> bytes, std::span<unsigned> counts) {
  kcc::fixed_block<histogram_bins>();
  [[shared]] unsigned bins[histogram_bins];
  const unsigned t = kcc::thread_idx().x;
  bins[t] = 0;
  kcc::sync_block();
  for (auto i : kcc::grid(bytes.size()))
    kcc::atomic_add(bins[bytes[i]], 1U);
  kcc::sync_block();
  kcc::atomic_add(counts[t], bins[t]);
}

} // namespace bench::with_kcc
