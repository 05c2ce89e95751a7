#include <kcc/detail/diagnose.hpp>

#include "runtime/core/choice.hpp"
#include "runtime/core/text.hpp"
#include "runtime/cpu/cpu_backend.hpp"
#include "runtime/cpu/features.hpp"
#include "runtime/cpu/workers.hpp"
#include "runtime/cuda/discovery.hpp"

namespace kcc::detail {
namespace {

std::string describe_workers() { return concat(cpu::worker_count()); }
std::string describe_cpu() { return cpu::device().name; }
std::string describe_features() { return cpu::feature_names(cpu::available_features()); }

/// The GPUs follow on lines of their own.
std::string describe_driver() {
  const cuda::inventory &found = cuda::discover();
  if (found.gpus.empty())
    return found.problem;
  std::string text = concat("CUDA ", cuda::version_text(found.driver_version));
  for (const cuda::gpu *gpu : found.gpus)
    text += concat("\n", gpu->label, ": ", gpu->name, ", sm_", gpu->arch(), ", ",
                   gpu->multiprocessors(), " multiprocessors");
  return text;
}

std::string describe_choice() {
  const device_choice choice = choose_device();
  if (choice.device->is_gpu())
    return choice.device->label;
  return concat(choice.device->label, ", because ", choice.why_no_gpu);
}

std::string line(const char *topic, std::string (*describe)()) {
  try {
    return concat(topic, ": ", describe(), "\n");
  } catch (const std::exception &problem) {
    return concat(topic, ": error: ", problem.what(), "\n");
  }
}

} // namespace

std::string describe_devices() noexcept {
  try {
    return line("cpu", describe_cpu) + line("cpu workers", describe_workers) +
           line("cpu features", describe_features) + line("driver", describe_driver) +
           line("chosen device", describe_choice);
  } catch (const std::bad_alloc &) {
    return {};
  }
}

} // namespace kcc::detail
