# Every target of the product links this: it brings the warnings and the root include path.
add_library(kcc_source_options INTERFACE)
target_include_directories(kcc_source_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(kcc_source_options INTERFACE
  -Wall -Wextra $<$<BOOL:${KCC_WARNINGS_AS_ERRORS}>:-Werror>)
# GCC 12 raises these falsely in the inlined code of Clang's headers and of std::string.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(kcc_source_options INTERFACE -Wno-nonnull -Wno-restrict)
endif()
