// The main function of the test programs that kcc compiles.
#include <kcc/device.hpp>
#include <kcc/error.hpp>

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  try {
    const std::string Name(kcc::current_device().name());
    std::cout << "Device: " << Name << std::endl; // NOLINT(performance-avoid-endl): may crash next.
  } catch (const kcc::error &Failure) {
    constexpr int Skipped = 77;
    std::cout << Failure.what() << "\n";
    return std::getenv("KCC_TEST_SKIP_WITHOUT_DEVICE") ? Skipped : EXIT_FAILURE;
  }
  return RUN_ALL_TESTS();
}
