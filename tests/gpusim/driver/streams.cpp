// Streams and events.
#include "tests/gpusim/driver/state.hpp"

namespace gpusim {
namespace {

using Clock = std::chrono::steady_clock;
constexpr unsigned non_blocking_flag = 1;
constexpr unsigned disable_timing_flag = 2;

} // namespace

Result cuStreamCreate(Handle *stream, unsigned flags) {
  return enter(__func__, [&](Driver &driver) {
    Context &context = driver.current();
    require(flags <= non_blocking_flag);
    give(stream, driver.new_handle());
    driver.streams[*stream] = {&context, context.queues->create(flags != non_blocking_flag)};
  });
}

Result cuStreamDestroy_v2(Handle stream) {
  return enter(__func__, [&](Driver &driver) {
    look_up(driver.streams, stream);
    driver.streams.erase(stream);
  });
}

Result cuStreamSynchronize(Handle stream) {
  return enter(__func__, [&](Driver &driver) { driver.stream(stream).synchronize(); });
}

Result cuStreamQuery(Handle stream) {
  return enter(__func__, [&](Driver &driver) {
    const StreamEntry entry = driver.stream(stream);
    bool idle = true;
    for (const Milestone &milestone : entry.context->queues->outstanding(entry.stream))
      idle &= milestone.poll();
    entry.context->check_healthy();
    require(idle, CUDA_ERROR_NOT_READY);
  });
}

Result cuStreamWaitEvent(Handle stream, Handle event, unsigned flags) {
  return enter(__func__, [&](Driver &driver) {
    require(flags == 0);
    driver.stream(stream).submit({}, {look_up(driver.events, event).milestone});
  });
}

Result cuStreamGetCtx(Handle stream, Handle *context) {
  return enter(__func__,
               [&](Driver &driver) { give(context, driver.stream(stream).context->handle); });
}

Result cuStreamGetFlags(Handle stream, unsigned *flags) {
  return enter(__func__, [&](Driver &driver) {
    give(flags, driver.stream(stream).stream->blocking ? 0 : non_blocking_flag);
  });
}

Result cuEventCreate(Handle *event, unsigned flags) {
  return enter(__func__, [&](Driver &driver) {
    Context &context = driver.current();
    require(flags < 4);
    give(event, driver.new_handle());
    driver.events[*event] = {&context, (flags & disable_timing_flag) == 0, {}, nullptr};
  });
}

Result cuEventDestroy_v2(Handle event) {
  return enter(__func__, [&](Driver &driver) {
    look_up(driver.events, event);
    driver.events.erase(event);
  });
}

Result cuEventRecord(Handle event, Handle stream) {
  return enter(__func__, [&](Driver &driver) {
    EventEntry &entry = look_up(driver.events, event);
    const StreamEntry target = driver.stream(stream);
    require(entry.context == target.context, CUDA_ERROR_INVALID_HANDLE);
    entry.time = std::make_shared<Clock::time_point>();
    entry.milestone = target.submit([time = entry.time] { *time = Clock::now(); });
  });
}

Result cuEventQuery(Handle event) {
  return enter(__func__, [&](Driver &driver) {
    const EventEntry &entry = look_up(driver.events, event);
    require(entry.milestone.poll(), CUDA_ERROR_NOT_READY);
    entry.context->check_healthy();
  });
}

Result cuEventSynchronize(Handle event) {
  return enter(__func__, [&](Driver &driver) {
    const EventEntry &entry = look_up(driver.events, event);
    entry.milestone.reach();
    entry.context->check_healthy();
  });
}

Result cuEventElapsedTime(float *milliseconds, Handle start, Handle end) {
  return enter(__func__, [&](Driver &driver) {
    const EventEntry &first = look_up(driver.events, start), &last = look_up(driver.events, end);
    require(first.timed && last.timed && first.time && last.time && first.context == last.context,
            CUDA_ERROR_INVALID_HANDLE);
    require(first.milestone.reached() && last.milestone.reached(), CUDA_ERROR_NOT_READY);
    give(milliseconds, std::chrono::duration<float, std::milli>(*last.time - *first.time).count());
  });
}

} // namespace gpusim
