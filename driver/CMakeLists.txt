find_package(CLI11 REQUIRED)
include(ClangOptions.cmake)
include(PkgConfig.cmake)

# The planning, which the tests call directly.
add_library(kcc_driver_plan STATIC CommandLine.cpp OwnOptions.cpp Plan.cpp ResponseFile.cpp)
target_include_directories(kcc_driver_plan PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(kcc_driver_plan PUBLIC KCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(kcc_driver_plan PUBLIC kcc_config PRIVATE CLI11::CLI11)

add_executable(kcc Doctor.cpp Main.cpp Process.cpp Run.cpp)
target_compile_definitions(kcc PRIVATE KCC_CLANG="${KCC_CLANG}")
target_link_libraries(kcc PRIVATE kcc_driver_plan kcc_runtime)
set_target_properties(kcc PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${KCC_BIN_DIR}"
  INSTALL_RPATH "$ORIGIN/../lib" BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS kcc RUNTIME DESTINATION bin)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/kcc)
