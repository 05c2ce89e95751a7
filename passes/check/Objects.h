// Bounds checks for accesses through pointers, wherever the object behind the pointer is known.
#pragma once

#include "passes/ir/Program.h"
#include "passes/ir/Provenance.h"

#include <map>

namespace kcc::detail {

enum class ObjectKind { Local, Constant, Shared, DynamicShared, Argument, Unknown };

struct Object {
  ObjectKind Kind = ObjectKind::Unknown;
  llvm::Value *Start = nullptr; ///< Null for an argument.
  const MemoryArgument *Argument = nullptr;

  /// No other thread can write it.
  bool isPrivate() const { return Kind == ObjectKind::Local || Kind == ObjectKind::Constant; }
  bool isShared() const { return Kind == ObjectKind::Shared || Kind == ObjectKind::DynamicShared; }
};

class ObjectFinder {
public:
  explicit ObjectFinder(const DeviceProgram &Program);

  /// Each object that the address may point into. Arguments are known only in a thread function.
  llvm::SmallVector<Object> behind(const llvm::Value &Address) const;

private:
  std::map<const llvm::Function *, std::pair<const KernelFacts *, ProvenanceAnalysis>> Kernels;
};

/// Needs the accesses marked. Checks and unmarks those to local variables, and counts them.
unsigned checkLocalAccesses(DeviceProgram &Program);

/// Checks the rest, and leaves only those marked that may be to shared or global memory.
void checkAllAccesses(DeviceProgram &Program);

} // namespace kcc::detail
