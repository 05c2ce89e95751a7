#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace gpusim {

enum Result : int {
#define GPUSIM_RESULT(name, value, description) name = (value),
#include "tests/gpusim/results.def"
};

struct ResultInfo {
  Result code;
  const char *name;
  const char *description;
};

inline constexpr ResultInfo known_results[] = {
#define GPUSIM_RESULT(name, value, description) {name, #name, description},
#include "tests/gpusim/results.def"
};

/// Unwinds to the API entry point, which returns the code.
struct Error {
  Result code;
  std::string message;
};

[[noreturn]] inline void fail(Result code, std::string message = {}) {
  throw Error{code, std::move(message)};
}

inline void require(bool condition, Result code = CUDA_ERROR_INVALID_VALUE) {
  if (!condition)
    fail(code);
}

[[noreturn]] inline void reject_ptx(std::string_view what, std::string_view name) {
  fail(CUDA_ERROR_INVALID_PTX, std::string(what) + " '" + std::string(name) + "'");
}

/// Stores a result through a pointer that the caller of the API supplied.
template <class T, class U> void give(T *out, U value) {
  require(out != nullptr);
  *out = static_cast<T>(value);
}

inline Result describe(Result code, const char *ResultInfo::*field, const char **out) {
  if (!out)
    return CUDA_ERROR_INVALID_VALUE;
  *out = nullptr;
  for (const ResultInfo &info : known_results)
    if (info.code == code)
      *out = info.*field;
  return *out ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace gpusim
