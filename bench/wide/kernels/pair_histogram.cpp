// The radial distribution of each frame of 128 atoms in a periodic box, by shared atomics.
#ifdef ISPC
// clang-format off
struct atom { float x, y, z; };

static inline float wrap(float d) { return d - 16 * round(d / 16); }

export void kernel(uniform int first, uniform int end, const uniform atom frames[],
                   uniform int counts[]) {
  for (uniform int frame = first; frame < end; ++frame) {
    uniform float x[128], y[128], z[128];
    // No distance exceeds 14, so bins beyond the 64 that are wanted spare a test for each pair.
    uniform int found[128], histogram[128];
    foreach (i = 0 ... 128) {
      const atom a = frames[frame * 128 + i];
      x[i] = a.x; y[i] = a.y; z[i] = a.z;
    }
    foreach (bin = 0 ... 128) histogram[bin] = 0;
    for (uniform int i = 1; i < 128; ++i) {
      foreach (j = 0 ... i) {
        const float dx = wrap(x[i] - x[j]), dy = wrap(y[i] - y[j]), dz = wrap(z[i] - z[j]);
        found[j] = (int)(sqrt(dx * dx + dy * dy + dz * dz) * 8);
      }
      for (uniform int j = 0; j < i; ++j) ++histogram[found[j]];
    }
    foreach (bin = 0 ... 64) counts[frame * 64 + bin] = histogram[bin];
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

constexpr int atoms = 128, bins = 64;
constexpr float box = 16, bins_per_length = bins / (box / 2);

struct atom {
  float x, y, z;
};

float wrap(float d) { return d - box * std::rint(d / box); }

int bin_of(atom a, atom b) {
  const float dx = wrap(a.x - b.x), dy = wrap(a.y - b.y), dz = wrap(a.z - b.z);
  return static_cast<int>(std::sqrt(dx * dx + dy * dy + dz * dz) * bins_per_length);
}

#ifdef KCC_SERIAL
void count_pairs(int count, std::span<const atom> frames, std::span<int> counts) {
  EACH(frame, count) {
    const atom *all = &frames[frame * atoms];
    int *histogram = &counts[frame * bins];
    std::fill_n(histogram, bins, 0);
    for (int i = 1; i < atoms; ++i)
      for (int j = 0; j < i; ++j)
        if (const int bin = bin_of(all[i], all[j]); bin < bins)
          ++histogram[bin];
  }
}
#else
[[kernel]] void count_frame(std::span<const atom> frames, std::span<int> counts) {
  [[shared]] atom all[atoms];
  [[shared]] int histogram[bins];
  const int t = kcc::thread_idx().x, frame = kcc::block_idx().x;
  const atom mine = frames[frame * atoms + t];
  all[t] = mine;
  if (t < bins)
    histogram[t] = 0;
  kcc::sync_block();
  for (int j = 0; j < t; ++j)
    if (const int bin = bin_of(mine, all[j]); bin < bins)
      kcc::atomic_add(histogram[bin], 1);
  kcc::sync_block();
  if (t < bins)
    counts[frame * bins + t] = histogram[t];
}

void count_pairs(int count, std::span<const atom> frames, std::span<int> counts) {
  kcc::launch({.grid = count, .block = atoms}, count_frame, frames, counts);
}
#endif

const bool entered = enter("pair_histogram", [](workspace &memory) -> job {
  const int count = memory.scaled(128);
  // Multiples of 1/64 make the squared distances exact, so that every side picks the same bin.
  const auto frames = memory.input(count * atoms, [](std::size_t i) {
    const auto coordinate = [=](unsigned seed) {
      return std::floor(bench::random_between(0, 64 * box, seed, i)) / 64;
    };
    return atom{coordinate(1), coordinate(2), coordinate(3)};
  });
  const auto counts = memory.result<int>(count * bins);
  return {[=] { count_pairs(count, frames, counts); }, in_parts(count, frames, counts)};
});

} // namespace
#endif
