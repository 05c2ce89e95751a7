// Bounds checks for each subscript of an array, a span, a view or a vec.
//
// An index may equal the extent if only the address is wanted. Where the subscript's own expression
// does not settle that, the address is marked as a possible end, and checked when it is used.
#pragma once

#include <llvm/IR/Module.h>

namespace kcc::detail {

/// Needs Clang's output, in which arrays have their types and no accessor is inlined.
void checkSubscripts(llvm::Module &M);

/// Unmarks the addresses that have proved to be no ends, and counts them.
unsigned dropHarmlessEnds(llvm::Module &M);

/// Needs the accesses marked, and inlining done. Leaves no address marked.
void checkUsesOfEnds(llvm::Module &M);

} // namespace kcc::detail
