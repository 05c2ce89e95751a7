# race.sh compiles the twins where the program runs.
include(Everyday.cmake)
add_executable(kcc_gpu_bench library.cpp main.cpp workloads.cpp ${everyday_sources})
target_compile_options(kcc_gpu_bench PRIVATE ${bench_flags} -DWIDE_ON_GPU)
target_link_libraries(kcc_gpu_bench PRIVATE kcc_bench_kernels ${CMAKE_DL_LIBS})
