#include "tests/runtime/support.hpp"

#include "runtime/cpu/placement.hpp"
#include "runtime/cpu/workers.hpp"

#include <kcc/detail/diagnose.hpp>

#include <sched.h>
#include <xmmintrin.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <latch>
#include <thread>

namespace {

using format::cpu_block;

constexpr unsigned workers = 4;

void on_cpu(const std::function<void()> &body, variables more = {},
            const std::string &stderr_pattern = "^$") {
  more.insert({{"KCC_DEVICE", "cpu"}, {"KCC_THREADS", std::to_string(workers)}});
  in_new_process(more, body, stderr_pattern);
}

std::function<void(const format::argument_header &, const cpu_block &)> block_body;

test_kernel &calling_block_body(std::uint32_t flags) {
  return make_cpu_kernel(
      [](const void *arguments, const cpu_block *block) {
        block_body(*static_cast<const format::argument_header *>(arguments), *block);
      },
      flags);
}

/// Runs `body` on every worker at the same time.
void on_all_workers(const std::function<void(const cpu_block &)> &body) {
  std::latch everyone(workers);
  block_body = [&](auto &, const cpu_block &block) {
    everyone.arrive_and_wait();
    body(block);
  };
  kcc::launch({.grid = workers, .shared_bytes = 4}, calling_block_body(0));
}

TEST(Cpu, WorkersHaveTheirOwnAlignedSharedMemory) {
  on_cpu([] {
    std::latch written(workers);
    on_all_workers([&](const cpu_block &block) {
      *static_cast<unsigned *>(block.shared) = block.block_idx[0];
      written.arrive_and_wait();
      EXPECT_EQ(*static_cast<unsigned *>(block.shared), block.block_idx[0]);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block.shared) % 128, 0U);
    });
  });
}

TEST(Cpu, BlocksGetTheDefaultFloatingPointEnvironment) {
  on_cpu([] {
    const unsigned own = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | _MM_ROUND_UP;
    _mm_setcsr(own);
    on_all_workers([](auto &) { EXPECT_EQ(_mm_getcsr() & ~_MM_EXCEPT_MASK, _MM_MASK_MASK); });
    EXPECT_EQ(_mm_getcsr() & ~_MM_EXCEPT_MASK, own);
  });
}

TEST(Cpu, ASmallStackIsEnoughToLaunchFrom) {
  on_cpu([] {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    const auto launch = [](void *) -> void * {
      on_all_workers([](auto &) {
        volatile char large[900 << 10];
        for (volatile char &byte : large)
          byte = 1;
        EXPECT_EQ(+large[0], 1);
      });
      return nullptr;
    };
    pthread_t thread;
    ASSERT_EQ(pthread_create(&thread, &small, launch, nullptr), 0);
    pthread_join(thread, nullptr);
  });
}

TEST(Cpu, AFailureEndsTheLargestGrid) {
  on_cpu([] {
    // The workers meet at their first blocks, which lie far apart.
    std::latch everyone(workers);
    std::atomic<unsigned> deep_blocks = 0;
    block_body = [&](const format::argument_header &header, const cpu_block &block) {
      deep_blocks += block.block_idx[2] > 100;
      everyone.arrive_and_wait();
      std::atomic_ref(header.log->failure.claimed) = 1;
      block.abandon(&block);
    };
    EXPECT_ERROR("failed", kcc::launch({.grid = {0x7fffffff, 65535, 65535}},
                                       calling_block_body(format::can_fail)));
    EXPECT_EQ(deep_blocks, workers - 1);
    expect_working_device();
  });
}

TEST(Cpu, RepeatedLaunchesOfChangingSizeRunEveryBlock) {
  on_cpu([] {
    std::atomic<unsigned> blocks = 0;
    block_body = [&](auto &, auto &) { ++blocks; };
    test_kernel &kernel = calling_block_body(0);
    for (unsigned round = 0; round < 3000; ++round) {
      const unsigned grid = round % 100 ? round % 40 : 20'000;
      kcc::launch({.grid = grid}, kernel);
      ASSERT_EQ(blocks.exchange(0), grid);
    }
  });
}

// Like the other tests with a latch, it hangs where the pool falls short.
TEST(Pool, OtherWorkersTakeOverTheShareOfABusyOne) {
  on_cpu([] {
    constexpr unsigned grid = 100;
    for (const unsigned slow : {0U, 30U, grid - 1}) {
      std::latch others(grid - 1);
      std::vector<std::thread::id> runs_on(grid);
      block_body = [&](auto &, const cpu_block &block) {
        runs_on[block.block_idx[0]] = std::this_thread::get_id();
        if (block.block_idx[0] == slow)
          others.wait();
        else
          others.count_down();
      };
      kcc::launch({.grid = grid}, calling_block_body(0));
      EXPECT_EQ(std::ranges::count(runs_on, std::thread::id()), 0);
    }
  });
}

/// The scheduler's letter for each worker thread: R if it runs, S if it sleeps.
std::string worker_states() {
  std::string states;
  for (const auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string id, name, state;
    if (std::ifstream(task.path() / "stat") >> id >> name >> state && name == "(kcc-worker)")
      states += state;
  }
  return states;
}

TEST(Pool, IdleWorkersSleepUntilTheNextLaunch) {
  on_cpu([] {
    const std::string asleep(workers - 1, 'S');
    for (int round = 0; round < 2; ++round) {
      on_all_workers([](auto &) {});
      for (int tries = 0; tries < 10'000 && worker_states() != asleep; ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      EXPECT_EQ(worker_states(), asleep);
    }
  });
}

TEST(Pool, AWorkerLeavesATakenProcessorWithoutBeingPinned) {
  cpu_set_t before, after;
  ASSERT_EQ(sched_getaffinity(0, sizeof before, &before), 0);
  if (CPU_COUNT(&before) < 2)
    GTEST_SKIP() << "there is no other processor";
  // The system may move the thread too, at any moment.
  int moves = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    kcc::detail::cpu::placement places;
    const int taken = sched_getcpu();
    places.start();
    places.join();
    moves += sched_getcpu() != taken ? 1 : 0;
  }
  EXPECT_GT(moves, 10);
  ASSERT_EQ(sched_getaffinity(0, sizeof after, &after), 0);
  EXPECT_TRUE(CPU_EQUAL(&before, &after));
}

TEST(Pool, OneBlockRunsOnTheCallingThread) {
  on_cpu([] {
    std::thread::id runs_on;
    block_body = [&](auto &, auto &) { runs_on = std::this_thread::get_id(); };
    kcc::launch({.grid = 1, .block = 256}, calling_block_body(0));
    EXPECT_EQ(runs_on, std::this_thread::get_id());
    EXPECT_EQ(worker_states(), "");
  });
}

TEST(Pool, AKernelThatWasTinyGetsHelpOnceItIsSlow) {
  on_cpu([] {
    test_kernel &kernel = calling_block_body(0);
    block_body = [](auto &, auto &) {};
    for (int round = 0; round < 1000; ++round)
      kcc::launch({.grid = workers + 1}, kernel);

    std::latch everyone(workers);
    block_body = [&](auto &, const cpu_block &block) {
      if (block.block_idx[0] == 0)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      else
        everyone.arrive_and_wait();
    };
    kcc::launch({.grid = workers + 1}, kernel);
    EXPECT_TRUE(everyone.try_wait());
  });
}

TEST(Pool, PlainCallsWithMuchMemoryGetMoreBlocks) {
  on_cpu([] {
    const auto blocks_for = [](std::uint32_t flags, std::size_t bytes) {
      seen_shape seen;
      std::vector<unsigned> visits(bytes / sizeof(unsigned));
      make_census(format::has_grid_loop | flags)(census_arguments{{&seen, 1}, visits});
      return seen.grid.x;
    };
    EXPECT_EQ(blocks_for(0, 4 << 10), 8 * workers);
    EXPECT_EQ(blocks_for(0, 2 << 20), 16 * workers);
    EXPECT_EQ(blocks_for(0, 16 << 20), 64 * workers);
    EXPECT_EQ(blocks_for(format::uses_thread_index, 16 << 20), 8 * workers);
  });
}

int chosen_variant = 0;

void call_variants(std::size_t count) {
  static constexpr format::cpu_variant variants[] = {
      {"future", 1ULL << 63, [](auto, auto) { chosen_variant = 1; }},
      {"sse3", 1, [](auto, auto) { chosen_variant = 2; }},
      {"x86-64", 0, [](auto, auto) { chosen_variant = 3; }}};
  test_kernel &kernel = make_cpu_kernel(nullptr, 0);
  kernel.descriptor.cpu_variants = variants;
  kernel.descriptor.cpu_variant_count = count;
  kernel();
}

TEST(Cpu, RunsTheBestVariantOrTheForcedOne) {
  on_cpu([] {
    call_variants(3);
    EXPECT_EQ(chosen_variant, 2);
    EXPECT_ERROR("can run none of its code: future", call_variants(1));
  });
  on_cpu(
      [] {
        call_variants(3);
        EXPECT_EQ(chosen_variant, 3);
        EXPECT_ERROR("KCC_CPU_ARCH is 'x86-64', but the kernel has future", call_variants(2));
      },
      {{"KCC_CPU_ARCH", "x86-64"}});
  on_cpu([] { EXPECT_ERROR("this CPU lacks", call_variants(3)); }, {{"KCC_CPU_ARCH", "future"}});
}

TEST(Cpu, FeaturesAgreeWithTheCompilersRuntime) {
  on_cpu([] {
    const std::string text = kcc::detail::describe_devices();
    EXPECT_EQ(bool(contains(text, " avx2")), bool(__builtin_cpu_supports("avx2")));
    EXPECT_EQ(bool(contains(text, " avx512f")), bool(__builtin_cpu_supports("avx512f")));
  });
}

TEST(Cpu, WorkerCount) {
  for (const char *wrong : {"0", "-1", "two", "4x", "99999"})
    on_cpu([] { EXPECT_ERROR("KCC_THREADS", expect_working_device()); }, {{"KCC_THREADS", wrong}});
  on_cpu(
      [] {
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
        EXPECT_TRUE(contains(kcc::detail::describe_devices(), "cpu workers: 1\n"));
        expect_working_device();
      },
      {{"KCC_THREADS", ""}});
}

TEST(Cpu, ReadsCgroupQuotas) {
  const std::filesystem::path root = testing::TempDir() + "kcc-cgroup-" + std::to_string(getpid());
  const auto write = [&](const char *name, const char *text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  const auto cores = [&](const char *membership) {
    write("membership", membership);
    return kcc::detail::cpu::cgroup_cores(root / "membership", root);
  };
  write("job/cpu.max", "250000 100000\n");
  write("job/step/cpu.max", "max 100000\n");
  write("cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
  write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cores("0::/job/step\n"), 3U);
  EXPECT_EQ(cores("0::/\n"), std::nullopt);
  EXPECT_EQ(cores("5:cpuset:/\n4:cpu,cpuacct:/outside/container\n"), 2U);
  std::filesystem::remove_all(root);
}

TEST(Trace, WritesLines) {
  on_cpu(
      [] {
        kcc::buffer<int> values(ints(3));
        kcc::launch({.grid = 2}, add, 1, values, values);
      },
      {{"KCC_TRACE", "1"}},
      "^kcc: cpu: copy to device: 12 bytes, [0-9.]+ us\nkcc: cpu: launch add: grid .2, 1, 1.");
}

TEST(Trace, JsonIsCompleteAfterEveryEvent) {
  const std::string prefix = testing::TempDir() + "kcc-trace-";
  on_cpu(
      [&] {
        test_kernel &kernel = make_probe({});
        kernel.descriptor.name = "tag<\"a\">";
        kernel(probe_arguments{});
        kernel(probe_arguments{});
        const std::string path = prefix + std::to_string(getpid()) + ".json";
        std::string text;
        std::getline(std::ifstream(path), text, '\0');
        std::filesystem::remove(path);
        const std::string event = R"({"ph":"X","cat":"launch","name":"tag<\"a\">","pid":)";
        EXPECT_TRUE(text.starts_with("[\n" + event) && text.ends_with("}}\n]\n")) << text;
        EXPECT_TRUE(contains(text, "}},\n" + event));
      },
      {{"KCC_TRACE", prefix + "%p.json"}});
}

TEST(Trace, WrongValuesAreErrors) {
  for (const std::string &wrong : {std::string("yes"), testing::TempDir() + "absent/trace.json"})
    on_cpu([] { EXPECT_ERROR("KCC_TRACE", expect_working_device()); }, {{"KCC_TRACE", wrong}});
}

} // namespace
