# A project of its own, built as a user would: -DCMAKE_CXX_COMPILER=kcc. See ./dev bench.
cmake_minimum_required(VERSION 3.25)
project(kcc_bench LANGUAGES CXX)

find_package(benchmark REQUIRED)
find_program(STOCK_CLANG clang++-22 REQUIRED)
find_path(EIGEN_HEADERS Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
set(flags -O3 -Wall -Wextra -Werror)

# -Werror also fails the build if an "omp simd" loop of the baseline is not vectorised.
foreach(name openmp arrays_eigen)
  add_custom_command(OUTPUT ${name}.o
    COMMAND "${STOCK_CLANG}" -std=c++20 ${flags} -march=native -fopenmp -fveclib=libmvec
            -isystem "${EIGEN_HEADERS}" -MD -MF ${name}.d -c "${PROJECT_SOURCE_DIR}/${name}.cpp"
            -o ${name}.o
    DEPENDS ${name}.cpp DEPFILE ${name}.d VERBATIM)
endforeach()

add_executable(kcc_bench arrays.cpp block_kernels.cpp blocks.cpp kernels.cpp loops.cpp main.cpp
  openmp.o arrays_eigen.o)
target_compile_options(kcc_bench PRIVATE ${flags})
target_link_options(kcc_bench PRIVATE -fopenmp)
target_link_libraries(kcc_bench PRIVATE benchmark::benchmark)

# OpenCL_ROOT in the environment names an installation outside the system's folders.
find_package(OpenCL)
if(OpenCL_FOUND)
  file(READ block_kernels.cl source)
  file(CONFIGURE OUTPUT block_kernels.cl.inc CONTENT "R\"cl(@source@)cl\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS block_kernels.cl)
  target_sources(kcc_bench PRIVATE opencl.cpp)
  target_compile_definitions(kcc_bench PRIVATE BENCH_HAS_OPENCL)
  target_include_directories(kcc_bench PRIVATE "${PROJECT_BINARY_DIR}")
  target_link_libraries(kcc_bench PRIVATE OpenCL::OpenCL)
endif()
