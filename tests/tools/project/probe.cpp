#include <probe.hpp>

// For the linter, which runs without the target's definitions.
#ifndef TEXT
#define TEXT ""
#endif

extern "C" [[kernel]] void PROBE(std::span<Facts> Out) {
  Out[0] = {Edition, sizeof TEXT, __cplusplus > 202002L, false, false};
#if defined(NDEBUG) && defined(__OPTIMIZE__)
  Out[0].IsRelease = true;
#endif
#if defined(__PIC__) && !defined(__PIE__)
  Out[0].IsForLibrary = true;
#endif
}
