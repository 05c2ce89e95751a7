#include "runtime/cuda/driver.hpp"

#include "runtime/core/leaf_mutex.hpp"
#include "runtime/core/text.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstring>

namespace kcc::detail::cuda {
namespace {

// Plain libcuda.so comes only with development packages.
constexpr const char *library_name = "libcuda.so.1";

template <class Signature> void resolve(driver &loaded, void *library, function<Signature> &entry) {
  entry.address = reinterpret_cast<Signature *>(dlsym(library, entry.symbol));
  if (!entry.address && !loaded.missing_symbol)
    loaded.missing_symbol = entry.symbol;
}

driver load() {
  driver loaded;
  // A static C library's dlopen would bring in a second one, under which the driver crashes.
  if (!dlsym(RTLD_DEFAULT, "dlopen")) {
    loaded.load_error = "a program linked with -static cannot load it; use -static-libkcc";
    return loaded;
  }
  void *library = dlopen(library_name, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    loaded.load_error = dlerror();
    return loaded;
  }
#define KCC_CUDA_FUNCTION(name, parameters) resolve(loaded, library, loaded.name);
#include "runtime/cuda/functions.def"
  return loaded;
}

/// Looks through the loaded libraries only when there are new ones: dlopen with RTLD_NOLOAD would
/// search the disk at every launch.
struct library_search {
  unsigned long long loads_searched = 0, loads_now = 0;
  std::atomic<bool> found = false;

  static int visit(dl_phdr_info *library, size_t, void *address) {
    auto &search = *static_cast<library_search *>(address);
    search.loads_now = library->dlpi_adds;
    if (search.loads_now == search.loads_searched)
      return 1;
    const char *slash = std::strrchr(library->dlpi_name, '/');
    if (std::string_view(slash ? slash + 1 : library->dlpi_name).starts_with("libcuda.so"))
      search.found = true;
    return search.found;
  }
};

} // namespace

const driver &api() {
  static const driver &loaded = *new driver(load());
  return loaded;
}

bool driver_is_loaded() {
  static constinit library_search search;
  if (!search.found) {
    const std::lock_guard lock(leaf_mutex<library_search>());
    dl_iterate_phdr(library_search::visit, &search);
    search.loads_searched = search.loads_now;
  }
  return search.found;
}

std::string describe_failure(const char *symbol, CUresult result) {
  const std::string_view versioned = symbol;
  const char *name = nullptr, *meaning = nullptr;
  api().cuGetErrorName.address(result, &name);
  api().cuGetErrorString.address(result, &meaning);
  return concat(versioned.substr(0, versioned.find('_')), " failed with ",
                name ? name : concat("error ", result), meaning ? concat(" (", meaning, ")") : "");
}

std::string version_text(int driver_version) {
  return concat(driver_version / 1000, ".", driver_version % 1000 / 10);
}

} // namespace kcc::detail::cuda
