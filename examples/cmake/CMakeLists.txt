# The project's usual compiler builds main.cpp, and kcc builds saxpy.cpp.
#   cmake -S examples/cmake -B /tmp/saxpy -DCMAKE_PREFIX_PATH=PREFIX && cmake --build /tmp/saxpy
cmake_minimum_required(VERSION 3.25)
project(saxpy CXX)

find_package(kcc REQUIRED)
add_executable(saxpy main.cpp)
kcc_target_sources(saxpy saxpy.cpp OPTIONS --math=uniform)
