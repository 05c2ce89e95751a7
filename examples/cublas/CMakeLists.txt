cmake_minimum_required(VERSION 3.25)
project(dense_layer CXX)

find_package(kcc REQUIRED)
find_package(CUDAToolkit REQUIRED)
add_executable(dense_layer)
kcc_target_sources(dense_layer dense_layer.cpp)
target_link_libraries(dense_layer PRIVATE CUDA::cublas CUDA::cudart)
