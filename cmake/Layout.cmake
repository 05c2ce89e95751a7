# The build tree has the layout of an installation, so that kcc finds its parts by the same
# relative paths in both: bin/kcc, lib/kcc/kcc.so, lib/libkcc.so and include/kcc/.
set(KCC_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(KCC_LIB_DIR "${PROJECT_BINARY_DIR}/lib")
set(KCC_PLUGIN_DIR "${KCC_LIB_DIR}/kcc")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/runtime/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
