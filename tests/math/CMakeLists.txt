add_executable(math_lowering_tests LoweringTest.cpp TableTest.cpp)
target_link_libraries(math_lowering_tests PRIVATE kcc_math GTest::gmock GTest::gtest_main)
target_compile_definitions(math_lowering_tests PRIVATE
  KCC_NUMERICS_PAGE="${PROJECT_SOURCE_DIR}/docs/numerics.md")
gtest_discover_tests(math_lowering_tests DISCOVERY_MODE PRE_TEST)

# Fixing the toolkit here tells the tests which functions they can expect.
if(DEFINED ENV{KCC_CUDA_PATH})
  set(toolkit_places "$ENV{KCC_CUDA_PATH}")
else()
  set(toolkit_places ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda /opt/cuda)
endif()
find_path(toolkit nvvm/libdevice/libdevice.10.bc PATHS ${toolkit_places} NO_DEFAULT_PATH NO_CACHE)
if(toolkit)
  set(with_toolkit ENV "KCC_CUDA_PATH=${toolkit}" FLAGS -DKCC_TEST_WITH_TOOLKIT)
endif()
# The CPU does not use the toolkit, so these builds test the baseline variant instead of the best.
set(without_toolkit ENV KCC_CUDA_PATH=none FLAGS --cpu-arch=x86-64)

add_executable(math_code_tests CodeTest.cpp)
target_link_libraries(math_code_tests PRIVATE kcc_config kcc_test_support GTest::gmock_main)
target_compile_definitions(math_code_tests PRIVATE
  KCC_DRIVER="$<TARGET_FILE:kcc>" KCC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(math_code_tests kcc kcc_plugin)
gtest_discover_tests(math_code_tests DISCOVERY_MODE PRE_TEST)

find_library(KCC_MPFR_LIBRARY mpfr REQUIRED)
add_library(math_bounds STATIC Bounds.cpp Reference.cpp)
target_link_libraries(math_bounds PUBLIC kcc_config GTest::gtest "${KCC_MPFR_LIBRARY}")
target_compile_options(math_bounds PRIVATE -O1 -ffp-contract=off)

# add_math_program(<name> <Native|Uniform|Fast> <arguments of kcc_add_kernel_program>...)
function(add_math_program name profile)
  string(TOLOWER ${profile} option)
  kcc_add_kernel_program(${name} SOURCES CaseKernels.cpp BoundsTest.cpp
    FLAGS --math=${option} -DKCC_TEST_PROFILE=${profile}
    LIBRARIES math_bounds kcc_test_support ${ARGN})
  kcc_test_on_every_device(${name})
endfunction()

add_math_program(math_native Native SOURCES ValuesTest.cpp ${with_toolkit})
add_math_program(math_native_no_toolkit Native SOURCES ValuesTest.cpp ${without_toolkit})
add_math_program(math_fast Fast FLAGS --cpu-arch=x86-64,x86-64-v3 ${with_toolkit})
add_math_program(math_fast_no_toolkit Fast ${without_toolkit})
add_math_program(math_uniform Uniform SOURCES ValuesTest.cpp UniformTest.cpp)

# The optimisation level must not change a bit either.
kcc_add_kernel_program(math_uniform_O0 SOURCES CaseKernels.cpp UniformTest.cpp
  FLAGS --math=uniform -O0 --cpu-arch=x86-64 LIBRARIES math_bounds kcc_test_support)
kcc_test_on_every_device(math_uniform_O0)
add_dependencies(math_uniform_O0 math_uniform)

foreach(name math_native math_uniform)
  foreach(variant x86-64-v3 x86-64-v4)
    add_test(NAME ${name}.${variant} COMMAND ${name})
    set_tests_properties(${name}.${variant} PROPERTIES LABELS cpu
      ENVIRONMENT "KCC_DEVICE=cpu;KCC_CPU_ARCH=${variant}" SKIP_REGULAR_EXPRESSION "this CPU lacks")
  endforeach()
endforeach()
