// The CPU as a device, and as a platform.
#include "runtime/core/log.hpp"
#include "runtime/core/platform.hpp"
#include "runtime/core/shape.hpp"
#include "runtime/core/text.hpp"
#include "runtime/cpu/cpu_kernel.hpp"
#include "runtime/cpu/features.hpp"
#include "runtime/cpu/phases.hpp"
#include "runtime/cpu/workers.hpp"

#include <kcc/buffer.hpp>

#include <algorithm>
#include <cstring>

namespace kcc::detail::cpu {
namespace {

/// More than any GPU has, so that what runs on one runs here.
constexpr std::size_t shared_memory_limit = 256 << 10;
/// For a cooperative launch; likewise more than a GPU holds.
constexpr std::uint64_t resident_block_limit = 8192, resident_thread_limit = 1 << 19;

/// More blocks even out uneven iterations and workers of unequal speed, but each costs some 10 ns.
/// So only a launch with much memory, which cannot be tiny, gets many. Earlier timings would tell
/// more, but then the same call could round differently from run to run.
unsigned filling_blocks(const abi::kernel &kernel, std::uint64_t footprint_bytes) {
  constexpr std::uint64_t fewest_per_worker = 8, most_per_worker = 64, bytes_per_block = 32 << 10;
  const unsigned workers = worker_count();
  if (workers == 1)
    return 1;
  // Such kernels do work for each block, or have memory that was sized by an earlier call's shape.
  if (kernel.flags & (abi::uses_thread_index | abi::cooperative) || kernel.fixed_block[0] != 0)
    return workers * fewest_per_worker;
  return workers * std::clamp(footprint_bytes / (workers * bytes_per_block), fewest_per_worker,
                              most_per_worker);
}

class cpu_marker final : public marker {
public:
  using marker::marker;

  void finish() override {}
  [[nodiscard]] double milliseconds_since(const marker &start) const override {
    const auto between = time_ - static_cast<const cpu_marker &>(start).time_;
    return std::chrono::duration<double, std::milli>(between).count();
  }

private:
  const std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

/// Runs its work at once. Only failures are left for the next wait.
class cpu_queue final : public queue {
public:
  using queue::queue;

  void submit(const launch_request &request) override {
    if (outcome failure = owner.run(request))
      owner.pending.add_failure(*this, std::move(*failure));
  }
  void finish() override {}
  std::unique_ptr<marker> record() override { return std::make_unique<cpu_marker>(owner); }
  void wait(const marker &) override {}
};

class cpu_backend final : public backend {
public:
  cpu_backend() : backend(cpu_slot, "cpu", processor_name()) {}

  [[nodiscard]] bool stages_host_memory() const override {
    static const bool stages = [] {
      const std::string_view value = environment("KCC_CPU_STAGING");
      if (!value.empty() && value != "0" && value != "1")
        fail("KCC_CPU_STAGING is '", value, "'; use 0 or 1");
      return value == "1";
    }();
    return stages;
  }

  void *allocate(std::size_t bytes) override {
    void *data = nullptr;
    if (posix_memalign(&data, allocation_alignment, bytes) != 0)
      fail("out of memory: cannot allocate ", bytes, " bytes on ", label);
    return data;
  }
  void deallocate(void *data) noexcept override { std::free(data); }
  void zero(void *data, std::size_t bytes) override { std::memset(data, 0, bytes); }
  void upload(void *to, const void *host, std::size_t bytes) override {
    copy_within(to, host, bytes);
  }
  void download(void *host, const void *from, std::size_t bytes) override {
    copy_within(host, from, bytes);
  }
  void copy_within(void *to, const void *from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  [[nodiscard]] std::size_t max_shared_bytes() const override { return shared_memory_limit; }

  shape filling_shape(kernel_code &code, std::optional<dim3> block,
                      std::uint64_t footprint_bytes) override {
    // Several blocks of several warps, so that the checker sees the races that a GPU would have.
    if (code.descriptor.flags & abi::checked)
      return {4, block.value_or(64)};
    const unsigned gang = abi::gang_block * (code.flags & abi::runs_double_gangs ? 2 : 1);
    const unsigned threads =
        code.cache.get<cpu_kernel>(slot, code.descriptor).wants_gangs(footprint_bytes) ? gang : 1;
    return {filling_blocks(code.descriptor, footprint_bytes), block.value_or(threads)};
  }

  std::uint64_t resident_blocks(kernel_code &, const shape &wanted) override {
    return std::min(resident_block_limit, resident_thread_limit / volume(wanted.block));
  }

  outcome run(const launch_request &request) override {
    const abi::kernel &descriptor = request.code.descriptor;
    auto &kernel = request.code.cache.get<cpu_kernel>(slot, descriptor);
    if (!needs_log(descriptor))
      return kernel.run(request);
    abi::device_log log{};
    std::unique_ptr<unsigned char[]> records;
    if (descriptor.flags & abi::prints) {
      records = std::make_unique_for_overwrite<unsigned char[]>(print_capacity);
      log.print_data = records.get();
      log.print_capacity = print_capacity;
    }
    request.arguments->log = &log;
    const outcome problem = descriptor.flags & abi::phased
                                ? run_phases(*this, kernel.entry(), request)
                                : kernel.run(request);
    request.arguments->log = nullptr;
    const outcome logged =
        report(log, {records.get(), std::min(log.print_used, log.print_capacity)});
    return logged ? logged : problem;
  }

  std::shared_ptr<queue> make_queue(std::optional<CUstream_st *> native) override {
    if (native)
      fail("cannot wrap a CUDA stream while the current device is the CPU");
    return std::make_shared<cpu_queue>(*this);
  }
  void finish() override {}
};

class host_platform final : public platform {
public:
  [[nodiscard]] const inventory &discover() const override {
    static const inventory &found = *new inventory{{new cpu_backend}};
    return found;
  }

  [[nodiscard]] std::vector<topic> topics() const override {
    return {{"cpu", [] { return cpu_device().name; }},
            {"cpu workers", [] { return concat(worker_count()); }},
            {"cpu features", [] { return feature_names(available_features()); }}};
  }
};

} // namespace
} // namespace kcc::detail::cpu

const kcc::detail::platform &kcc::detail::cpu_platform() {
  static constexpr cpu::host_platform only;
  return only;
}
