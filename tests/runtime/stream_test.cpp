#include "tests/runtime/support.hpp"

#include <thread>

namespace {

/// Its inputs are device memory, so that a launch in a stream does not wait.
class Stream : public testing::Test {
protected:
  void increment(kcc::stream &target) { kcc::launch(target, add, 1, values, values); }
  void fail(kcc::stream &target) { kcc::launch(target, emit, {}, failure); }

  kcc::buffer<int> values{100};
  kcc::buffer<format::failure_record> failure{failure_saying("odd input")};
  kcc::stream work, other;
};

TEST_F(Stream, CopiesAndPlainCallsComeAfterIt) {
  increment(work);
  kcc::launch({.grid = 2, .block = 3, .stream = &work}, [&] { add(1, values, values); });
  ints seen(100);
  add(0, values, seen);
  EXPECT_EQ(seen, ints(100, 2));
  increment(work);
  values.copy_from(ints(100, 10));
  increment(work);
  EXPECT_EQ(values.to_vector(), ints(100, 11));
}

TEST_F(Stream, FreesComeAfterIt) {
  kcc::launch(work, add, 1, kcc::buffer<int>(ints(100, 4)), values);
  EXPECT_EQ(values.to_vector(), ints(100, 5));
}

TEST_F(Stream, HostMemoryMakesALaunchWait) {
  ints seen(100);
  increment(work);
  kcc::launch(work, add, 1, values, seen);
  EXPECT_EQ(seen, ints(100, 2));
}

TEST_F(Stream, EventsOrderStreams) {
  kcc::buffer<int> copy(100);
  const kcc::event start = work.record();
  increment(work);
  other.wait(work.record());
  kcc::launch(other, add, 1, values, copy);
  const kcc::event stop = other.record();
  other.synchronize();
  EXPECT_EQ(copy.to_vector(), ints(100, 2));
  EXPECT_GE(kcc::elapsed_ms(start, stop), 0);
}

TEST_F(Stream, StaysOnItsDevice) {
  const kcc::device home = kcc::current_device();
  for (const kcc::device elsewhere : kcc::devices()) {
    kcc::set_device(elsewhere);
    kcc::stream foreign;
    increment(work);
    foreign.wait(work.record());
    if (elsewhere != home) {
      EXPECT_ERROR("one device", (void)kcc::elapsed_ms(work.record(), foreign.record()));
    }
  }
  kcc::set_device(home);
  EXPECT_EQ(values.to_vector(), ints(100, static_cast<int>(kcc::devices().size())));
}

TEST_F(Stream, EveryKindOfWaitThrowsAFailureOnce) {
  const std::function<void()> waits[] = {
      [&] { work.synchronize(); },
      [&] { kcc::synchronize(); },
      [&] { (void)values.to_vector(); },
      [&] { add(1, values, values); },
      [&] { kcc::launch(work, add, 1, ints(100), values); },
      [&] { (void)kcc::elapsed_ms(work.record(), work.record()); },
      [&] {
        other.wait(work.record());
        other.synchronize();
      }};
  for (const auto &wait : waits) {
    fail(work);
    increment(work);
    fail(work);
    EXPECT_ERROR("kernel 'emit' failed at model.cpp:18: odd input", wait());
    EXPECT_NO_THROW(wait());
  }
}

TEST_F(Stream, AnUnrelatedStreamDoesNotSeeAFailure) {
  fail(work);
  increment(other);
  EXPECT_NO_THROW(other.synchronize());
  EXPECT_ERROR("odd input", work.synchronize());
}

TEST_F(Stream, DestructorsLeaveAFailureForTheNextWait) {
  fail(work);
  values = {};
  work = kcc::stream();
  EXPECT_ERROR("odd input", kcc::synchronize());
}

TEST_F(Stream, EmptyHandlesAreErrors) {
  EXPECT_ERROR("empty", work.wait(kcc::event()));
  other = std::move(work);
  EXPECT_ERROR("moved from", increment(work));
}

TEST_F(Stream, ComeAndGoWhileOthersWait) {
  std::vector<std::jthread> threads(4);
  for (auto &thread : threads)
    thread = std::jthread([] {
      kcc::buffer<int> own(10);
      for (int round = 1; round <= 30; ++round) {
        kcc::stream brief;
        kcc::launch(brief, add, 1, own, own);
        EXPECT_EQ(own.to_vector(), ints(10, round));
      }
    });
}

} // namespace
