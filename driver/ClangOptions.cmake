# Lists the Clang options whose values are separate words, from Clang's own option table. The
# driver needs them to tell a value from an input without linking to Clang.
set(clang_table "${KCC_LLVM_PREFIX}/include/clang/Options/Options.inc")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${clang_table}")
file(READ "${clang_table}" table_text)

set(field "[^,\n]*")
set(kinds "Separate|JoinedOrSeparate|MultiArg")
# The spelling, the kind, five fields up to the visibility, and MultiArg's number of values.
set(row "/\\* (-[^ \n]+) \\*/, ${field}, (${kinds}), ${field}, ${field}, ${field}, ${field}, ")
string(APPEND row "${field}DefaultVis${field}, ([0-9]+),")
string(REGEX MATCHALL "${row}" rows "${table_text}")
list(TRANSFORM rows REPLACE "${row}" "{\"\\1\", \\3},")
list(TRANSFORM rows REPLACE " 0}" " 1}")
if(NOT "{\"-o\", 1}," IN_LIST rows)
  message(FATAL_ERROR "${clang_table} does not have the expected format")
endif()
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/ClangOptions.inc" CONTENT "${rows}\n")
