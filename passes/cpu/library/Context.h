// What the CPU code of a kernel knows about the thread that it is running.
#pragma once

#include "runtime/abi/descriptor.hpp"

namespace kcc::detail {

struct CpuContext {
  const abi::argument_header *Header;
  const abi::cpu_block *Block;
  uint32_t ThreadIdx[3];
  /// Deal grid loops as a GPU does, because the result may depend on who gets what.
  bool DealsLikeGpu;
};

} // namespace kcc::detail
