# A folder here is named after a release. Nothing in it changes once that release is out.
set(release "${CMAKE_CURRENT_SOURCE_DIR}/0.1")
set(old_objects "${release}/language.o" "${release}/uniform.o")

add_library(compatibility_driver OBJECT ProgramsTest.cpp)
target_link_libraries(compatibility_driver PRIVATE kcc_source_options GTest::gtest)
target_compile_definitions(compatibility_driver
  PRIVATE KCC_RELEASED_EXPORTS="${release}/exports.txt")

function(compile_today name)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  add_custom_command(OUTPUT "${object}"
    COMMAND kcc -O0 -Wall -Wextra -Werror --cpu-arch=native -DENTRY=source_${name} ${ARGN}
            -MD -MF "${object}.d" -c "${release}/${name}.cpp" -o "${object}"
    DEPENDS "${release}/${name}.cpp" kcc kcc_plugin DEPFILE "${object}.d" VERBATIM)
  set(new_objects ${new_objects} "${object}" PARENT_SCOPE)
endfunction()
compile_today(arrays)
compile_today(language)
compile_today(uniform --math=uniform)
add_custom_target(compatibility_objects DEPENDS ${new_objects})

# Where both define an inline function, the linker keeps the first, and the other must live with it.
set(old_first ${old_objects} ${new_objects})
set(new_first ${new_objects} ${old_objects})
foreach(order old_first new_first)
  add_executable(compatibility_${order} $<TARGET_OBJECTS:compatibility_driver>)
  target_link_libraries(compatibility_${order} PRIVATE ${${order}} kcc_kernel_test_main m)
  add_dependencies(compatibility_${order} compatibility_objects)
  kcc_test_on_every_device(compatibility_${order})
endforeach()

add_executable(compatibility_commands CommandsTest.cpp)
target_link_libraries(compatibility_commands PRIVATE kcc_test_support GTest::gmock_main)
target_compile_definitions(compatibility_commands PRIVATE KCC_BIN_FOLDER="$<TARGET_FILE_DIR:kcc>"
  KCC_SIMULATOR_FOLDER="${PROJECT_BINARY_DIR}/tests/gpusim")
add_dependencies(compatibility_commands kcc kcc_plugin gpusim)
gtest_discover_tests(compatibility_commands DISCOVERY_MODE PRE_TEST)
