// The library's half of kcc::stream and kcc::event.
#include "runtime/core/handles.hpp"

namespace kcc {
namespace {

using detail::handles;

detail::queue *open_queue(std::optional<CUstream_st *> native) {
  const auto made = handles::of(current_device()).make_queue(native);
  made->self = made;
  return made.get();
}

void wait_on_host(detail::marker &point) {
  point.finish();
  point.owner.pending.wait_all();
}

} // namespace

stream::stream() : handle_(open_queue(std::nullopt)) {}
stream::stream(CUstream_st *native) : handle_(open_queue(native)) {}

void stream::synchronize() {
  detail::queue &work = handles::of(*this);
  work.owner.pending.wait(work);
}

event stream::record() { return handles::wrap(handles::of(*this).record()); }

void stream::wait(const event &point) {
  detail::queue &work = handles::of(*this);
  detail::marker &other = handles::of(point);
  if (&other.owner != &work.owner) {
    wait_on_host(other);
    return;
  }
  work.wait(other);
  work.depends_on_others = true;
}

double elapsed_ms(const event &start, const event &stop) {
  detail::marker &first = handles::of(start), &last = handles::of(stop);
  if (&first.owner != &last.owner)
    detail::fail("elapsed_ms needs events of one device, but got ", first.owner.label, " and ",
                 last.owner.label);
  first.finish();
  wait_on_host(last);
  return last.milliseconds_since(first);
}

void synchronize() {
  detail::backend &device = handles::of(current_device());
  device.finish();
  device.pending.wait_all();
}

void detail::release(marker *handle) noexcept { delete handle; }

void detail::release(queue *handle) noexcept {
  if (!handle)
    return;
  try {
    handle->finish();
  } catch (const std::exception &problem) {
    handle->owner.pending.add_failure(*handle, problem.what());
  }
  handle->owner.pending.disown(*handle);
  const std::shared_ptr<queue> last = std::move(handle->self);
}

} // namespace kcc
