# Finds the one Clang and LLVM that kcc supports.
find_program(KCC_LLVM_CONFIG llvm-config-22 REQUIRED)
execute_process(COMMAND "${KCC_LLVM_CONFIG}" --prefix
  OUTPUT_VARIABLE KCC_LLVM_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_program(KCC_CLANG clang++ PATHS "${KCC_LLVM_PREFIX}/bin" NO_DEFAULT_PATH REQUIRED)
find_program(KCC_LLVM_LINK llvm-link PATHS "${KCC_LLVM_PREFIX}/bin" NO_DEFAULT_PATH REQUIRED)
find_library(KCC_LLVM_LIBRARY LLVM PATHS "${KCC_LLVM_PREFIX}/lib" NO_DEFAULT_PATH REQUIRED)
find_library(KCC_CLANG_LIBRARY clang-cpp PATHS "${KCC_LLVM_PREFIX}/lib" NO_DEFAULT_PATH REQUIRED)

add_library(kcc_llvm INTERFACE)
target_include_directories(kcc_llvm SYSTEM INTERFACE "${KCC_LLVM_PREFIX}/include")
target_link_libraries(kcc_llvm INTERFACE
  "${KCC_CLANG_LIBRARY}" "${KCC_LLVM_LIBRARY}" kcc_source_options)
# This code only steers Clang and LLVM, so more optimisation costs build time and buys nothing.
target_compile_options(kcc_llvm INTERFACE
  $<$<NOT:$<CONFIG:Debug>>:-O1> -fvisibility=hidden -fvisibility-inlines-hidden)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Without a timestamp in it, a precompiled header does not defeat ccache.
  target_compile_options(kcc_llvm INTERFACE "SHELL:-Xclang -fno-pch-timestamp")
endif()

# kcc_precompile(<target> <header>...): a target whose headers others reuse.
function(kcc_precompile target)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${target}.cpp" CONTENT "")
  add_library(${target} OBJECT "${PROJECT_BINARY_DIR}/${target}.cpp")
  target_link_libraries(${target} PRIVATE kcc_llvm)
  list(TRANSFORM ARGN REPLACE ".+" "<\\0>")
  target_precompile_headers(${target} PRIVATE ${ARGN})
endfunction()

kcc_precompile(kcc_clang_headers
  clang/AST/ASTContext.h clang/AST/DynamicRecursiveASTVisitor.h clang/AST/RecordLayout.h
  clang/ASTMatchers/ASTMatchFinder.h clang/Frontend/CompilerInstance.h clang/Lex/Preprocessor.h
  clang/Sema/Sema.h llvm/IR/Module.h)
kcc_precompile(kcc_llvm_headers
  llvm/IR/IRBuilder.h llvm/IR/InstIterator.h llvm/IR/IntrinsicInst.h llvm/IR/Module.h
  llvm/Passes/PassBuilder.h llvm/Target/TargetMachine.h llvm/Transforms/Utils/Cloning.h)

# kcc_compiler_library(<target> <clang|llvm> <source>...): a part of the plugin.
function(kcc_compiler_library target headers)
  add_library(${target} STATIC ${ARGN})
  target_link_libraries(${target} PUBLIC kcc_llvm kcc_config)
  target_precompile_headers(${target} REUSE_FROM kcc_${headers}_headers)
endfunction()
