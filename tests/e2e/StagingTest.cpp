// A GPU copies only what the access analysis says that a kernel needs.
#include "tests/e2e/Expectations.h"

#include <algorithm>
#include <numeric>

namespace {

constexpr size_t Count = 1000, Bytes = Count * sizeof(int);

class Staging : public testing::Test {
protected:
  /// The CPU works on host memory in place.
  template <class Call> void expectCopies(size_t ToDevice, size_t ToHost, Call Launch) {
    const auto Before = kcc::stats();
    Launch();
    const bool Copies = kcc::current_device().is_gpu();
    EXPECT_EQ(kcc::stats().bytes_to_device - Before.bytes_to_device, Copies ? ToDevice : 0);
    EXPECT_EQ(kcc::stats().bytes_to_host - Before.bytes_to_host, Copies ? ToHost : 0);
  }

  std::vector<int> In = std::vector<int>(Count, 3), Out = std::vector<int>(Count, -1);
};

[[kernel]] void doubled(std::span<int> From, std::span<int> To) {
  for (auto I : kcc::grid(To.size()))
    To[I] = 2 * From[I];
}

TEST_F(Staging, SkipsTheUploadOfWhatIsOverwrittenAndTheReturnOfWhatIsRead) {
  expectCopies(Bytes, Bytes, [&] { doubled(In, Out); });
  EXPECT_EQ(Out, std::vector<int>(Count, 6));
  doubled(In, In); // Overwritten through one parameter, but read through the other.
  EXPECT_EQ(In, Out);
}

[[kernel]] void fillWithSize(std::span<int> Measured, kcc::view<int, 2> To) {
  const size_t Rows = To.extent(0);
  for (auto [I, J] : kcc::grid2(Rows, To.extent(1)))
    To(I, J) = static_cast<int>(Measured.end() - Measured.begin());
}

TEST_F(Staging, CopiesNothingForAnInquiry) {
  expectCopies(0, Bytes, [&] { fillWithSize(In, {Out, {10, 100}}); });
  EXPECT_EQ(Out, std::vector<int>(Count, Count));
}

[[kernel]] void skipsByBranch(std::span<int> To) {
  for (auto I : kcc::grid(To.size()))
    if (I != 0)
      To[I] = 1;
}
[[kernel]] void skipsByContinue(std::span<int> To) {
  for (auto I : kcc::grid(To.size())) {
    if (I == 0)
      continue;
    To[I] = 1;
  }
}
[[kernel]] void skipsByShrinking(std::span<int> To) {
  To = To.subspan(1);
  for (auto I : kcc::grid(To.size()))
    To[I] = 1;
}
[[kernel]] void skipsByStart(std::span<int> To) {
  for (auto I : kcc::grid(1, To.size()))
    To[I] = 1;
}
[[kernel]] void skipsByIndex(std::span<int> To) {
  for (auto I : kcc::grid(To.size())) {
    I += I == 0;
    To[I] = 1;
  }
}

TEST_F(Staging, KeepsTheElementsThatAKernelSkips) {
  for (auto *Kernel :
       {skipsByBranch, skipsByContinue, skipsByShrinking, skipsByStart, skipsByIndex}) {
    std::ranges::fill(Out, -1);
    Kernel(Out);
    EXPECT_EQ(Out[0], -1);
    EXPECT_EQ(std::accumulate(Out.begin(), Out.end(), 0), int{Count} - 2);
  }
}

[[gnu::noinline]] void copyOne(const std::span<int> &From, std::span<int> To, size_t I) {
  To[I] += From[I];
}
[[kernel]] void throughHelper(std::span<int> From, std::span<int> To) {
  for (auto I : kcc::grid(To.size()))
    [&] { copyOne(From, To, I); }();
}

TEST_F(Staging, SeesThroughHelpersAndLambdas) {
  expectCopies(2 * Bytes, Bytes, [&] { throughHelper(In, Out); });
  EXPECT_EQ(Out, std::vector<int>(Count, 2));
}

[[kernel]] void throughInteger(std::span<int> To, std::uintptr_t Zero) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the analysis must lose track of it.
  *reinterpret_cast<int *>(reinterpret_cast<std::uintptr_t>(To.data()) ^ Zero) = 5;
}
struct Cached {
  mutable int Hits;
};
[[kernel]] void throughConst(std::span<const int> Cast, std::span<const Cached> Mutable) {
  const_cast<int &>(Cast[1]) = 6;
  ++Mutable[0].Hits;
}

TEST_F(Staging, MissesNoHiddenWrite) {
  std::vector<Cached> Cache(1);
  throughInteger(Out, 0);
  throughConst(Out, Cache);
  EXPECT_EQ(std::vector(Out.begin(), Out.begin() + 3), (std::vector{5, 6, -1}));
  EXPECT_EQ(Cache[0].Hits, 1);
}

} // namespace
