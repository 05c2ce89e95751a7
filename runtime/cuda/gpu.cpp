#include "runtime/cuda/gpu.hpp"

#include "runtime/core/allocations.hpp"
#include "runtime/core/landing.hpp"
#include "runtime/core/log.hpp"
#include "runtime/core/platform.hpp"
#include "runtime/core/shape.hpp"
#include "runtime/core/text.hpp"
#include "runtime/cuda/gpu_kernel.hpp"
#include "runtime/cuda/gpu_queue.hpp"

#include <kcc/buffer.hpp>

#include <algorithm>
#include <cstring>

namespace kcc::detail::cuda {
namespace {

constexpr CUstream_st *default_stream = nullptr;

template <class Entry, class... Arguments>
void call_and_wait(context &primary, Entry entry, Arguments... arguments) {
  const session cuda(primary);
  cuda.call(entry, arguments...);
  cuda.call(&driver::cuStreamSynchronize, default_stream);
}

/// The driver refuses a copy unless its host side is within one pinned allocation, or has no pinned
/// byte. A span can cross such a border, and then goes through memory of kcc's own.
bool needs_detour(CUresult result, const void *host) {
  return result == CUDA_ERROR_INVALID_VALUE &&
         !gpu_platform().locate_foreign(address_of(host)).owner;
}

/// Calls `copy(offset, between, bytes)` for each piece, once the default stream is idle.
template <class Copy> void in_pieces(gpu &device, const session &cuda, size_t bytes, Copy copy) {
  const landing between(device, landing::pooled_bytes);
  for (size_t done = 0; done < bytes; done += landing::pooled_bytes) {
    cuda.call(&driver::cuStreamSynchronize, default_stream);
    copy(done, between.get(), std::min(bytes - done, landing::pooled_bytes));
  }
}

/// A partial result for each block and each warp follows the frame itself.
size_t frame_bytes(const abi::serial_plan &plan, const shape &launched) {
  constexpr size_t warp = 32;
  const size_t blocks = std::max(launched.grid.x, abi::uniform_grid);
  return plan.frame_bytes + abi::frame_alignment +
         blocks * (launched.block.x / warp + 2) * plan.partial_bytes;
}

} // namespace

gpu::gpu(const gpu_properties &properties)
    : backend(properties.ordinal + 1, concat("cuda:", properties.ordinal), properties.name),
      primary(properties.handle, label, memory), stacks(label, properties.resident_threads),
      properties_(properties) {}

void gpu::open(bool is_named) {
  constexpr unsigned default_arch = 75;
  if (!is_named && arch() < default_arch)
    fail(label, " is sm_", arch(), ", older than sm_", default_arch,
         "; KCC_DEVICE=cuda uses it with kernels built for it");
  const session probe(primary);
}

void *gpu::allocate(size_t bytes) {
  const session cuda(primary);
  const auto &entry = api().cuMemAlloc_v2;
  CUdeviceptr address = 0;
  // The driver packs allocations together. With a gap, a raw pointer to the start of a buffer
  // cannot also be the end of another, which would cost its kernel the fast entry.
  const size_t gap = bytes % allocation_alignment == 0 ? 1 : 0;
  const CUresult result = entry.address(&address, bytes + gap);
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    fail("out of memory: cannot allocate ", bytes, " bytes on ", label, " (cuMemAlloc)",
         stacks.describe_use(cuda));
  cuda.check(entry.symbol, result);
  return pointer_to(address);
}

void gpu::deallocate(void *data) noexcept {
  dispose(primary, &driver::cuMemFree_v2, address_of(data));
}

std::byte *gpu::allocate_pinned(size_t bytes) {
  const session cuda(primary);
  const auto &entry = api().cuMemAllocHost_v2;
  void *data = nullptr;
  const CUresult result = entry.address(&data, bytes);
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    return nullptr;
  cuda.check(entry.symbol, result);
  return static_cast<std::byte *>(data);
}

void gpu::deallocate_pinned(std::byte *data) noexcept {
  dispose(primary, &driver::cuMemFreeHost, data);
}

void *gpu::allocate_managed(size_t bytes) {
  const session cuda(primary);
  CUdeviceptr address = 0;
  const CUresult result = cuda.try_making_room(&driver::cuMemAllocManaged, &address, bytes,
                                               unsigned{CU_MEM_ATTACH_GLOBAL});
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    fail("out of memory: cannot allocate ", bytes, " bytes of managed memory on ", label);
  cuda.check(api().cuMemAllocManaged.symbol, result);
  return pointer_to(address);
}

bool gpu::copies_directly(const void *host) {
  return gpu_platform().locate_foreign(address_of(host)).pinned;
}

void gpu::start_upload(void *to, const void *host, size_t bytes) {
  session(primary).call(&driver::cuMemcpyHtoDAsync_v2, address_of(to), host, bytes, default_stream);
}

void gpu::start_download(void *host, const void *from, size_t bytes) {
  session(primary).call(&driver::cuMemcpyDtoHAsync_v2, host, address_of(from), bytes,
                        default_stream);
}

void gpu::finish_copies() { session(primary).call(&driver::cuStreamSynchronize, default_stream); }

void gpu::zero(void *data, size_t bytes) {
  call_and_wait(primary, &driver::cuMemsetD8Async, address_of(data), 0, bytes, default_stream);
}

void gpu::upload(void *to, const void *host, size_t bytes) {
  const session cuda(primary);
  const auto &entry = api().cuMemcpyHtoD_v2;
  if (const CUresult result = entry.address(address_of(to), host, bytes);
      needs_detour(result, host))
    in_pieces(*this, cuda, bytes, [&](size_t offset, std::byte *between, size_t part) {
      std::memcpy(between, pointer_to(address_of(host) + offset), part);
      cuda.call(&driver::cuMemcpyHtoD_v2, address_of(to) + offset, between, part);
    });
  else
    cuda.check(entry.symbol, result);
  // Even a blocking upload may return before the data has arrived.
  cuda.call(&driver::cuStreamSynchronize, default_stream);
}

void gpu::download(void *host, const void *from, size_t bytes) {
  const session cuda(primary);
  const auto &entry = api().cuMemcpyDtoH_v2;
  if (const CUresult result = entry.address(host, address_of(from), bytes);
      needs_detour(result, host))
    in_pieces(*this, cuda, bytes, [&](size_t offset, std::byte *between, size_t part) {
      cuda.call(&driver::cuMemcpyDtoH_v2, between, address_of(from) + offset, part);
      std::memcpy(pointer_to(address_of(host) + offset), between, part);
    });
  else
    cuda.check(entry.symbol, result);
}

void gpu::copy_within(void *to, const void *from, size_t bytes) {
  call_and_wait(primary, &driver::cuMemcpyDtoDAsync_v2, address_of(to), address_of(from), bytes,
                default_stream);
}

shape gpu::filling_shape(kernel_code &code, std::optional<dim3> block,
                         std::uint64_t footprint_bytes) {
  shape filling = code.cache.get<gpu_kernel>(slot, *this, code).filling_shape(block);
  // The hardware balances the load only among blocks that have yet to start.
  if (code.flags & abi::uneven_work) {
    constexpr std::uint64_t bytes_per_thread = 32, most_waves = 16;
    const std::uint64_t wave_bytes = filling.grid.x * volume(filling.block) * bytes_per_thread;
    filling.grid.x *= std::clamp<std::uint64_t>(footprint_bytes / wave_bytes, 1, most_waves);
  }
  return filling;
}

std::uint64_t gpu::resident_blocks(kernel_code &code, const shape &wanted) {
  return code.cache.get<gpu_kernel>(slot, *this, code).resident_blocks(wanted);
}

std::unique_ptr<gpu_log> gpu::take_log(const session &cuda, CUstream stream) {
  if (gpu_log *spare = spare_logs_.take())
    return std::unique_ptr<gpu_log>(spare);
  return std::make_unique<gpu_log>(*this, cuda, stream);
}

void gpu::enqueue(const session &cuda, const launch_request &request, CUstream stream,
                  std::unique_ptr<gpu_log> &log) {
  const abi::kernel &kernel = request.code.descriptor;
  CUfunction entry =
      request.code.cache.get<gpu_kernel>(slot, *this, request.code).entry_for(cuda, request.shape);
  if (needs_log(request.code.flags)) {
    if (!log)
      log = take_log(cuda, stream);
    if (kernel.flags & abi::prints)
      log->make_room_to_print(cuda, stream);
    if (kernel.flags & abi::phased)
      log->make_room_for_frame(cuda, stream, frame_bytes(*kernel.plan, request.shape));
    request.arguments->log = log->address();
    log->expect(request.code.flags);
  }
  const auto &[grid, block, shared_bytes] = request.shape;
  void *parameters[] = {request.arguments};
  if (kernel.flags & (abi::cooperative | abi::phased))
    cuda.call_making_room(&driver::cuLaunchCooperativeKernel, entry, grid.x, grid.y, grid.z,
                          block.x, block.y, block.z, static_cast<unsigned>(shared_bytes), stream,
                          parameters);
  else
    cuda.call_making_room(&driver::cuLaunchKernel, entry, grid.x, grid.y, grid.z, block.x, block.y,
                          block.z, static_cast<unsigned>(shared_bytes), stream, parameters,
                          nullptr);
}

outcome gpu::complete(const session &cuda, CUstream stream, std::unique_ptr<gpu_log> &log) {
  cuda.call(&driver::cuStreamSynchronize, stream);
  if (!log)
    return std::nullopt;
  outcome failure = log->drain(cuda, stream);
  if (spare_logs_.keep(log.get()))
    std::ignore = log.release();
  log.reset();
  return failure;
}

outcome gpu::run(const launch_request &request) {
  const session cuda(primary);
  std::unique_ptr<gpu_log> log;
  enqueue(cuda, request, default_stream, log);
  return complete(cuda, default_stream, log);
}

std::shared_ptr<queue> gpu::make_queue(std::optional<CUstream> native) {
  return std::make_shared<gpu_queue>(*this, native);
}

void gpu::finish() { session(primary).call(&driver::cuCtxSynchronize); }

} // namespace kcc::detail::cuda
