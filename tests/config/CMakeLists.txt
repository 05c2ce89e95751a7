add_subdirectory(../support "${PROJECT_BINARY_DIR}/tests/support")

add_executable(kcc_config_tests OptionsTest.cpp ToolkitTest.cpp)
target_link_libraries(kcc_config_tests PRIVATE kcc_config kcc_test_support GTest::gmock_main)
gtest_discover_tests(kcc_config_tests DISCOVERY_MODE PRE_TEST)
