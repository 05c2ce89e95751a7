// A library with kernels of its own, for dlopen and dlclose.
#include "tests/runtime/kernels.hpp"

#include <kcc/buffer.hpp>
#include <kcc/launch.hpp>

namespace {

/// Launches while the library is being loaded, and again after its module has been released.
struct resident {
  resident() { add(1, values, values); }
  ~resident() { add(1, values, values); }

  kcc::buffer<int> values{3};
};

resident state;

[[gnu::destructor(101)]] void after_all_destructors() { free_test_kernels(); }

} // namespace

/// Adds 2 to the three elements of `out`, and does not wait.
extern "C" [[gnu::visibility("default")]] void plugin_run(kcc::stream &work, std::span<int> out) {
  kcc::launch(work, add, 2, out, out);
}
