file(READ kernels.ptx KERNELS_PTX)
file(CONFIGURE OUTPUT kernels.ptx.inc CONTENT "R\"ptx(@KERNELS_PTX@)ptx\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels.ptx)

add_library(runtime_test_kernels STATIC kernels.cpp)
target_include_directories(runtime_test_kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(runtime_test_kernels PUBLIC kcc_runtime kcc_source_options)

add_library(runtime_test_plugin MODULE plugin.cpp)
target_link_libraries(runtime_test_plugin PRIVATE runtime_test_kernels)
# A library that exports a unique symbol, as g++ makes them, is never unloaded.
target_link_options(runtime_test_plugin PRIVATE LINKER:--exclude-libs,ALL)

add_library(runtime_test_support STATIC support.cpp)
target_link_libraries(runtime_test_support
  PUBLIC runtime_test_kernels GTest::gtest ${CMAKE_DL_LIBS})

# What must hold on every device.
add_executable(runtime_device_tests
  buffer_test.cpp device_main.cpp fast_entry_test.cpp interop_test.cpp launch_test.cpp
  lifetime_test.cpp log_test.cpp serial_test.cpp staging_test.cpp stream_test.cpp)
target_link_libraries(runtime_device_tests PRIVATE runtime_test_support)
target_compile_definitions(runtime_device_tests
  PRIVATE PLUGIN_NAME="$<TARGET_FILE_NAME:runtime_test_plugin>")
add_dependencies(runtime_device_tests runtime_test_plugin)

set(simulator_dir "${PROJECT_BINARY_DIR}/tests/gpusim")
add_test(NAME runtime.cpu COMMAND runtime_device_tests --gtest_filter=-Interop.*)
add_test(NAME runtime.cpu_staging COMMAND runtime_device_tests --gtest_filter=-Interop.*)
add_test(NAME runtime.simulator COMMAND runtime_device_tests)
add_test(NAME runtime.simulator_adjacent COMMAND runtime_device_tests)
add_test(NAME runtime.gpu COMMAND runtime_device_tests --skip-without-gpu)
set_tests_properties(runtime.cpu PROPERTIES ENVIRONMENT "KCC_DEVICE=cpu;KCC_THREADS=4")
set_tests_properties(runtime.simulator PROPERTIES
  ENVIRONMENT "KCC_DEVICE=cuda;GPUSIM_DEVICES=2;LD_LIBRARY_PATH=${simulator_dir}")
set_tests_properties(runtime.cpu_staging PROPERTIES
  ENVIRONMENT "KCC_DEVICE=cpu;KCC_THREADS=4;KCC_CPU_STAGING=1")
set_tests_properties(runtime.simulator_adjacent PROPERTIES
  ENVIRONMENT "KCC_DEVICE=cuda;GPUSIM_DEVICES=1;GPUSIM_ADJACENT=1;LD_LIBRARY_PATH=${simulator_dir}")
set_tests_properties(runtime.gpu PROPERTIES ENVIRONMENT KCC_DEVICE=cuda SKIP_RETURN_CODE 77)
set_tests_properties(runtime.cpu runtime.cpu_staging runtime.simulator runtime.simulator_adjacent
  runtime.gpu PROPERTIES TIMEOUT 300)

# The parts that one device has, each in a process and environment of its own. Two sources are here
# because the library does not export them.
add_executable(runtime_host_tests
  barrier_test.cpp cpu_staging_test.cpp cpu_test.cpp declarations_test.cpp driver_test.cpp
  gang_trial_test.cpp memory_cache_test.cpp
  "${PROJECT_SOURCE_DIR}/runtime/cpu/placement.cpp" "${PROJECT_SOURCE_DIR}/runtime/cpu/workers.cpp")
target_link_libraries(runtime_host_tests PRIVATE runtime_test_support GTest::gtest_main)
target_compile_definitions(runtime_host_tests PRIVATE SIMULATOR_DIR="${simulator_dir}")
find_path(KCC_CUDA_INCLUDE_DIR cuda.h HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
  PATH_SUFFIXES include)
if(KCC_CUDA_INCLUDE_DIR)
  target_include_directories(runtime_host_tests SYSTEM PRIVATE "${KCC_CUDA_INCLUDE_DIR}")
  target_compile_definitions(runtime_host_tests PRIVATE HAVE_CUDA_H)
endif()
gtest_discover_tests(runtime_host_tests TEST_PREFIX runtime. DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 300)
