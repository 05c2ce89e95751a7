// Living beside other users of CUDA.
#include "tests/runtime/support.hpp"

namespace {

class Interop : public testing::Test {
protected:
  void SetUp() override {
    if (!kcc::current_device().is_gpu())
      GTEST_SKIP() << "needs a GPU or the simulator";
  }
};

void *current_context() {
  void *context = nullptr;
  EXPECT_EQ(call_driver("cuCtxGetCurrent", &context), 0);
  return context;
}

TEST_F(Interop, LeavesTheCurrentContextAsItWas) {
  expect_working_device();
  EXPECT_ERROR("odd", emit({}, failure_saying("odd")));
  EXPECT_EQ(current_context(), nullptr);

  const primary_context last_gpu(static_cast<int>(kcc::devices().size()) - 2);
  expect_working_device();
  (void)kcc::stream().record();
  EXPECT_EQ(current_context(), last_gpu.handle);
}

TEST_F(Interop, DeviceAndManagedMemoryArePassedAsTheyAre) {
  const primary_context context;
  int *plain = nullptr, *managed = nullptr;
  ASSERT_EQ(call_driver("cuMemAlloc_v2", &plain, sizeof(int)), 0);
  ASSERT_EQ(call_driver("cuMemAllocManaged", &managed, sizeof(int), 1U), 0);
  *managed = 1;
  const auto before = kcc::stats();
  add(1, {managed, 1}, {plain, 1});
  add(1, {plain, 1}, {managed, 1});
  EXPECT_EQ(*managed, 3);
  EXPECT_EQ(kcc::stats().bytes_to_device, before.bytes_to_device);

  const kcc::device home = kcc::current_device();
  kcc::set_device(kcc::devices().back());
  add(1, {managed, 1}, {managed, 1});
  EXPECT_EQ(*managed, 4);
  EXPECT_ERROR("another device", add(1, {plain, 1}, {managed, 1}));
  kcc::set_device(home);
  EXPECT_EQ(call_driver("cuMemFree_v2", plain), 0);
  EXPECT_EQ(call_driver("cuMemFree_v2", managed), 0);
}

TEST_F(Interop, PinnedMemoryIsHostMemory) {
  const primary_context context;
  int *pinned = nullptr;
  ASSERT_EQ(call_driver("cuMemAllocHost_v2", &pinned, sizeof(int)), 0);
  *pinned = 1;
  kcc::stream work;
  kcc::launch(work, add, 1, {pinned, 1}, {pinned, 1});
  EXPECT_EQ(*pinned, 2);
  EXPECT_EQ(call_driver("cuMemFreeHost", pinned), 0);
}

TEST_F(Interop, WrapsAStreamWithoutOwningIt) {
  const primary_context context;
  CUstream_st *native = nullptr;
  ASSERT_EQ(call_driver("cuStreamCreate", &native, 1U), 0);
  kcc::buffer<int> values(4);
  {
    kcc::stream wrapped(native);
    ASSERT_EQ(call_driver("cuMemsetD32Async", values.data(), 6U, values.size(), native), 0);
    kcc::launch(wrapped, add, 1, values, values);
  }
  EXPECT_EQ(values.to_vector(), ints(4, 7));
  {
    const kcc::stream outliving(native);
    EXPECT_EQ(call_driver("cuStreamDestroy_v2", native), 0);
  }
  EXPECT_NO_THROW(kcc::synchronize());
}

TEST_F(Interop, RaisesTheStackLimitAndNeverLowersIt) {
  for (const std::uint32_t bytes : {8192, 2048}) {
    test_kernel &kernel = make_probe({});
    kernel.descriptor.stack_bytes = bytes;
    kernel(probe_arguments{});
  }
  const primary_context context;
  std::size_t limit = 0;
  ASSERT_EQ(call_driver("cuCtxGetLimit", &limit, 0), 0);
  EXPECT_GE(limit, 8192U);
}

TEST_F(Interop, FallsBackFromACubinToPtx) {
  test_kernel &kernel = make_probe({});
  static constexpr char damaged[64] = "not a cubin";
  static std::vector<format::gpu_image> images;
  images = {kernel.image};
  for (const std::uint32_t arch : {75, 80, 90, 100, 120})
    images.push_back({arch, 0, damaged, sizeof damaged});
  kernel.module.images = images.data();
  kernel.module.image_count = images.size();
  EXPECT_NO_THROW(kernel(probe_arguments{}));
}

TEST_F(Interop, SaysWhenNoImageFits) {
  test_kernel &kernel = make_probe({});
  kernel.image.arch = 990;
  EXPECT_ERROR("kernels.cpp has only PTX for sm_990, but cuda:0 is sm_", kernel(probe_arguments{}));
}

TEST_F(Interop, AHardwareFaultMakesEveryLaterCallThrow) {
  in_new_process(
      {{"KCC_DEVICE", "cuda"}},
      [] {
        kcc::buffer<int> values(4);
        kcc::stream work;
        probe_step wild{probe_step::store, 0, 8};
        EXPECT_ERROR("CUDA_ERROR_ILLEGAL_ADDRESS", make_probe({})(probe_arguments{{}, {&wild, 1}}));
        EXPECT_ERROR("earlier fault", add(1, values, values));
        EXPECT_ERROR("earlier fault", expect_working_device());
        EXPECT_ERROR("earlier fault", (void)values.to_vector());
        EXPECT_ERROR("earlier fault", (void)kcc::buffer<int>(1));
        EXPECT_ERROR("earlier fault", work.synchronize());
        EXPECT_ERROR("earlier fault", kcc::synchronize());
        kcc::set_device(kcc::devices().back());
        expect_working_device();
      },
      "^(gpusim: illegal.*)?$");
}

} // namespace
