set(sources IndicesTest.cpp LanesTest.cpp MemoryTest.cpp RowsTest.cpp StridesTest.cpp)
kcc_add_kernel_program(simd_test SOURCES ${sources} FLAGS -O1)
kcc_test_on_every_device(simd_test)
# Lanes for every variant and every kernel that may have them, so that any machine runs that code.
kcc_add_kernel_program(simd_forced_test SOURCES ${sources} ../blocks/BarriersTest.cpp
  FLAGS -O1 --cpu-simd=always --cpu-arch=x86-64,x86-64-v3,x86-64-v4-on-v3)
foreach(variant x86-64 x86-64-v3 x86-64-v4-on-v3)
  add_test(NAME simd_forced_test.${variant} COMMAND simd_forced_test)
  set_tests_properties(simd_forced_test.${variant} PROPERTIES
    LABELS cpu TIMEOUT 600 ENVIRONMENT "KCC_DEVICE=cpu;KCC_CPU_ARCH=${variant}")
endforeach()

add_executable(simd_compiler_tests DecisionsTest.cpp)
target_link_libraries(simd_compiler_tests PRIVATE kcc_test_support GTest::gmock_main)
target_compile_definitions(simd_compiler_tests PRIVATE KCC_DRIVER="$<TARGET_FILE:kcc>")
add_dependencies(simd_compiler_tests kcc kcc_plugin)
gtest_discover_tests(simd_compiler_tests DISCOVERY_MODE PRE_TEST)
