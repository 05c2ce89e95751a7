// What the GPU code of a kernel knows about its launch.
#pragma once

#include "runtime/abi/descriptor.hpp"

namespace kcc::detail {

struct GpuContext {
  abi::argument_header Header;
  bool IsCooperative;
};

} // namespace kcc::detail
