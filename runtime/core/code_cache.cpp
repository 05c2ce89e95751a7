#include "runtime/core/code_cache.hpp"

#include "runtime/core/leaf_mutex.hpp"

#include <cxxabi.h>

#include <map>

namespace kcc::detail {
namespace {

struct module_code {
  abi::module &descriptor;
  std::atomic<bool> process_is_exiting = false;
  code_cache cache{};
  std::vector<std::unique_ptr<kernel_code>> kernels{};
};

/// By name, so that loading one library again and again adds nothing.
std::map<std::string, std::uint64_t> &tags() {
  static auto &all = *new std::map<std::string, std::uint64_t>;
  return all;
}

void note_exit(void *code) { static_cast<module_code *>(code)->process_is_exiting = true; }

void release_module(void *address) {
  auto *code = static_cast<module_code *>(address);
  // At exit, other threads and later destructors may still launch, and the driver may be gone.
  if (code->process_is_exiting)
    return;
  ::abi::__cxa_finalize(code); // Takes note_exit off the list.
  for (const auto &kernel : code->kernels)
    kernel->descriptor.state = nullptr;
  code->descriptor.state = nullptr;
  delete code;
}

module_code &code_of(abi::module &module) {
  if (!module.state) {
    auto *code = new module_code{module};
    module.state = code;
    // dlclose runs only the first of these. exit runs both, the second one first.
    ::abi::__cxa_atexit(release_module, code, module.dso_handle);
    ::abi::__cxa_atexit(note_exit, code, code);
  }
  return *static_cast<module_code *>(module.state);
}

} // namespace

kernel_code &code_of(abi::kernel &kernel) {
  const std::atomic_ref state(kernel.state);
  if (!state.load(std::memory_order_acquire)) {
    const std::lock_guard lock(leaf_mutex<kernel_code>());
    if (!state.load()) {
      module_code &module = code_of(*kernel.owner);
      const std::uint64_t tag = tags().try_emplace(kernel.name, tags().size() + 1).first->second;
      kernel_code &code = *module.kernels.emplace_back(new kernel_code{kernel, tag, module.cache});
      if (kernel.flags & abi::has_fast_entry)
        code.fast.reset(
            new kernel_code{kernel, tag, module.cache, kernel.fast->entry, kernel.fast->flags});
      state.store(&code);
    }
  }
  return *static_cast<kernel_code *>(state.load(std::memory_order_acquire));
}

std::string kernel_name(std::uint64_t tag) {
  const std::lock_guard lock(leaf_mutex<kernel_code>());
  for (const auto &[name, known] : tags())
    if (known == tag)
      return name;
  return "?";
}

} // namespace kcc::detail
