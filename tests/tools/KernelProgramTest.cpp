// Programs with kernels, built in each way that an installed kcc offers.

#include "tests/tools/InstalledKcc.h"

namespace kcc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

const std::string StockClang = "$CLANG -std=c++20 -fplugin=$(pkg-config --variable=plugin kcc) ";

class KernelProgram : public InstalledKcc {
protected:
  KernelProgram() {
    Files.write("squares.cpp", R"(#include <kcc/kcc.hpp>
      [[kernel]] void squares(std::span<int> out) {
        for (auto i : kcc::grid(out.size())) out[i] = int(i * i);
      })");
    Files.write("main.cpp", R"(#include <cstdio>
      #include <span>
      void squares(std::span<int> out);
      int main() {
        int values[100] = {};
        squares(values);
        std::printf("%d %d", values[3], values[99]);
      })");
  }

  const std::string Expected = "9 9801";
};

TEST_F(KernelProgram, BuildsWithTheDriverInPathsWithSpaces) {
  EXPECT_EQ(output(R"(cp -a "$prefix" 'my, kcc' && mv squares.cpp 'my squares.cpp' &&
                      'my, kcc/bin/kcc' -Wall -Wextra main.cpp 'my squares.cpp' -o 'my app' &&
                      './my app')"),
            Expected);
}

TEST_F(KernelProgram, StockClangGivesTheSameObject) {
  output("kcc -O2 --math=uniform -c squares.cpp -o driver.o");
  output(StockClang + "-O2 -fplugin-arg-kcc-math=uniform -c squares.cpp -o plugin.o "
                      "$(pkg-config --cflags kcc)");
  EXPECT_TRUE(Files.read("driver.o") == Files.read("plugin.o"));
}

TEST_F(KernelProgram, StockClangBuildsAProgramThatRuns) {
  EXPECT_EQ(
      output(StockClang + "main.cpp squares.cpp $(pkg-config --cflags --libs kcc) && ./a.out"),
      Expected);
}

TEST_F(KernelProgram, GccCompilesTheCallerAndLinks) {
  EXPECT_EQ(output("kcc -c squares.cpp && "
                   "g++ -std=c++20 main.cpp squares.o $(pkg-config --libs kcc) && ./a.out"),
            Expected);
}

TEST_F(KernelProgram, RunBuildsAndRuns) {
  EXPECT_EQ(output("kcc run main.cpp squares.cpp"), Expected);
}

TEST_F(KernelProgram, EmitWritesToStandardOutputOrAFile) {
  std::string Ptx = output("kcc --emit=ptx squares.cpp");
  EXPECT_THAT(Ptx, AllOf(HasSubstr(".target sm_75"), HasSubstr(".entry")));
  EXPECT_EQ(output("kcc --emit=ptx -c squares.cpp -o 'the code.ptx'"), "");
  EXPECT_EQ(Files.read("the code.ptx"), Ptx);
  EXPECT_FALSE(Files.exists("a.out") || Files.exists("squares.o"));
}

TEST_F(KernelProgram, FlagsBeatTheConfigFile) {
  Files.write("kcc.toml", "gpu_arch = 'sm_86'\r\n");
  EXPECT_THAT(output("kcc --emit=ptx squares.cpp"), HasSubstr(".target sm_86"));
  EXPECT_THAT(output("kcc --emit=ptx --gpu-arch=sm_90 squares.cpp"), HasSubstr(".target sm_90"));
}

TEST_F(KernelProgram, AWrongConfigFileStopsTheBuild) {
  Files.write("kcc.toml", "\nmaht = 'fast'\n");
  EXPECT_THAT(errors("kcc -c squares.cpp"), HasSubstr("kcc.toml:2: unknown key 'maht'"));
  EXPECT_FALSE(Files.exists("squares.o"));
}

TEST_F(KernelProgram, AFailedCompileLeavesNoOutput) {
  Files.write("wrong.cpp", R"(#include <kcc/kcc.hpp>
    int undefined();
    [[kernel]] void wrong(std::span<int> out) { out[0] = undefined(); })");
  for (std::string Mode : {"-c", "-shared", "--emit=ptx"}) {
    EXPECT_THAT(errors("kcc wrong.cpp -o result " + Mode), HasSubstr("wrong.cpp:3:"));
    EXPECT_FALSE(Files.exists("result")) << Mode;
  }
}

TEST_F(KernelProgram, TheRayTracerDrawsItsScene) {
  constexpr size_t Width = 64, Height = 36, HeaderBytes = 54;
  EXPECT_THAT(
      output(R"(kcc run -Wall -Wextra "$source/examples/raytracer.cpp" -- scene.bmp 64 16)"),
      HasSubstr("64x36"));
  const std::string Picture = Files.read("scene.bmp");
  ASSERT_THAT(Picture, StartsWith("BM"));
  ASSERT_EQ(Picture.size(), HeaderBytes + 3 * Width * Height);
  auto RedMinusBlue = [&](size_t X, size_t Y) {
    size_t At = HeaderBytes + 3 * ((Height - 1 - Y) * Width + X);
    return static_cast<unsigned char>(Picture[At + 2]) - static_cast<unsigned char>(Picture[At]);
  };
  EXPECT_LT(RedMinusBlue(32, 0), -20) << "the sky is blue";
  EXPECT_GT(RedMinusBlue(16, 16), 60) << "the left ball is red";
}

} // namespace
} // namespace kcc::test
