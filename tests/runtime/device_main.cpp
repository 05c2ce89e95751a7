// Runs the tests on the device that KCC_DEVICE names.
#include "tests/runtime/support.hpp"

int main(int argc, char **argv) {
  constexpr int skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1 && std::string(argv[1]) == "--skip-without-gpu" && !kcc::devices()[0].is_gpu()) {
    std::puts("Skipped: there is no GPU.");
    return skipped;
  }
  return RUN_ALL_TESTS();
}
