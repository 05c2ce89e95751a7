add_executable(kcc_plan_tests PlanTest.cpp)
target_link_libraries(kcc_plan_tests PRIVATE kcc_driver_plan kcc_test_support GTest::gmock_main)
gtest_discover_tests(kcc_plan_tests DISCOVERY_MODE PRE_TEST)

set(moved_prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
add_test(NAME InstallAndMove
  COMMAND "${CMAKE_COMMAND}" "-Dbuild=${PROJECT_BINARY_DIR}" "-Dprefix=${moved_prefix}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/InstallAndMove.cmake")
set_tests_properties(InstallAndMove PROPERTIES FIXTURES_SETUP installed_kcc)

add_executable(kcc_installed_tests DriverTest.cpp KernelProgramTest.cpp)
target_link_libraries(kcc_installed_tests PRIVATE kcc_test_support GTest::gmock_main)
target_compile_definitions(kcc_installed_tests PRIVATE
  KCC_CLANG="${KCC_CLANG}" KCC_MOVED_PREFIX="${moved_prefix}"
  KCC_RAYTRACER="${PROJECT_SOURCE_DIR}/examples/raytracer.cpp")
gtest_discover_tests(kcc_installed_tests DISCOVERY_MODE PRE_TEST
  PROPERTIES FIXTURES_REQUIRED installed_kcc)
