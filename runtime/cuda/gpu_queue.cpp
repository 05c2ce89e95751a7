#include "runtime/cuda/gpu_queue.hpp"

namespace kcc::detail::cuda {
namespace {

class gpu_marker final : public marker {
public:
  gpu_marker(gpu &device, const session &cuda) : marker(device), primary_(device.primary) {
    cuda.call(&driver::cuEventCreate, &event, 0U);
  }
  ~gpu_marker() override { dispose(primary_, &driver::cuEventDestroy_v2, event); }

  void finish() override { session(primary_).call(&driver::cuEventSynchronize, event); }
  [[nodiscard]] double milliseconds_since(const marker &start) const override {
    float milliseconds = 0;
    session(primary_).call(&driver::cuEventElapsedTime, &milliseconds,
                           static_cast<const gpu_marker &>(start).event, event);
    return milliseconds;
  }

  CUevent event = nullptr;

private:
  context &primary_;
};

} // namespace

gpu_queue::gpu_queue(gpu &device, std::optional<CUstream> native)
    : queue(device), device_(device), owns_stream_(!native), stream_(native.value_or(nullptr)) {
  const session cuda(device_.primary);
  if (owns_stream_)
    cuda.call(&driver::cuStreamCreate, &stream_, unsigned{CU_STREAM_NON_BLOCKING});
}

gpu_queue::~gpu_queue() {
  if (owns_stream_)
    dispose(device_.primary, &driver::cuStreamDestroy_v2, stream_);
}

void gpu_queue::submit(const launch_request &request) {
  const session cuda(device_.primary);
  const std::lock_guard lock(mutex_);
  if (!is_busy_)
    owner.pending.mark_busy(self);
  is_busy_ = true;
  device_.enqueue(cuda, request, stream_, log_);
}

// The owner of a wrapped stream may have destroyed it once kcc's work was done.
void gpu_queue::finish() {
  const std::lock_guard lock(mutex_);
  if (is_busy_)
    complete();
}

void gpu_queue::finish_everything() {
  const std::lock_guard lock(mutex_);
  complete();
}

void gpu_queue::complete() {
  const session cuda(device_.primary);
  if (outcome failure = device_.complete(cuda, stream_, log_))
    owner.pending.add_failure(*this, std::move(*failure));
  is_busy_ = false;
  owner.pending.mark_idle(*this);
}

std::unique_ptr<marker> gpu_queue::record() {
  const session cuda(device_.primary);
  auto point = std::make_unique<gpu_marker>(device_, cuda);
  cuda.call(&driver::cuEventRecord, point->event, stream_);
  return point;
}

void gpu_queue::wait(const marker &point) {
  session(device_.primary)
      .call(&driver::cuStreamWaitEvent, stream_, static_cast<const gpu_marker &>(point).event, 0U);
}

} // namespace kcc::detail::cuda
