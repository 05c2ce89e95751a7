#pragma once

#include "tests/gpusim/error.hpp"

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace gpusim {

struct Stream;

/// The moment at which a stream has finished its first `count` operations.
struct Milestone {
  std::shared_ptr<Stream> stream;
  std::uint64_t count = 0;

  bool reached() const;
  /// Runs the operations that the milestone depends on, and no others.
  void reach() const;
  /// Reports unfinished work once, then finishes it, so that a polling loop ends.
  bool poll() const;
};

class Queues;

struct Stream {
  struct Operation {
    std::function<void()> work;
    std::vector<Milestone> prerequisites;
  };

  Queues *owner = nullptr;
  bool blocking = true;
  std::deque<Operation> pending;
  std::uint64_t finished = 0;
  std::uint64_t polled = 0;
  std::uint64_t last_submission = 0;
};

Milestone end_of(const std::shared_ptr<Stream> &stream);

/// The streams of one context. Work runs as late as CUDA's ordering rules allow.
class Queues {
public:
  Queues() : legacy_(create(true)) {}
  Queues(const Queues &) = delete;
  Queues &operator=(const Queues &) = delete;
  ~Queues();

  std::shared_ptr<Stream> create(bool blocking);
  const std::shared_ptr<Stream> &legacy() const { return legacy_; }

  /// Empty work only orders the stream after its prerequisites.
  Milestone submit(const std::shared_ptr<Stream> &stream, std::function<void()> work,
                   std::vector<Milestone> prerequisites = {});
  /// What must finish before the stream counts as idle.
  std::vector<Milestone> outstanding(const std::shared_ptr<Stream> &stream) const;
  void finish_all();
  std::size_t count_pending() const;

  /// The first fault of a kernel, which poisons the context.
  Result fault = CUDA_SUCCESS;

private:
  std::vector<std::shared_ptr<Stream>> streams_;
  std::shared_ptr<Stream> legacy_;
  std::uint64_t submissions_ = 0;
};

} // namespace gpusim
