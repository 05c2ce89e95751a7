// Bounds checks for accesses through pointers, wherever the object behind the pointer is known.
#pragma once

#include "passes/device/Program.h"

namespace kcc::detail {

enum class ObjectKind { Local, Constant, Shared, DynamicShared, Argument, Unknown };

struct Object {
  ObjectKind Kind = ObjectKind::Unknown;
  llvm::Value *Start = nullptr;
  const MemoryArgument *Argument = nullptr;

  /// No other thread can write it.
  bool isPrivate() const { return Kind == ObjectKind::Local || Kind == ObjectKind::Constant; }
};

/// Each object that the address may point into.
llvm::SmallVector<Object> objectsOf(const llvm::Value &Address, const DeviceProgram &Program);

/// Needs the accesses marked. Checks and unmarks those to local variables, and counts them.
unsigned checkLocalAccesses(DeviceProgram &Program);

/// Checks the rest, and leaves only those marked that may be to shared or global memory.
void checkAllAccesses(DeviceProgram &Program);

} // namespace kcc::detail
