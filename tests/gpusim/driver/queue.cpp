#include "tests/gpusim/driver/queue.hpp"

#include <algorithm>
#include <cstdio>

namespace gpusim {
namespace {

constexpr std::size_t max_pending_per_stream = 4096;

void run_next(Stream &stream) {
  const Stream::Operation operation = std::move(stream.pending.front());
  for (const Milestone &prerequisite : operation.prerequisites)
    prerequisite.reach();
  try {
    if (operation.work && stream.owner->fault == CUDA_SUCCESS)
      operation.work();
  } catch (const Error &error) {
    std::fprintf(stderr, "gpusim: %s\n", error.message.c_str());
    stream.owner->fault = error.code;
  }
  stream.pending.pop_front();
  ++stream.finished;
}

} // namespace

bool Milestone::reached() const { return !stream || stream->finished >= count; }

void Milestone::reach() const {
  while (!reached())
    run_next(*stream);
}

bool Milestone::poll() const {
  if (reached())
    return true;
  if (stream->polled < count) {
    stream->polled = count;
    return false;
  }
  reach();
  return true;
}

Milestone end_of(const std::shared_ptr<Stream> &stream) {
  return {stream, stream->finished + stream->pending.size()};
}

Queues::~Queues() {
  for (const auto &stream : streams_) {
    stream->finished += stream->pending.size();
    stream->pending.clear();
  }
}

std::shared_ptr<Stream> Queues::create(bool blocking) {
  std::erase_if(streams_, [](const auto &stream) {
    return stream.use_count() == 1 && stream->pending.empty();
  });
  const auto &stream = streams_.emplace_back(std::make_shared<Stream>());
  stream->owner = this;
  stream->blocking = blocking;
  return stream;
}

Milestone Queues::submit(const std::shared_ptr<Stream> &stream, std::function<void()> work,
                         std::vector<Milestone> prerequisites) {
  if (stream->pending.size() >= max_pending_per_stream)
    run_next(*stream);
  if (stream == legacy_)
    for (Milestone &milestone : outstanding(legacy_))
      prerequisites.push_back(std::move(milestone));
  else if (stream->blocking)
    prerequisites.push_back(end_of(legacy_));
  stream->pending.push_back({std::move(work), std::move(prerequisites)});
  stream->last_submission = ++submissions_;
  return end_of(stream);
}

std::vector<Milestone> Queues::outstanding(const std::shared_ptr<Stream> &stream) const {
  std::vector<Milestone> milestones;
  for (const auto &other : streams_)
    if (!other->pending.empty() && (other == stream || (stream == legacy_ && other->blocking)))
      milestones.push_back(end_of(other));
  return milestones;
}

void Queues::finish_all() {
  // The newest work goes first, which exposes a missing dependency between streams.
  auto order = streams_;
  std::sort(order.begin(), order.end(),
            [](const auto &a, const auto &b) { return a->last_submission > b->last_submission; });
  for (const auto &stream : order)
    end_of(stream).reach();
}

std::size_t Queues::count_pending() const {
  std::size_t count = 0;
  for (const auto &stream : streams_)
    for (const Stream::Operation &operation : stream->pending)
      count += operation.work ? 1 : 0;
  return count;
}

} // namespace gpusim
