# A project of its own, built as a user would: -DCMAKE_CXX_COMPILER=kcc. See ./dev bench.
cmake_minimum_required(VERSION 3.25)
project(kcc_bench LANGUAGES CXX)

find_package(benchmark REQUIRED)
find_program(STOCK_CLANG clang++-22 REQUIRED)
set(flags -O3 -Wall -Wextra -Werror)

# -Werror also fails the build if an "omp simd" loop of the baseline is not vectorised.
add_custom_command(OUTPUT openmp.o
  COMMAND "${STOCK_CLANG}" -std=c++20 ${flags} -march=native -fopenmp -fveclib=libmvec
          -MD -MF openmp.d -c "${PROJECT_SOURCE_DIR}/openmp.cpp" -o openmp.o
  DEPENDS openmp.cpp DEPFILE openmp.d VERBATIM)

add_executable(kcc_bench main.cpp kernels.cpp openmp.o)
target_compile_options(kcc_bench PRIVATE ${flags})
target_link_options(kcc_bench PRIVATE -fopenmp)
target_link_libraries(kcc_bench PRIVATE benchmark::benchmark)
