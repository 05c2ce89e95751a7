#pragma once

#include "runtime/cuda/gpu_module.hpp"

namespace kcc::detail::cuda {

/// One kernel, loaded on one GPU. After the first launch of each kind it calls no driver function.
class gpu_kernel final : public code_cache::entry {
public:
  gpu_kernel(gpu &device, kernel_code &code);

  /// As many blocks as the GPU holds at once. `block` is the same in every call.
  shape filling_shape(std::optional<dim3> block);
  /// Asks the driver each time.
  unsigned resident_blocks(const shape &wanted);
  /// The function that can be launched with this shape.
  CUfunction entry_for(const session &cuda, const shape &wanted);

private:
  struct variant {
    std::atomic<CUfunction> entry = nullptr;
    std::atomic<size_t> allowed_shared_bytes = 0; ///< The dynamic part.
  };

  void load(const session &cuda, variant &target);

  gpu &device_;
  const abi::kernel &descriptor_;
  gpu_module &module_;
  std::mutex mutex_;
  variant usual_, for_full_blocks_;
  unsigned usual_max_threads_ = 0;
  std::atomic<unsigned> filling_grid_ = 0;
};

} // namespace kcc::detail::cuda
