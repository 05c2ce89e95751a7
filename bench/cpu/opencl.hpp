// As much of OpenCL as the comparison needs, on the first CPU device.
#pragma once

#include "data.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace bench::opencl {

/// A scalar, or an array that the kernel uses in place.
struct argument {
  template <class T>
  argument(const array<T> &values)
      : data(values.data()), bytes(values.size() * sizeof(T)), is_array(true) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  argument(const T &value) : data(&value), bytes(sizeof value), is_array(false) {}

  const void *data;
  std::size_t bytes;
  bool is_array;
};

struct launch {
  std::string kernel; ///< Also names its file in the folder opencl.
  std::vector<argument> arguments;
  std::vector<std::size_t> threads;
  std::vector<std::size_t> block = {}; ///< Empty leaves it to OpenCL.
  std::map<std::string, double> macros = {};
};

/// The platform's version, or nothing if there is no CPU device.
std::optional<std::string> version();

/// Builds the kernel, and gives a function that runs it and waits. Throws on any failure.
std::function<void()> prepare(const launch &wanted);

} // namespace bench::opencl
