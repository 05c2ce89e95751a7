# libkcc.a, from the shared library's objects. They are joined into one, so that a program takes
# the whole runtime or none of it: with a part, its libraries would find the rest in another copy.
set(joined_runtime "${PROJECT_BINARY_DIR}/kcc_runtime.o")
add_custom_command(OUTPUT "${joined_runtime}"
  COMMAND "${CMAKE_LINKER}" -r "$<TARGET_OBJECTS:kcc_runtime>" -o "${joined_runtime}"
  DEPENDS kcc_runtime COMMAND_EXPAND_LISTS VERBATIM)
add_library(kcc_runtime_static STATIC "${joined_runtime}")
set_target_properties(kcc_runtime_static PROPERTIES
  OUTPUT_NAME kcc LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY "${KCC_LIB_DIR}")
install(TARGETS kcc_runtime_static ARCHIVE DESTINATION lib)

# What goes with libkcc.a on a link line. The exports make libraries that are loaded later use the
# program's copy. nodelete keeps a library that holds the runtime under its worker threads.
set(KCC_STATIC_LINK_FLAG "-Wl,-z,nodelete")
foreach(pattern kcc_* _ZN3kcc* _ZNK3kcc* _ZT?N3kcc5errorE)
  string(APPEND KCC_STATIC_LINK_FLAG ",--export-dynamic-symbol=${pattern}")
endforeach()
