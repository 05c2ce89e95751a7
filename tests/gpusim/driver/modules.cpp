// Loading modules, and finding what is in them.
#include "tests/gpusim/driver/state.hpp"
#include "tests/gpusim/ptx/parser.hpp"

#include <cstdio>

namespace gpusim {
namespace {

/// A log buffer among the JIT options, whose size option is both read and written.
class JitLog {
public:
  JitLog(int buffer_option, unsigned count, const int *options, void **values) {
    for (unsigned i = 0; i < count; ++i) {
      if (options[i] == buffer_option)
        buffer_ = static_cast<char *>(values[i]);
      if (options[i] == buffer_option + 1)
        size_ = &values[i];
    }
  }

  void write(const std::string &text) const {
    const std::size_t capacity = size_ ? static_cast<unsigned>(from_pointer(*size_)) : 0;
    if (!buffer_ || capacity == 0)
      return;
    std::snprintf(buffer_, capacity, "%s", text.c_str());
    *size_ = to_pointer<void>(std::min(text.size(), capacity - 1));
  }

private:
  char *buffer_ = nullptr;
  void **size_ = nullptr;
};

Result load(const char *function, Handle *module, const void *image, unsigned count,
            const int *options, void **values) {
  return enter(function, [&](Driver &driver) {
    Context &context = driver.current();
    require(module && image && (count == 0 || (options && values)));
    constexpr int info_log_option = 3, error_log_option = 5;
    const JitLog errors(error_log_option, count, options, values);
    JitLog(info_log_option, count, options, values).write("");
    try {
      const std::string_view text = static_cast<const char *>(image);
      constexpr std::string_view elf_magic = "\177ELF", fatbin_magic = "\x50\xed\x55\xba";
      require(!text.starts_with(elf_magic) && !text.starts_with(fatbin_magic),
              CUDA_ERROR_NO_BINARY_FOR_GPU);
      auto loaded = load_ptx(text, driver.memory, context.device);
      *module = driver.new_handle();
      driver.modules[*module] = {&context, std::move(loaded)};
      errors.write("");
    } catch (const Error &error) {
      errors.write(error.message);
      if (error.code == CUDA_ERROR_INVALID_PTX)
        std::fprintf(stderr, "gpusim: %s\n", error.message.c_str());
      throw;
    }
  });
}

} // namespace

Result cuModuleLoadData(Handle *module, const void *image) {
  return load(__func__, module, image, 0, nullptr, nullptr);
}

Result cuModuleLoadDataEx(Handle *module, const void *image, unsigned count, const int *options,
                          void **values) {
  return load(__func__, module, image, count, options, values);
}

Result cuModuleUnload(Handle module) {
  return enter(__func__, [&](Driver &driver) {
    const Context &context = driver.current();
    const ModuleEntry &entry = look_up(driver.modules, module);
    require(entry.context == &context, CUDA_ERROR_INVALID_HANDLE);
    context.queues->finish_all();
    context.check_healthy();
    std::erase_if(driver.functions, [&](const auto &function) {
      return function.second.module == entry.module.get();
    });
    driver.modules.erase(module);
  });
}

Result cuModuleGetFunction(Handle *function, Handle module, const char *name) {
  return enter(__func__, [&](Driver &driver) {
    driver.current();
    const ModuleEntry &entry = look_up(driver.modules, module);
    require(function && name);
    const Function *kernel = entry.module->find_kernel(name);
    require(kernel != nullptr, CUDA_ERROR_NOT_FOUND);
    for (const auto &[handle, known] : driver.functions)
      if (known.kernel == kernel)
        return give(function, handle);
    *function = driver.new_handle();
    driver.functions[*function] = {entry.context, entry.module.get(), kernel,
                                   default_shared_per_block - kernel->static_shared};
  });
}

Result cuModuleGetGlobal_v2(Address *address, std::size_t *size, Handle module, const char *name) {
  return enter(__func__, [&](Driver &driver) {
    driver.current();
    const auto &variables = look_up(driver.modules, module).module->variables;
    require(name && (address || size));
    const auto found = variables.find(name);
    require(found != variables.end(), CUDA_ERROR_NOT_FOUND);
    if (address)
      *address = found->second.address;
    if (size)
      *size = found->second.size;
  });
}

} // namespace gpusim
