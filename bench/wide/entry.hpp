// How a file in kernels/ enters the contest on the CPU.
#pragma once

#include "workspace.hpp"

namespace bench::wide {

using ispc_entry = void (*)();

struct job {
  action run;
  std::function<void(ispc_entry)> run_ispc;
};

/// Shares the indices below `count` among the cores. ISPC's `kernel` takes the first and the end of
/// its part, and then these arguments, with pointers in place of spans. It is static, since only
/// one of the builds has OpenMP.
template <class... Arguments> static auto in_parts(int count, Arguments... arguments) {
  return [=](ispc_entry entry) {
    constexpr long parts = 16;
    const auto typed = reinterpret_cast<void (*)(int, int, decltype(plain(arguments))...)>(entry);
#ifdef KCC_SERIAL
#pragma omp parallel for schedule(dynamic)
#endif
    for (long part = 0; part < parts; ++part)
      typed(static_cast<int>(count * part / parts), static_cast<int>(count * (part + 1) / parts),
            plain(arguments)...);
  };
}

#ifndef WIDE_ISPC
#define WIDE_ISPC(X)
#endif
#define WIDE_DECLARE(entry) extern "C" void entry();
WIDE_ISPC(WIDE_DECLARE)

/// Enters this build of the file in the contest of that name.
static bool enter(const std::string &name, job (*prepare)(workspace &)) {
#if defined(KCC_SERIAL)
  const char *side = "OpenMP";
#elif defined(WIDE_SCALAR)
  const char *side = "scalar";
#else
  const char *side = "kcc";
#endif
  entrants().push_back({name, side, "", [=](workspace &memory) { return prepare(memory).run; }});
#define WIDE_ENTER(entry)                                                                          \
  entrants().push_back({name, "ISPC", #entry, [=](workspace &memory) -> action {                   \
                          return [run = prepare(memory).run_ispc] { run(entry); };                 \
                        }});
  WIDE_ISPC(WIDE_ENTER)
  return true;
}

} // namespace bench::wide

using bench::wide::enter, bench::wide::in_parts, bench::wide::job, bench::wide::workspace;
