// What a file in kernels/ needs. It has the ISPC version under `#ifdef ISPC`, and otherwise C++
// that serves both kcc and OpenMP. Where kcc's version is a thread kernel, OpenMP's is under
// KCC_SERIAL.
#pragma once

#include <kcc/kcc.hpp>

#ifdef WIDE_ON_GPU
#include "../gpu/everyday.hpp"
#else
#include "entry.hpp"
#endif

#include <algorithm>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and clauses.
#ifdef KCC_SERIAL
#define WIDE_PRAGMA(text) _Pragma(#text)
#define WIDE_LOOP(i, n) for (auto i = decltype(+(n))(0); i < (n); ++i)
#define EACH(i, n) WIDE_PRAGMA(omp parallel for default(firstprivate)) WIDE_LOOP(i, n)
#define EACH2(i, j, n0, n1) EACH(i, n0) WIDE_LOOP(j, n1)
#define EACH3(i, j, k, n0, n1, n2) EACH2(i, j, n0, n1) WIDE_LOOP(k, n2)
#define EACH_SUMMING(i, n, ...)                                                                    \
  WIDE_PRAGMA(omp parallel for default(firstprivate) reduction(+ : __VA_ARGS__)) WIDE_LOOP(i, n)
#else
#define EACH(i, n) for (const auto i : kcc::grid(n))
#define EACH2(i, j, n0, n1) for (const auto [i, j] : kcc::grid2(n0, n1))
#define EACH3(i, j, k, n0, n1, n2) for (const auto [i, j, k] : kcc::grid3(n0, n1, n2))
#define EACH_SUMMING(i, n, ...) EACH(i, n)
#endif
// NOLINTEND(bugprone-macro-parentheses)
