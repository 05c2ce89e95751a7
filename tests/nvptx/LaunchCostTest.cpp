// Counts what a warm launch does on the host. Needs the simulator, which counts the driver's calls.
#include <kcc/kcc.hpp>

#include <dlfcn.h>
#include <execinfo.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace {

struct Cost {
  int Allocations = 0, Locks = 0;
  std::map<std::string, std::size_t> Calls; ///< Without those that make the context current.
};

thread_local Cost *Counted = nullptr;

void count(int Cost::*What) {
  Cost *Target = std::exchange(Counted, nullptr);
  if (!Target)
    return;
  void *Frames[64];
  const auto IsInDriver = [](void *Address) {
    Dl_info Place{};
    return dladdr(Address, &Place) && std::strstr(Place.dli_fname, "libcuda");
  };
  if (std::none_of(Frames, Frames + backtrace(Frames, std::size(Frames)), IsInDriver))
    ++(Target->*What);
  Counted = Target;
}

template <class Function> Function *simulator(const char *Name) {
  static void *const Library = dlopen("libcuda.so.1", RTLD_NOW);
  return reinterpret_cast<Function *>(dlsym(Library, Name));
}

std::map<std::string, std::size_t> callsSoFar() {
  std::map<std::string, std::size_t> Calls;
  for (const std::string_view Symbol : {
#define KCC_CUDA_FUNCTION(Name, Parameters) #Name,
#include "runtime/cuda/functions.def"
       })
    if (const std::string Name(Symbol.substr(0, Symbol.find('_'))); !Name.ends_with("Current"))
      Calls[Name] = simulator<std::size_t(const char *)>("gpusimCalls")(Name.c_str());
  return Calls;
}

/// Of the second time.
template <class Action> Cost warmCostOf(Action Run) {
  Run();
  Cost Result;
  const auto Before = callsSoFar();
  Counted = &Result;
  Run();
  Counted = nullptr;
  for (const auto &[Name, Calls] : callsSoFar())
    if (Calls != Before.at(Name))
      Result.Calls[Name] = Calls - Before.at(Name);
  return Result;
}

[[kernel]] void add(std::span<const int> X, int *Raw, std::span<int> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] += X[I] + (Raw ? Raw[0] : 0);
}

[[kernel]] void fill(kcc::view<int, 2> Y) {
  for (auto [I, J] : kcc::grid2(Y.extent(0), Y.extent(1)))
    Y(I, J) = 1;
}

[[kernel]] void meet(std::span<int> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] = 1;
  kcc::sync_grid();
}

[[kernel]] void triangles(int Count, std::span<int> Y) {
  for (const int I : kcc::grid(Count % 7)) // A launch cannot work this out.
    for (int K = 0; K < Y[0]; ++K)
      Y[I + 1] += K * Y[I + 1] + I;
}

[[kernel]] void totalOfTriangles(int Count, std::span<int> Y) {
  int Total = 0;
  for (const int I : kcc::grid(Count))
    for (int K = 0; K < Y[I + 1]; ++K)
      Total += K * Total + I;
  kcc::atomic_add(Y[0], Total);
}

using Calls = decltype(Cost::Calls);

TEST(LaunchCost, APlainCallOnlyLaunchesAndWaits) {
  kcc::buffer<int> X(8), Raw(1), Y(8);
  const kcc::view<int, 2> Matrix(Y, {2, 4});
  for (const Cost &Each :
       {warmCostOf([&] { add(X, Raw.data(), Y); }), warmCostOf([&] { add(Y, nullptr, Y); }),
        warmCostOf([&] { fill(Matrix); }),
        warmCostOf([&] { kcc::launch({.grid = 2, .block = 32}, add, X, nullptr, Y); })}) {
    EXPECT_EQ(Each.Allocations, 0);
    EXPECT_EQ(Each.Locks, 0);
    EXPECT_EQ(Each.Calls,
              (Calls{{"cuCtxGetId", 1}, {"cuLaunchKernel", 1}, {"cuStreamSynchronize", 1}}));
  }
}

struct Fields {
  std::vector<int> X = std::vector(8, 1), Y = std::vector(8, 0);
  int Factor = 2;
};

[[kernel]] void addFields(Fields &F) {
  for (const auto I : kcc::grid(F.Y.size()))
    F.Y[I] += F.Factor * F.X[I];
}

// It comes before any other test that fills the pools.
TEST(LaunchCost, StagingMemoryComesFromPools) {
  constexpr std::size_t Count = 20'000;
  std::vector<int> X(Count, 1), Y(Count);
  simulator<void(const char *, std::size_t, int)>("gpusimFail")("cuMemAllocHost", 1,
                                                                /*out of memory*/ 2);
  add(X, nullptr, Y);
  const Cost Each = warmCostOf([&] { add(X, nullptr, Y); });
  EXPECT_EQ(Y, std::vector<int>(Count, 3));
  EXPECT_EQ(callsSoFar()["cuMemAllocHost"], 2U);
  EXPECT_FALSE(Each.Calls.contains("cuMemAlloc") || Each.Calls.contains("cuMemAllocHost"));
  EXPECT_GT(Each.Allocations, 0) << "the count itself is broken";
}

TEST(LaunchCost, AResidentClassNeedsNoCopy) {
  Fields F;
  const kcc::resident Keep(F);
  const Cost Each = warmCostOf([&] { addFields(F); });
  EXPECT_EQ(Each.Allocations, 0);
  EXPECT_EQ(Each.Calls,
            (Calls{{"cuCtxGetId", 1}, {"cuLaunchKernel", 1}, {"cuStreamSynchronize", 1}}));
}

[[kernel]] void bumpRows(std::vector<std::vector<int>> &Rows) {
  for (const auto I : kcc::grid(Rows.size()))
    ++Rows[I][0];
}

TEST(LaunchCost, ManySmallContainersTakeFewCopies) {
  std::vector Rows(5000, std::vector(3, 0));
  std::size_t Copies = 0;
  for (const auto &[Name, Count] : warmCostOf([&] { bumpRows(Rows); }).Calls)
    Copies += Name.starts_with("cuMemcpy") ? Count : 0;
  EXPECT_EQ(Rows.back()[0], 2);
  EXPECT_LE(Copies, 4U);
}

[[kernel]] void meetAndCheck(std::span<int> Y) {
  kcc::sync_grid();
  for (const auto I : kcc::grid(Y.size()))
    if (Y[I] == 12345)
      std::abort();
}

TEST(LaunchCost, AKernelThatCanFailFetchesItsLogOnlyIfItHas) {
  kcc::buffer<int> Y(std::vector<int>(8));
  EXPECT_EQ(
      warmCostOf([&] { meet(Y); }).Calls,
      (Calls{{"cuCtxGetId", 1}, {"cuLaunchCooperativeKernel", 1}, {"cuStreamSynchronize", 1}}));
  const Cost Each = warmCostOf([&] { meetAndCheck(Y); });
  EXPECT_EQ(Each.Allocations, 0);
  EXPECT_EQ(Each.Locks, 0);
  EXPECT_EQ(Each.Calls, warmCostOf([&] { meet(Y); }).Calls);
  kcc::buffer<int> Bad(std::vector(8, 12345));
  EXPECT_THROW(meetAndCheck(Bad), kcc::error);
  EXPECT_EQ(warmCostOf([&] { meetAndCheck(Y); }).Calls, Each.Calls);
}

[[kernel]] long total(std::span<const int> X) {
  long Sum = 0;
  for (const int Value : X)
    Sum += Value;
  return Sum;
}

TEST(LaunchCost, AReductionIsOneLaunchAndOneCopy) {
  kcc::buffer<int> X(std::vector(1000, 1));
  Calls Made = warmCostOf([&] { EXPECT_EQ(total(X), 1000); }).Calls;
  std::erase_if(Made, [](const auto &Call) {
    return !Call.first.starts_with("cuLaunch") && !Call.first.starts_with("cuMem");
  });
  EXPECT_EQ(Made, (Calls{{"cuLaunchCooperativeKernel", 1}, {"cuMemcpyDtoH", 1}}));
}

TEST(LaunchCost, ABusyStreamTakesOnlyItsOwnLock) {
  kcc::buffer<int> X(8), Y(8);
  kcc::stream Work;
  const Cost Each = warmCostOf([&] { kcc::launch(Work, add, X, nullptr, Y); });
  EXPECT_EQ(Each.Allocations, 0);
  EXPECT_EQ(Each.Locks, 1);
  EXPECT_EQ(Each.Calls, (Calls{{"cuCtxGetId", 1}, {"cuLaunchKernel", 1}}));
}

/// How many times the instructions of one call's threads are those of another's.
double instructionRatio(const auto &One, const auto &Other) {
  const auto SoFar = simulator<std::size_t()>("gpusimThreadInstructions");
  const std::size_t Start = SoFar();
  One();
  const std::size_t Between = SoFar();
  Other();
  return static_cast<double>(Between - Start) / static_cast<double>(SoFar() - Between);
}

TEST(LaunchCost, OnlyLargeAndUnevenWorkGetsMoreThreadsThanFit) {
  kcc::buffer<int> Small(8), Large(1 << 20);
  EXPECT_NEAR(instructionRatio([&] { triangles(1, Large); }, [&] { triangles(1, Small); }), 16,
              0.5);
  EXPECT_EQ(
      instructionRatio([&] { totalOfTriangles(1, Large); }, [&] { totalOfTriangles(1, Small); }),
      1);
}

[[kernel]] void middle(int First, int End, std::span<int> Y) {
  for (const int I : kcc::grid(First, End))
    Y[I] = I;
}

TEST(LaunchCost, APlainCallStartsOnlyTheBlocksThatHaveWork) {
  kcc::buffer<int> X(2100), Y(2100);
  const auto ExpectBlocks = [](unsigned Blocks, const auto &Call) {
    EXPECT_EQ(instructionRatio(Call, [&] { kcc::launch({.grid = Blocks, .block = 256}, Call); }), 1)
        << Blocks;
  };
  ExpectBlocks(3, [&] { add(X, nullptr, Y); }); // Each thread takes four.
  ExpectBlocks(9, [&] { add(Y, nullptr, Y); });
  ExpectBlocks(2, [&] { fill({Y, {10, 30}}); });
  ExpectBlocks(1, [&] { middle(1000, 1256, Y); });
  ExpectBlocks(2, [&] { middle(1000, 1257, Y); });
  Fields F;
  const kcc::resident Keep(F);
  ExpectBlocks(1, [&] { addFields(F); });
}

} // namespace

void *operator new(std::size_t Bytes) {
  count(&Cost::Allocations);
  if (void *Memory = std::malloc(Bytes))
    return Memory;
  throw std::bad_alloc();
}
void operator delete(void *Memory) noexcept { std::free(Memory); }
void operator delete(void *Memory, std::size_t /*Bytes*/) noexcept { std::free(Memory); }

extern "C" int pthread_mutex_lock(pthread_mutex_t *Mutex) noexcept {
  count(&Cost::Locks);
  return reinterpret_cast<int (*)(pthread_mutex_t *)>(dlsym(RTLD_NEXT, __func__))(Mutex);
}
