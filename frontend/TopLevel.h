// Finds the functions in what Clang hands to an AST consumer.
#pragma once

#include <clang/AST/DeclCXX.h>

namespace kcc::detail {

/// Looks into namespaces and linkage blocks. Members defined in their class arrive separately.
inline void forEachFunctionIn(clang::Decl &Declaration,
                              llvm::function_ref<void(clang::FunctionDecl &)> Visit) {
  using namespace clang;
  if (FunctionDecl *Function = Declaration.getAsFunction())
    Visit(*Function);
  else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(Declaration))
    for (Decl *Inner : cast<DeclContext>(Declaration).noload_decls())
      forEachFunctionIn(*Inner, Visit);
}

} // namespace kcc::detail
