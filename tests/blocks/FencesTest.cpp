// x86 orders memory so strongly that a missing fence shows only in the PTX.
#include "tests/support/Workspace.h"

#include <gtest/gtest.h>

#include <map>
#include <regex>
#include <sstream>

using namespace kcc::test;

namespace {

constexpr const char *Source = R"(
#include <kcc/kcc.hpp>
#include <atomic>
using enum std::memory_order;
#define KERNEL(name, body) \
  [[kernel]] void name(std::span<int> s) { std::atomic_ref a(s[0]); body; }
KERNEL(addRelaxed, s[1] = kcc::atomic_add(s[0], 1))
KERNEL(addAcquire, s[1] = a.fetch_add(1, acquire))
KERNEL(addRelease, s[1] = a.fetch_add(1, release))
KERNEL(addBoth, s[1] = a.fetch_add(1, acq_rel))
KERNEL(addSequential, s[1] = a.fetch_add(1))
KERNEL(casSequential, int seen = 0; s[1] = a.compare_exchange_strong(seen, 1))
KERNEL(loadAcquire, s[1] = a.load(acquire))
KERNEL(storeRelease, a.store(1, release))
KERNEL(loadSequential, s[1] = a.load())
KERNEL(storeSequential, a.store(1))
KERNEL(fenceSequential, std::atomic_thread_fence(seq_cst))
KERNEL(fenceRelease, std::atomic_thread_fence(release))
)";

/// For each kernel, its fences and atomic accesses in order.
std::map<std::string, std::string> orderingIn(const std::string &Ptx) {
  const std::regex Entry(R"(\.entry kcc_([a-zA-Z]+))"),
      Ordering(R"(^\s*(fence\.\w+|atom|(ld|st)\.(acquire|release|relaxed)))");
  std::map<std::string, std::string> Found;
  std::istringstream Lines(Ptx);
  std::smatch Match;
  for (std::string Line, Kernel; std::getline(Lines, Line);)
    if (std::regex_search(Line, Match, Entry))
      Kernel = Match[1];
    else if (std::regex_search(Line, Match, Ordering))
      Found[Kernel] += (Found[Kernel].empty() ? "" : " ") + Match[1].str();
  return Found;
}

TEST(Fences, EachMemoryOrderReachesThePtx) {
  const Workspace Folder;
  Folder.write("orders.cpp", Source);
  const CommandResult Result = Folder.run(shellQuote(KCC_DRIVER) + " --emit=ptx orders.cpp");
  ASSERT_TRUE(Result.succeeded()) << Result;
  const std::map<std::string, std::string> Expected{
      {"addRelaxed", "atom"},
      {"addAcquire", "atom fence.acq_rel"},
      {"addRelease", "fence.acq_rel atom"},
      {"addBoth", "fence.acq_rel atom fence.acq_rel"},
      {"addSequential", "fence.sc atom fence.acq_rel"},
      {"casSequential", "fence.sc atom fence.acq_rel"},
      {"loadAcquire", "ld.acquire"},
      {"storeRelease", "st.release"},
      {"loadSequential", "fence.sc ld.acquire"},
      {"storeSequential", "fence.sc st.release"},
      {"fenceSequential", "fence.sc"},
      {"fenceRelease", "fence.acq_rel"}};
  EXPECT_EQ(orderingIn(Result.Out), Expected);
}

} // namespace
