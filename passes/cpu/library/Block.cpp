// What every entry does round its block or thread function.
#include "passes/cpu/library/Context.h"

using namespace kcc::detail;

using Body = void(const void *Arguments, const CpuContext *Context);

KCC_PRIMITIVE void kcc_cpu_run(const abi::argument_header *Arguments, const abi::cpu_block *Block,
                               abi::cpu_thread *Thread, Body *Run, const uint32_t *SharedOffsets,
                               uint32_t StaticSharedBytes, uint32_t RunLength, uint32_t GangSize) {
  const CpuContext Context{Arguments, Block, Thread, SharedOffsets, StaticSharedBytes, RunLength,
                           GangSize,  {},    {},     nullptr};
  for (int Axis = 0; Thread && Axis < 3; ++Axis)
    Context.ThreadIdx[Axis] = Thread->thread_idx[Axis];
  Run(Arguments, &Context);
}

KCC_PRIMITIVE bool kcc_cpu_has_shape(const abi::cpu_block *Block, uint32_t X, uint32_t Y,
                                     uint32_t Z, uint32_t MostBlocks) {
  return Block->block_dim[0] == X && Block->block_dim[1] == Y && Block->block_dim[2] == Z &&
         Block->grid_dim[0] <= MostBlocks;
}

KCC_PRIMITIVE void kcc_cpu_start_threads(const void *Arguments, const abi::cpu_block *Block,
                                         abi::cpu_thread_entry Entry) {
  Block->run_threads(Arguments, Block, Entry);
}
