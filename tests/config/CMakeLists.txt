add_subdirectory(../support "${PROJECT_BINARY_DIR}/tests/support")

add_executable(kcc_config_tests OptionsTest.cpp ToolkitTest.cpp)
target_link_libraries(kcc_config_tests PRIVATE kcc_config kcc_test_support GTest::gmock_main)
# The tests' own code needs no speed, and GoogleTest's macros are slow to optimise.
target_compile_options(kcc_config_tests PRIVATE -O0)
gtest_discover_tests(kcc_config_tests DISCOVERY_MODE PRE_TEST)
