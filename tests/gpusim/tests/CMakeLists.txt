# Compiles kernels.cu to NAME.ptx with the given command.
function(kcc_add_simulator_ptx name)
  add_custom_command(OUTPUT ${name}.ptx
    COMMAND ${ARGN} -std=c++20 "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu" -o ${name}.ptx
    DEPENDS kernels.cu portable.hpp VERBATIM)
  target_sources(gpusim_tests PRIVATE ${name}.ptx)
endfunction()

find_program(KCC_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
  PATH_SUFFIXES bin)

add_executable(gpusim_tests
  compiled_test.cpp driver_test.cpp execution_test.cpp instruction_test.cpp)
target_link_libraries(gpusim_tests PRIVATE
  gpusim kcc_source_options GTest::gtest_main ${CMAKE_DL_LIBS})
target_compile_definitions(gpusim_tests PRIVATE
  GPUSIM_HAS_NVCC=$<BOOL:${KCC_NVCC}>
  GPUSIM_OLD_DRIVER="$<TARGET_FILE:gpusim_old>"
  GPUSIM_PTX_DIR="${CMAKE_CURRENT_BINARY_DIR}")
# Unlike RUNPATH, RPATH wins over a real driver on LD_LIBRARY_PATH.
target_link_options(gpusim_tests PRIVATE LINKER:--disable-new-dtags)

set(clang_ptx "${KCC_CLANG}" -x cuda --cuda-device-only -nocudainc -nocudalib -S
  --cuda-feature=+ptx78 -Wno-unknown-cuda-version)
kcc_add_simulator_ptx(clang_debug ${clang_ptx} --offload-arch=sm_75 -O0 -g)
kcc_add_simulator_ptx(clang_optimised ${clang_ptx} --offload-arch=sm_90 -O3)
if(KCC_NVCC)
  kcc_add_simulator_ptx(nvcc_debug "${KCC_NVCC}" -ptx -arch=compute_75 -G)
  kcc_add_simulator_ptx(nvcc_optimised "${KCC_NVCC}" -ptx -arch=compute_90)
endif()

gtest_discover_tests(gpusim_tests TEST_PREFIX gpusim. DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 300 ENVIRONMENT_MODIFICATION CUDA_VISIBLE_DEVICES=unset:)
