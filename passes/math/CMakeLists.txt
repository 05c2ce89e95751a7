kcc_compiler_library(kcc_math llvm
  Calls.cpp Libraries.cpp Math.cpp MathFunction.cpp Uniform.cpp VectorMath.cpp WideCasts.cpp)

kcc_embed_device_library(kcc_math KccMathLibrary
  library/complex_arithmetic.cpp library/complex_functions.cpp library/elementary.cpp
  library/fast.cpp library/gamma.cpp library/libclc_repairs.cpp library/parts.cpp
  library/remainder.cpp library/wide_casts.cpp)

find_file(KCC_LIBCLC nvptx64--.bc PATHS "${KCC_LLVM_PREFIX}" /usr /usr/local
  PATH_SUFFIXES lib/clc share/clc NO_DEFAULT_PATH REQUIRED)
set(table "${PROJECT_SOURCE_DIR}/config/intrinsics.toml")
set(pruned "${CMAKE_CURRENT_BINARY_DIR}/libclc.bc")
add_custom_command(OUTPUT "${pruned}"
  COMMAND "${CMAKE_COMMAND}" "-Dlibclc=${KCC_LIBCLC}" "-Dtable=${table}" "-Doutput=${pruned}"
          "-Dtools=${KCC_LLVM_PREFIX}/bin" -P "${CMAKE_CURRENT_SOURCE_DIR}/PruneLibclc.cmake"
  DEPENDS "${KCC_LIBCLC}" "${table}" PruneLibclc.cmake VERBATIM)
kcc_embed_file(kcc_math KccLibclc "${pruned}")
install(FILES LICENSE.libclc DESTINATION share/doc/kcc)
