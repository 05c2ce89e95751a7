// The runtime's half of barriers on the CPU: stacks, thread storage and cooperative launches.
#include "tests/runtime/support.hpp"

#include <atomic>
#include <cstring>

namespace {

using format::cpu_block;
using format::cpu_thread;
using format::wait_kind;

void with_any_worker_count(const std::function<void()> &body) {
  for (const char *workers : {"1", "3"})
    in_new_process({{"KCC_DEVICE", "cpu"}, {"KCC_THREADS", workers}}, body);
}

std::function<void(const cpu_block &, cpu_thread &)> thread_body;

test_kernel &calling_thread_body(std::uint32_t flags = 0) {
  return make_cpu_kernel(
      [](const void *arguments, const cpu_block *block) {
        block->run_threads(arguments, block, [](auto, const cpu_block *own, cpu_thread *thread) {
          thread_body(*own, *thread);
        });
      },
      flags);
}

std::uint32_t wait(cpu_thread &self, wait_kind kind, unsigned value = 0, unsigned lane = 0) {
  return self.wait(&self, kind, value, lane);
}

TEST(Barrier, WarpsExchangeAmongTheLanesThatAreLeft) {
  with_any_worker_count([] {
    std::atomic<unsigned> finished = 0;
    thread_body = [&](auto &, cpu_thread &self) {
      const unsigned index = self.thread_idx[1] * 10 + self.thread_idx[0];
      if (index % 2 == 1)
        return;
      EXPECT_EQ(wait(self, wait_kind::ballot, 7), index < 32 ? 0x55555555U : 0x55U);
      EXPECT_EQ(wait(self, wait_kind::shuffle, index, 2), index < 32 ? 2U : 34U);
      ++finished;
    };
    kcc::launch({.grid = 5, .block = {10, 4}}, calling_thread_body());
    EXPECT_EQ(finished, 100U);
  });
}

TEST(Barrier, ADeadlockIsAnError) {
  with_any_worker_count([] {
    thread_body = [](auto &, cpu_thread &self) {
      wait(self, self.thread_idx[0] < 48 ? wait_kind::block : wait_kind::warp);
    };
    EXPECT_ERROR("deadlock: thread (0, 0, 0) waits at sync_block, but thread (48, 0, 0) waits at "
                 "sync_warp",
                 kcc::launch({.grid = 9, .block = 64}, calling_thread_body()));
    expect_working_device();
  });
}

TEST(Barrier, BlocksMeetAtSyncGridOrHaveReturned) {
  with_any_worker_count([] {
    std::atomic<unsigned> arrived = 0;
    thread_body = [&](const cpu_block &block, cpu_thread &self) {
      for (unsigned round = 1; round <= 3 && block.block_idx[0] % 2 == 0; ++round) {
        ++arrived;
        wait(self, wait_kind::grid);
        EXPECT_EQ(arrived, round * 50 * 33);
        wait(self, wait_kind::grid);
      }
    };
    kcc::launch({.grid = 100, .block = 33}, calling_thread_body(format::cooperative));
    EXPECT_EQ(arrived, 3U * 50 * 33);
  });
}

TEST(Barrier, AThreadCanAbandonItsBlockWhileOthersWait) {
  with_any_worker_count([] {
    test_kernel &kernel = make_cpu_kernel(
        [](const void *arguments, const cpu_block *block) {
          block->run_threads(arguments, block, [](auto header, auto own, cpu_thread *self) {
            if (own->block_idx[0] == 6 && self->thread_idx[0] == 40) {
              static_cast<const format::argument_header *>(header)->log->failure.claimed = 1;
              own->abandon(own);
            }
            wait(*self, wait_kind::grid);
          });
        },
        format::cooperative | format::can_fail);
    EXPECT_ERROR("failed", kcc::launch({.grid = 8, .block = 64}, kernel));
    kcc::launch({.grid = 6, .block = 64}, kernel);
  });
}

TEST(Barrier, ResidentBlocksKeepTheirThreadStorage) {
  with_any_worker_count([] {
    constexpr std::size_t bytes = 3 * 256;
    test_kernel &kernel = make_cpu_kernel(
        [](const void *, const cpu_block *block) {
          const auto mark = static_cast<char>(block->block_idx[0]);
          EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block->thread_storage) % 128, 0U);
          std::memset(block->thread_storage, mark, bytes);
          block->sync_grid(block);
          EXPECT_EQ(std::string(static_cast<char *>(block->thread_storage), bytes),
                    std::string(bytes, mark));
        },
        format::cooperative);
    kernel.descriptor.thread_storage_bytes = 3;
    kcc::launch({.grid = 1000, .block = 129}, kernel);
  });
}

TEST(Barrier, MemoryThatCannotBeHadIsAnError) {
  with_any_worker_count([] {
    thread_body = [](auto &, auto &) { ADD_FAILURE() << "a thread ran"; };
    for (const auto field : {&format::kernel::thread_storage_bytes, &format::kernel::local_bytes})
      for (const std::uint64_t bytes : {1ULL << 40, ~0ULL}) {
        test_kernel &kernel = calling_thread_body();
        kernel.descriptor.*field = bytes;
        EXPECT_ERROR("out of memory", kcc::launch({.grid = 4, .block = 1024}, kernel));
      }
    expect_working_device();
  });
}

TEST(BarrierDeathTest, AStackEndsInAGuardPage) {
  const auto overflow = [] {
    setenv("KCC_DEVICE", "cpu", 1);
    thread_body = [](auto &, cpu_thread &self) {
      auto *here = static_cast<volatile char *>(__builtin_frame_address(0));
      for (std::ptrdiff_t depth = 0; self.thread_idx[0] == 7 && depth < 128 << 10; depth += 1024)
        here[-depth] = here[-depth];
    };
    kcc::launch({.grid = 1, .block = 8}, calling_thread_body());
  };
  EXPECT_EXIT(overflow(), testing::KilledBySignal(SIGSEGV), "");
}

} // namespace
