#include "tests/blocks/RandomProgram.h"

#include <gtest/gtest.h>

#include <algorithm>

using namespace random_program;

namespace {

std::vector<unsigned> resultOf(Kernel *Body, const kcc::device &Device, kcc::dim3 Block,
                               unsigned Parameter) {
  constexpr unsigned Blocks = 3;
  const kcc::device Before = kcc::current_device();
  kcc::set_device(Device);
  std::vector<unsigned> Out(Blocks * Block.x * Block.y * Block.z);
  kcc::launch({.grid = Blocks, .block = Block}, Body, Out, Parameter);
  kcc::set_device(Before);
  return Out;
}

TEST(RandomPrograms, BothCpuPathsAndTheDeviceAgree) {
  const std::vector<kcc::device> Devices = kcc::devices();
  const kcc::device Cpu = *std::ranges::find(Devices, false, &kcc::device::is_gpu);
  const std::vector<kcc::dim3> Free{1, 37, 64, {7, 5, 3}, {40, 4}};
  for (const Program &P : all())
    for (unsigned Parameter = 0;
         const kcc::dim3 Block : P.FixedBlock.x != 0 ? std::vector(4, P.FixedBlock) : Free) {
      Parameter += 7;
      SCOPED_TRACE(testing::Message() << "seed " << P.Seed << ", parameter " << Parameter);
      const std::vector<unsigned> Expected = resultOf(P.WithStacks, Cpu, Block, Parameter);
      EXPECT_NE(Expected, std::vector<unsigned>(Expected.size()));
      EXPECT_EQ(resultOf(P.AsWritten, Cpu, Block, Parameter), Expected);
      if (kcc::current_device().is_gpu()) {
        EXPECT_EQ(resultOf(P.AsWritten, kcc::current_device(), Block, Parameter), Expected);
      }
    }
}

} // namespace
