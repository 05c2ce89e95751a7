// find_package(kcc) in projects whose compiler is g++.

#include "tests/tools/InstalledKcc.h"

namespace kcc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CMakePackage : public InstalledKcc {
protected:
  void buildProject(const std::string &Settings) const {
    output(R"(cp -r "$source/tests/tools/project" 'my project' && echo >'my project/kcc.toml' &&
              CXX=g++ cmake -S 'my project' -B 'my build' -DCMAKE_BUILD_TYPE=Release )" +
           Settings);
    build("");
  }

  std::string build(const std::string &Target) const {
    return output("cmake --build 'my build' " + (Target.empty() ? "" : "--target " + Target));
  }

  /// The count of launches shows that the program and its libraries share one runtime.
  void expectFacts(const std::string &SharedEdition) const {
    EXPECT_EQ(output("cd 'my build' && ./app"), "edition 1, text 6, release\n"
                                                "edition 1, text 6, release pic c++23\n"
                                                "edition " +
                                                    SharedEdition +
                                                    ", text 6, release pic\n"
                                                    "edition 1, text 6, release pic\n"
                                                    "4 launches\n");
  }

  void expectExactRebuilds() const {
    EXPECT_THAT(build(""), AllOf(Not(HasSubstr("Building")), Not(HasSubstr("Linking"))));
    output("sed -i 's/Edition = 1/Edition = 2/' 'my project/include/probe.hpp'");
    build("shared");
    expectFacts("2");
    Files.write("my project/kcc.toml", "stack-bytes = 8192");
    EXPECT_THAT(build("shared"), HasSubstr("Building"));
  }
};

TEST_F(CMakePackage, BuildsEveryKindOfTargetWithNinja) {
  buildProject("-G Ninja -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON --no-warn-unused-cli");
  expectFacts("1");
  EXPECT_THAT(output("readelf -p .comment 'my build/app'"), HasSubstr("GCC"));
  EXPECT_THAT(Files.read("my build/libshared.so"), HasSubstr(".target sm_80"));
  EXPECT_THAT(Files.read("my build/libloaded.so"), HasSubstr(".target sm_75"));
  expectExactRebuilds();
}

TEST_F(CMakePackage, BuildsThemWithMakeCcacheAndTheStaticRuntime) {
  buildProject("-G 'Unix Makefiles' -Dkcc_USE_STATIC_RUNTIME=ON "
               "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache");
  expectFacts("1");
  EXPECT_THAT(output("ldd 'my build/app'"), Not(HasSubstr("libkcc")));
  EXPECT_THAT(output("ccache --print-stats"), HasSubstr("cache_miss\t5\n"));
  expectExactRebuilds();
}

TEST_F(CMakePackage, ExplainsAWrongCall) {
  Files.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(wrong NONE)
    find_package(kcc REQUIRED)
    add_executable(app)
    kcc_target_sources(${call}))");
  EXPECT_THAT(errors("cmake -B b '-Dcall=ap;a.cpp'"), HasSubstr("'ap' is not a program"));
  EXPECT_THAT(errors("cmake -B b '-Dcall=app'"), HasSubstr("usage: kcc_target_sources"));
  EXPECT_THAT(errors("cmake -B b '-Dcall=app;a.cpp;--math=fast'"), HasSubstr("write OPTIONS"));
}

TEST_F(CMakePackage, BuildsTheExampleAndClangdFindsNoErrorInIt) {
  EXPECT_EQ(output(R"(cp -r "$source/examples/cmake/." . &&
                      export CXX=g++ CXXFLAGS='-Werror --coverage' &&
                      cmake -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >log &&
                      cmake --build build >log && build/saxpy)"),
            "12 24 36\n");
  expectClangdToAccept("saxpy.cpp");
}

} // namespace
} // namespace kcc::test
