// Device choice and faults of the driver, staged with the simulator.
#include "tests/runtime/support.hpp"

#include <kcc/detail/diagnose.hpp>

#include <set>

// Null unless the program has AddressSanitizer. NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] int __lsan_do_recoverable_leak_check();

namespace {

variables simulated(variables more) {
  more.insert({"LD_LIBRARY_PATH", SIMULATOR_DIR});
  return more;
}

/// `auto` takes the CPU, `cuda` throws, and both `cuda` and the doctor give the reason.
void expect_no_gpu(variables settings, const std::string &reason, bool warns) {
  in_new_process(
      settings,
      [&] {
        expect_working_device();
        EXPECT_FALSE(kcc::current_device().is_gpu());
        EXPECT_TRUE(contains(kcc::detail::describe_devices(), reason));
      },
      warns ? "^kcc: using the CPU, because [^\n]*" + reason + "[^\n]*\n$" : "^$");
  settings["KCC_DEVICE"] = "cuda";
  in_new_process(settings, [&] { EXPECT_ERROR(reason, expect_working_device()); });
}

TEST(Driver, Absent) {
  if (dlopen("libcuda.so.1", RTLD_NOW))
    GTEST_SKIP() << "this machine has a driver";
  expect_no_gpu({}, "no NVIDIA driver", false);
}

TEST(Driver, WithoutAGpuIsQuiet) {
  expect_no_gpu(simulated({{"GPUSIM_STUB", "1"}}), "stub", false);
  expect_no_gpu(simulated({{"GPUSIM_DEVICES", "0"}}), "finds no GPU", false);
  expect_no_gpu(simulated({{"CUDA_VISIBLE_DEVICES", "-1"}}), "finds no GPU", false);
}

TEST(Driver, UnusableGpuGetsOneLine) {
  expect_no_gpu({{"LD_LIBRARY_PATH", SIMULATOR_DIR "/old"}}, "too old: it has no cu", true);
  expect_no_gpu(simulated({{"GPUSIM_DRIVER_VERSION", "11080"}}), "it has CUDA 11.8", true);
  for (const std::string call :
       {"cuInit", "cuDriverGetVersion", "cuDeviceGetCount", "cuDeviceGet", "cuDeviceGetName",
        "cuDeviceGetAttribute", "cuDevicePrimaryCtxRetain"})
    expect_no_gpu(simulated({{"GPUSIM_FAIL", call + ":1+:CUDA_ERROR_UNKNOWN"}}), call + " failed",
                  true);
  in_new_process(simulated({{"GPUSIM_COMPUTE_CAPABILITY", "6.1"}}), expect_working_device, "sm_61");
}

TEST(Driver, ChoosesAmongGpus) {
  const auto expect_choice = [](variables settings, std::size_t index) {
    settings["GPUSIM_DEVICES"] = "2";
    in_new_process(simulated(settings), [&] {
      ASSERT_EQ(kcc::devices().size(), 3U);
      EXPECT_EQ(kcc::current_device(), kcc::devices()[index]);
      expect_working_device();
    });
  };
  expect_choice({}, 0);
  expect_choice({{"KCC_DEVICE", "cuda"}}, 0);
  expect_choice({{"KCC_DEVICE", "cuda:1"}}, 1);
  expect_choice({{"KCC_DEVICE", "cpu"}}, 2);
  expect_choice({{"GPUSIM_FAIL", "cuDevicePrimaryCtxRetain:1:CUDA_ERROR_OUT_OF_MEMORY"}}, 1);
  expect_choice({{"KCC_DEVICE", "cuda:rank"}, {"SLURM_LOCALID", "3"}}, 1);
  expect_choice(
      {{"KCC_DEVICE", "cuda:rank"}, {"SLURM_LOCALID", "1"}, {"OMPI_COMM_WORLD_LOCAL_RANK", "0"}},
      0);
}

TEST(Driver, WrongChoicesAreErrors) {
  for (const std::string value :
       {"gpu", "CPU", "cuda:", "cuda:-1", "cuda:0x", "cuda:1", "cuda:rank"})
    in_new_process(simulated({{"KCC_DEVICE", value}, {"OMPI_COMM_WORLD_LOCAL_RANK", "x"}}), [&] {
      EXPECT_ERROR("KCC_DEVICE is '" + value + "'", expect_working_device());
      EXPECT_ERROR("KCC_DEVICE", (void)kcc::buffer<int>(1));
      EXPECT_TRUE(contains(kcc::detail::describe_devices(), "chosen device: error: KCC_DEVICE"));
    });
}

TEST(Driver, CpuNeverLoadsItButKnowsItsMemory) {
  in_new_process(simulated({{"KCC_DEVICE", "cpu"}}), [] {
    expect_working_device();
    EXPECT_EQ(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), nullptr);
    const primary_context context;
    int *foreign = nullptr;
    ASSERT_EQ(call_driver("cuMemAlloc_v2", &foreign, sizeof(int)), 0);
    EXPECT_ERROR("another device", add(1, {foreign, 1}, {foreign, 1}));
    EXPECT_ERROR("is the CPU", (void)kcc::stream(nullptr));
  });
}

TEST(Driver, PtxTooNewNamesBothVersions) {
  in_new_process(simulated({{"GPUSIM_PTX_ISA", "6.0"}, {"GPUSIM_DRIVER_VERSION", "12020"}}), [] {
    EXPECT_ERROR("PTX 6.3, which is too new for this driver (CUDA 12.2)", expect_working_device());
  });
}

TEST(Driver, StagingCanRunOutOfMemory) {
  in_new_process(simulated({{"GPUSIM_MEMORY", "1M"}}), [] {
    ints large(1 << 20);
    EXPECT_ERROR("kernel 'add': out of memory", add(1, large, large));
    expect_working_device();
  });
}

TEST(Driver, NamesTheLimitOnLocalVariables) {
  in_new_process(simulated({}), [] {
    test_kernel &kernel = make_add();
    kernel.image.data = ".version 6.3\n.target sm_75\n.address_size 64\n"
                        ".visible .entry add(.param .b8 block[56]) { .local .b8 big[600000]; }";
    EXPECT_ERROR("bytes of local variables; the limit on a GPU is 524288",
                 kernel(1, std::span<int>(), std::span<int>()));
  });
}

/// 4,096 threads, so each KiB of stack takes 4 MiB.
variables small_gpu() { return simulated({{"GPUSIM_MEMORY", "64M"}, {"GPUSIM_SMS", "2"}}); }

int sum_from(test_kernel &descend) {
  int sum = 0;
  descend(2, std::span(&sum, 1));
  return sum;
}

TEST(Driver, SaysHowMuchStackThereIsRoomFor) {
  in_new_process(small_gpu(), [] {
    const std::string message = error_of([] { sum_from(make_descend(16 << 10)); });
    for (const char *part :
         {"kernel 'descend': out of memory: a thread needs 82", "and 16384 for --stack-bytes",
          "all 4096 threads that cuda:0 can hold", "takes 96 MiB", "room for about 17"})
      EXPECT_TRUE(contains(message, part));
    EXPECT_ERROR("for --stack-bytes; the limit on a GPU is", sum_from(make_descend(510 << 10)));
    EXPECT_EQ(sum_from(make_descend(4 << 10)), 3);
    EXPECT_ERROR("bytes for its threads hold 48 MiB", (void)kcc::buffer<char>(32 << 20));
  });
}

TEST(Driver, EmptiesTheCacheToMakeRoomForStacks) {
  for (const bool recurses : {false, true})
    in_new_process(small_gpu(), [&] {
      (void)kcc::buffer<char>(60 << 20);
      int sum = -1;
      test_kernel &kernel = make_descend(recurses ? 4096 : 0);
      if (!recurses)
        kernel.image.data = R"(.version 6.3 .target sm_75 .address_size 64
            .visible .entry descend(.param .align 8 .b8 block[40]) {
              .local .b8 big[8192]; .reg .b64 %out;
              ld.param.u64 %out, [block+24]; st.global.u32 [%out], 0; })";
      kernel(0, std::span(&sum, 1));
      EXPECT_EQ(sum, 0);
    });
}

TEST(Driver, EmptiesTheCacheForWhateverRunsOutOfMemory) {
  for (const std::string call : {"cuModuleLoadDataEx", "cuModuleGetFunction", "cuLaunchKernel",
                                 "cuStreamCreate", "cuEventCreate"})
    in_new_process(simulated({{"GPUSIM_FAIL", call + ":1:CUDA_ERROR_OUT_OF_MEMORY"}}), [] {
      (void)kcc::buffer<char>(1 << 20);
      expect_working_device();
      (void)kcc::stream().record();
      EXPECT_GT(call_driver<std::size_t>("gpusimCalls", "cuMemFree"), 0U);
    });
}

TEST(Driver, PermanentErrorsEndTheUseOfAGpu) {
  for (const int error :
       {214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911})
    in_new_process(simulated({{"GPUSIM_FAIL", "cuLaunchKernel:1:" + std::to_string(error)}}), [] {
      EXPECT_ERROR("on cuda:0, which this process can no longer use", expect_working_device());
      EXPECT_ERROR("after an earlier fault: cuLaunchKernel failed", kcc::synchronize());
      kcc::set_device(kcc::devices().back());
      expect_working_device();
    });
}

TEST(Driver, TouchingPinnedArraysAreCopiedDirectly) {
  in_new_process(simulated({{"GPUSIM_ADJACENT", "1"}}), [] {
    const primary_context context;
    int *in = nullptr, *out = nullptr;
    ASSERT_EQ(call_driver("cuMemAllocHost_v2", &in, 128 * sizeof(int)), 0);
    ASSERT_EQ(call_driver("cuMemAllocHost_v2", &out, 128 * sizeof(int)), 0);
    ASSERT_EQ(out, in + 128);
    std::fill_n(in, 128, 1);
    add(1, {in, 128}, {out, 128});
    EXPECT_EQ(ints(out, out + 128), ints(128, 2));
    EXPECT_EQ(call_driver<std::size_t>("gpusimCalls", "cuMemAllocHost"), 2U);
  });
}

TEST(Driver, WarmLaunchOnlyLaunches) {
  in_new_process(simulated({}), [] {
    kcc::buffer<int> values(10);
    add(1, values, values);
    const auto other_calls = [] {
      std::size_t total = 0;
      for (const char *name : {"cuMemAlloc", "cuModuleGetFunction", "cuPointerGetAttributes",
                               "cuMemcpyDtoHAsync", "cuOccupancyMaxActiveBlocksPerMultiprocessor"})
        total += call_driver<std::size_t>("gpusimCalls", name);
      return total;
    };
    const std::size_t before = other_calls();
    add(1, values, values);
    kcc::stream work;
    kcc::launch(work, add, 1, values, values);
    EXPECT_EQ(other_calls(), before);
    EXPECT_EQ(call_driver<std::size_t>("gpusimPendingOperations"), 1U);
  });
}

/// Makes every driver call that follows discovery.
void use_everything() {
  ints host(4, 1);
  kcc::buffer<int> values(4), copy(4);
  kcc::stream work, other;
  const kcc::event start = work.record();
  kcc::launch(work, add, 1, values, values);
  other.wait(work.record());
  (void)kcc::elapsed_ms(start, other.record());
  copy.copy_from(values);
  add(1, copy, host);
  EXPECT_EQ(host, ints(4, 2));
  EXPECT_EQ(copy.to_vector().size(), 4U);
  const kcc::buffer<char> records(record(format::record_kind::printf, text_item("")));
  kcc::launch({.shared_bytes = 50'000, .stream = &work}, emit, records, {});
  static test_kernel &recursive = make_probe({});
  recursive.descriptor.stack_bytes = 4096;
  recursive.descriptor.flags = format::cooperative;
  recursive(probe_arguments{});
  kcc::synchronize();
}

std::size_t live(const char *what) {
  return call_driver<std::size_t>((std::string("gpusimLive") + what).c_str());
}

/// Gives false where there is no such call to fail.
bool fail_one_call(const std::string &name, std::size_t nth) {
  constexpr int unknown_error = 999;
  (void)kcc::current_device();
  const auto calls = [&] { return call_driver<std::size_t>("gpusimCalls", name.c_str()); };
  const std::size_t before = calls();
  call_driver<void>("gpusimFail", name.c_str(), nth, unknown_error);
  const std::string message = error_of(use_everything);
  if (calls() - before < nth)
    return false;
  // A destructor cannot throw, and one of these is what it calls.
  const bool may_be_quiet = name.ends_with("Current") || name == "cuCtxGetId";
  if (message == "no error" && may_be_quiet)
    return true;
  EXPECT_TRUE(contains(message, name + " failed with CUDA_ERROR_UNKNOWN")) << "call " << nth;
  EXPECT_EQ(error_of(use_everything), "no error") << name << " " << nth;
  EXPECT_EQ(live("Streams") + live("Events"), 0U) << name << " " << nth;
  EXPECT_EQ(live("Modules"), 3U) << name << " " << nth;
  EXPECT_EQ(live("Allocations"), 3U)
      << name << " " << nth; // A log, its alarm and its print buffer.
  // This process ends with _exit, which skips the usual search for leaks.
  EXPECT_FALSE(__lsan_do_recoverable_leak_check && __lsan_do_recoverable_leak_check()) << name;
  return true;
}

TEST(Driver, EachCallMayFail) {
  const std::set<std::string> all = {
#define KCC_CUDA_FUNCTION(name, parameters) #name,
#include "runtime/cuda/functions.def"
  };
  for (const std::string &symbol : all) {
    const std::string name = symbol.substr(0, symbol.find('_'));
    if (name.starts_with("cuDevice") || name.starts_with("cuGetError") || name == "cuInit" ||
        name == "cuDriverGetVersion" || name == "cuModuleUnload")
      continue; // Only discovery, messages and dlclose use these.
    if (name == "cuMemGetInfo")
      continue; // Only a message uses it.
    if (name.ends_with("Host"))
      continue; // Only large copies use these: see LaunchCost.
    if (name == "cuMemAllocManaged")
      continue; // See DriverFailures.
    const bool releases = name == "cuMemFree" || name.ends_with("Destroy");
    in_new_process(simulated({{"KCC_CACHE_MB", "0"}}), [&] {
      if (releases) {
        (void)kcc::current_device();
        call_driver<void>("gpusimFail", name.c_str(), std::size_t{1}, 999);
        EXPECT_NO_THROW(use_everything()) << name;
        return;
      }
      // Each child starts from a process that has not used the driver.
      constexpr int no_such_call = 2;
      for (std::size_t nth = 1;; ++nth) {
        const int status =
            exit_status_of([&] { return fail_one_call(name, nth) ? 0 : no_such_call; });
        if (status == no_such_call && nth > 1)
          return;
        ASSERT_EQ(status, 0) << name << " " << nth;
      }
    });
  }
}

} // namespace
