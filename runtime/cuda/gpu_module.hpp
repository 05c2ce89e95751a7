#pragma once

#include "runtime/cuda/gpu.hpp"

namespace kcc::detail::cuda {

/// One object file's kernels, loaded on one GPU.
class gpu_module final : public code_cache::entry {
public:
  gpu_module(gpu &device, const abi::module &descriptor) : device_(device), source_(descriptor) {}
  ~gpu_module() override;

  /// With `for_full_blocks`, the PTX is compiled again with few enough registers for 1,024 threads.
  CUfunction find(const session &cuda, const char *entry, bool for_full_blocks);

private:
  CUmodule load(const session &cuda, bool for_full_blocks) const;
  CUmodule load_image(const session &cuda, const abi::gpu_image &image, bool for_full_blocks) const;

  gpu &device_;
  const abi::module &source_;
  std::mutex mutex_;
  CUmodule usual_ = nullptr, for_full_blocks_ = nullptr;
};

} // namespace kcc::detail::cuda
