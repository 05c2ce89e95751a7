add_library(kcc_test_support STATIC Workspace.cpp)
target_link_libraries(kcc_test_support PUBLIC kcc_source_options)
# Tests that mostly wait for commands need no speed, and GoogleTest's macros are slow to optimise.
target_compile_options(kcc_test_support INTERFACE -O0)
