// kcc as the compiler of an existing build.

#include "tests/tools/InstalledKcc.h"

namespace kcc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class BuildTools : public InstalledKcc {
protected:
  BuildTools() { Files.write("app.cpp", SmallProgram); }
};

TEST_F(BuildTools, MakeRebuildsWhenTheConfigFileChanges) {
  Files.write("Makefile", "CXXFLAGS = -MMD -MP\napp: app.o\n\t$(CXX) $^ -o $@\n-include app.d\n");
  Files.write("kcc.toml", "");
  EXPECT_EQ(output("make -s CXX=kcc && ./app && make -q"), "42");
  Files.write("kcc.toml", "gpu-arch = 'sm_80'");
  output("make -s CXX=kcc");
  EXPECT_THAT(Files.read("app"), HasSubstr(".target sm_80"));
  output("rm kcc.toml && make -s CXX=kcc");
  EXPECT_THAT(Files.read("app"), HasSubstr(".target sm_75"));
}

TEST_F(BuildTools, DependenciesNameTheConfigFileInUseAndThePlugin) {
  Files.write("kcc.toml", "");
  Files.write("my options.toml", "");
  EXPECT_THAT(output("kcc -M app.cpp"), AllOf(HasSubstr("/kcc.toml"), HasSubstr("kcc/kcc.so")));
  EXPECT_THAT(output("kcc -MM app.cpp --kcc-config='my options.toml'"),
              AllOf(HasSubstr("my\\ options.toml"), Not(HasSubstr("kcc."))));
  EXPECT_EQ(output("kcc -MM app.cpp --kcc-config=/dev/null"), "app.o: app.cpp\n");
  EXPECT_THAT(output(R"($CLANG -fplugin="$prefix/lib/kcc/kcc.so" -std=c++20 -MMD -c app.cpp &&
                        cat app.d)"),
              HasSubstr("/kcc.toml"));
}

TEST_F(BuildTools, CcacheHitsUntilTheConfigFileOrKccChanges) {
  // ccache distrusts a file that was written just now.
  output(R"(cp -a "$prefix" copy && touch -d yesterday app.cpp)");
  auto Hits = [&] {
    return output("ccache -z >log && ccache copy/bin/kcc -MD -c app.cpp && ccache --print-stats")
               .find("cache_miss\t0\n") != std::string::npos;
  };
  EXPECT_FALSE(Hits());
  EXPECT_TRUE(Hits());
  for (const std::string Arch : {"sm_80", "sm_86"}) {
    Files.write("kcc.toml", "gpu-arch = '" + Arch + "'");
    EXPECT_FALSE(Hits());
    EXPECT_TRUE(Hits());
    EXPECT_THAT(Files.read("app.o"), HasSubstr(".target " + Arch));
  }
  for (const std::string Part : {"lib/kcc/kcc.so", "bin/kcc"}) {
    output("echo >>copy/" + Part);
    EXPECT_FALSE(Hits()) << Part;
  }
}

TEST_F(BuildTools, HostOnlyFlagsLeaveKernelsWorking) {
  for (const std::string Flags :
       {"-O2 -march=native -fcf-protection -fstack-protector-all -D_FORTIFY_SOURCE=2 -flto",
        "-g --coverage -fsanitize=address,undefined", "-O1 -flto=thin -fvisibility=hidden -pg"})
    EXPECT_EQ(output("kcc app.cpp " + Flags + " && ./a.out"), "42") << Flags;
}

TEST_F(BuildTools, CompilesStandardInputResponseFilesAndPreprocessedSource) {
  Files.write("my flags", "--cpu-arch x86-64 -x c++ -");
  EXPECT_EQ(output("kcc '@my flags' -o piped <app.cpp && ./piped"), "42");
  EXPECT_EQ(output("kcc -E app.cpp -o app.ii && kcc app.ii && ./a.out"), "42");
}

TEST_F(BuildTools, LinksTheRuntimeStatically) {
  output("kcc -c app.cpp && kcc -static-libkcc app.o");
  EXPECT_THAT(output("ldd a.out"), Not(HasSubstr("libkcc")));
  EXPECT_EQ(output("./a.out"), "42");
  EXPECT_EQ(output(OnSimulator + "./a.out"), "42");
  // The linker warns of dlopen.
  for (const std::string Flag : {"-static", "-static-pie"}) {
    EXPECT_EQ(output("kcc app.o " + Flag + " 2>log && ./a.out"), "42") << Flag;
    EXPECT_EQ(output(OnSimulator + "KCC_DEVICE=auto ./a.out"), "42") << Flag;
    EXPECT_THAT(run(OnSimulator + "./a.out").Err, HasSubstr("use -static-libkcc")) << Flag;
  }
}

TEST_F(BuildTools, RewritesSourcesAsWindowsSavesThem) {
  Files.write("größe 核.cpp", "\xEF\xBB\xBF#include <kcc/grid.hpp>\r\n"
                              "#include \"maß.hpp\"\r\n"
                              "/* été */ [[kernel]] void füllen(std::span<float> 値) {\r\n"
                              "  for (auto ι : kcc::grid(値.size())) /* → */ 値[ι] = \\\r\n"
                              "    DOPPELT(maß(float(ι))) + sizeof R\"(é\r\n)\";\r\n"
                              "}\r\n"
                              "int main() { float w[3]; füllen(w); std::printf(\"%g\", w[2]); }");
  Files.write("maß.hpp", "\xEF\xBB\xBF#pragma once\r\n#include <cstdio>\r\n#include <span>\r\n"
                         "#define DOPPELT(x) \\\r\n  (2 * (x))\r\n"
                         "inline float maß(float π) { if (π < 0) throw \"ö\"; return π + 1; }\r\n");
  EXPECT_EQ(output("kcc --cpu-arch=x86-64 --gpu-arch=sm_75 'größe 核.cpp' && ./a.out"), "10");
  EXPECT_EQ(output(OnSimulator + "./a.out"), "10");
}

TEST_F(BuildTools, IsTheCompilerOfGoogleTestsOwnBuild) {
  if (!std::filesystem::exists("/usr/src/googletest"))
    GTEST_SKIP() << "needs GoogleTest's sources";
  Files.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(check CXX)
    add_subdirectory(/usr/src/googletest googletest)
    add_executable(check check.cpp)
    target_compile_options(check PRIVATE --cpu-arch=x86-64 -Werror)
    target_link_libraries(check PRIVATE gtest_main))");
  Files.write("check.cpp", R"(#include <gtest/gtest.h>
    #include <kcc/grid.hpp>
    #include <span>
    [[kernel]] void count(std::span<int> out) { for (auto i : kcc::grid(3)) out[i] = i; }
    TEST(Kernel, Runs) { int values[3] = {}; count(values); EXPECT_EQ(values[2], 2); })");
  EXPECT_THAT(output("CXX=kcc cmake -B build -G Ninja -DBUILD_GMOCK=OFF -Wno-deprecated "
                     "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON && cmake --build build && build/check"),
              HasSubstr("[  PASSED  ] 1 test"));

  Files.write(".clangd", "CompileFlags:\n  Add: [-std=c++20, -Wno-unknown-attributes, -isystem" +
                             Prefix + "/include]\n  Remove: [--cpu-arch=*]\n");
  expectClangdToAccept("check.cpp");
}

} // namespace
} // namespace kcc::test
