# The strict flags show that the headers make no noise. Hundreds of kernels in one CPU variant, and
# host code that is barely optimised, keep the build short.
kcc_add_kernel_program(arrays_test
  SOURCES NumpyTest.cpp ExpressionTest.cpp FunctionTest.cpp ReductionTest.cpp
  FLAGS -O0 --cpu-arch=native --casting=safe -Wconversion -Wshadow -Werror
  LIBRARIES GTest::gmock)
kcc_test_on_every_device(arrays_test)

add_executable(arrays_compile_test CompileTest.cpp)
target_link_libraries(arrays_compile_test PRIVATE kcc_test_support GTest::gmock_main)
target_compile_definitions(arrays_compile_test PRIVATE KCC_COMPILER="$<TARGET_FILE:kcc>")
add_dependencies(arrays_compile_test kcc kcc_plugin)
gtest_discover_tests(arrays_compile_test DISCOVERY_MODE PRE_TEST)

add_test(NAME arrays_intrinsic_cases
  COMMAND python3 -B check_intrinsic_cases.py "${PROJECT_SOURCE_DIR}/config/intrinsics.toml"
          IntrinsicCases.inc
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
