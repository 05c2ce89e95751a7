kcc_add_e2e_test(nvptx_results SOURCES ResultsTest.cpp FLAGS --cpu-arch=x86-64)

add_executable(nvptx_code_tests PtxTest.cpp)
target_link_libraries(nvptx_code_tests PRIVATE kcc_test_support GTest::gmock_main)
foreach(math NATIVE UNIFORM)
  string(TOLOWER ${math} option)
  set(ptx "${CMAKE_CURRENT_BINARY_DIR}/${option}.ptx")
  add_custom_command(OUTPUT "${ptx}"
    COMMAND kcc -w --math=${option} --emit=ptx -x c++ "${CMAKE_CURRENT_SOURCE_DIR}/Kernels.h" -o "${ptx}"
    DEPENDS Kernels.h kcc kcc_plugin VERBATIM)
  target_sources(nvptx_code_tests PRIVATE "${ptx}")
  target_compile_definitions(nvptx_code_tests PRIVATE ${math}_PTX="${ptx}")
endforeach()
gtest_discover_tests(nvptx_code_tests DISCOVERY_MODE PRE_TEST)

set(on_simulator KCC_DEVICE=cuda "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/gpusim")
# It replaces functions that the sanitizers replace too.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  kcc_add_kernel_program(nvptx_launch_cost SOURCES LaunchCostTest.cpp
    FLAGS -O0 --cpu-arch=x86-64 LIBRARIES ${CMAKE_DL_LIBS})
  add_test(NAME nvptx_launch_cost.simulator COMMAND nvptx_launch_cost)
  set_tests_properties(nvptx_launch_cost.simulator PROPERTIES ENVIRONMENT "${on_simulator}")
endif()

# The GPU benchmark, for the kit. Its own main takes the place of the tests'.
set(bench "${PROJECT_SOURCE_DIR}/bench/gpu")
include("${bench}/Everyday.cmake")
kcc_add_kernel_program(kcc_gpu_bench
  SOURCES "${bench}/kernels.cpp" "${bench}/library.cpp" "${bench}/main.cpp" "${bench}/workloads.cpp"
    ${everyday_sources}
  FLAGS -O1 -DWIDE_ON_GPU --cpu-arch=x86-64 LIBRARIES ${CMAKE_DL_LIBS})
set_target_properties(kcc_gpu_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(gpu_kit_programs kcc_gpu_bench)
add_test(NAME gpu_twins.simulator COMMAND "${bench}/race.sh" --ptx $<TARGET_FILE:kcc_gpu_bench>)
set_tests_properties(gpu_twins.simulator PROPERTIES
  ENVIRONMENT "${on_simulator}" SKIP_RETURN_CODE 77 TIMEOUT 600)
