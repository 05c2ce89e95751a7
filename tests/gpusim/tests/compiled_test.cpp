// PTX from Clang and from nvcc, against results computed on the host.
#include "tests/gpusim/tests/device.hpp"
#include "tests/gpusim/tests/portable.hpp"

#include <cmath>
#include <ctime>
#include <fstream>
#include <sstream>

namespace gpusim {
namespace {

class Compiled : public Device, public testing::WithParamInterface<std::string> {
protected:
  void SetUp() override {
    Device::SetUp();
    if (GetParam().starts_with("nvcc") && !GPUSIM_HAS_NVCC)
      GTEST_SKIP() << "nvcc is not installed";
    must(cuCtxSetLimit(0, 4096));
  }

  static Handle kernel(const char *name) {
    std::ostringstream ptx;
    ptx << std::ifstream(GPUSIM_PTX_DIR "/" + GetParam() + ".ptx").rdbuf();
    return load(ptx.str(), name);
  }

  /// Launches, and records the speed in CPU time as a property in GoogleTest's report.
  template <class... Arguments>
  static void measure(Handle kernel, Shape shape, Arguments... values) {
    const std::size_t before = gpusimThreadInstructions();
    const std::clock_t start = std::clock();
    must(launch(kernel, shape, values...));
    const double microseconds = 1e6 * (std::clock() - start + 1) / CLOCKS_PER_SEC;
    RecordProperty("million_thread_instructions_per_second",
                   static_cast<int>((gpusimThreadInstructions() - before) / microseconds));
  }
};

TEST_P(Compiled, DivergentScalarCode) {
  const portable::Odd odd{{1, -2, 3}, 1234, 1e15};
  std::vector<portable::Word> expected(4000);
  const Address out = upload(expected);
  for (std::size_t i = 0; i < expected.size(); ++i)
    expected[i] = portable::wander(i, odd);
  measure(kernel("wander"), {40, 100}, odd, out);
  EXPECT_EQ(download<portable::Word>(out, expected.size()), expected);
}

TEST_P(Compiled, TiledMatrixProduct) {
  constexpr int n = 128;
  std::vector<float> a(n * n), b(n * n), expected(n * n);
  for (int i = 0; i < n * n; ++i) {
    a[i] = i % 7 - 3;
    b[i] = i % 11;
  }
  const Address c = upload(expected);
  for (int i = 0; i < n * n; ++i)
    for (int k = 0; k < n; ++k)
      expected[i] += a[i / n * n + k] * b[k * n + i % n];
  measure(kernel("multiply"), {n * n / 256, 256}, upload(a), upload(b), c, n);
  EXPECT_EQ(download<float>(c, expected.size()), expected);
}

class Toolkit : public Compiled {};

TEST_P(Toolkit, MathLibrary) {
  constexpr int count = 7 * 64;
  const Address singles = upload(std::vector<float>(count));
  const Address doubles = upload(std::vector<double>(count));
  must(launch(kernel("math"), {1, 64}, singles, doubles));
  const auto single = download<float>(singles, count);
  const auto full = download<double>(doubles, count);
  for (int i = 0; i < count; ++i) {
    const int thread = i / 7;
    const double x = (thread + 1) / 8.0;
    const double expected[] = {std::sin(x * 100000), std::exp(x),  std::log(x), std::pow(x, 2.5),
                               std::erf(x),          std::cbrt(x), std::atan(x)};
    EXPECT_FLOAT_EQ(single[i], expected[i % 7]) << i;
    EXPECT_DOUBLE_EQ(full[i], expected[i % 7]) << i;
  }
}

TEST_P(Toolkit, HalvesAndWarpFunctions) {
  const Address out = upload(std::vector<int>(32));
  must(launch(kernel("halves"), {1, 32}, out));
  EXPECT_EQ(download<int>(out, 32), tabulate(32, [](int t) { return t * t + 5 * t - 6; }));
  must(launch(kernel("scan"), {1, 32}, out));
  EXPECT_EQ(download<int>(out, 32), tabulate(32, [](int t) {
              return (t / 8 * 8 + t) * (t % 8 + 1) / 2 + (t < 30 ? 35000 : 32000);
            }));
}

TEST_P(Toolkit, GridBarrier) {
  const Address data = upload(tabulate(256, [](int t) { return t; }));
  must(launch(kernel("rotate"), {4, 64, 0, true}, data));
  EXPECT_EQ(download<int>(data, 256), tabulate(256, [](int t) { return (t + 40) % 256; }));
}

TEST_P(Toolkit, PrintfHeapAndAssert) {
  testing::internal::CaptureStdout();
  EXPECT_EQ(launch(kernel("report"), {}, 5), CUDA_SUCCESS);
  EXPECT_EQ(launch(kernel("report"), {}, 0), CUDA_ERROR_ASSERT);
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "got   5 1.25 10000000000%\ngot   0 0.00 10000000000%\n");
}

INSTANTIATE_TEST_SUITE_P(Clang, Compiled, testing::Values("clang_debug", "clang_optimised"));
INSTANTIATE_TEST_SUITE_P(Nvcc, Compiled, testing::Values("nvcc_debug", "nvcc_optimised"));
INSTANTIATE_TEST_SUITE_P(Nvcc, Toolkit, testing::Values("nvcc_debug", "nvcc_optimised"));

} // namespace
} // namespace gpusim
