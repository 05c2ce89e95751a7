// Runs the threads of a block one after another.
#include "passes/cpu/library/Context.h"
#include "passes/device/library/Primitives.h"

using namespace kcc::detail;

using ThreadFunction = void(const void *Arguments, const CpuContext *Context);

KCC_PRIMITIVE void kcc_cpu_run_block(const abi::argument_header *Arguments,
                                     const abi::cpu_block *Block, ThreadFunction *Thread,
                                     bool DealsLikeGpu) {
  const uint32_t Width = Block->block_dim[0];
  for (uint32_t Z = 0; Z < Block->block_dim[2]; ++Z)
    for (uint32_t Y = 0; Y < Block->block_dim[1]; ++Y)
      for (uint32_t X = 0; X < Width; ++X) {
        const CpuContext Context{Arguments, Block, {X, Y, Z}, DealsLikeGpu};
        Thread(Arguments, &Context);
      }
}
