// Checks and data that the runtime's tests share.
#pragma once

#include "tests/runtime/kernels.hpp"

#include <kcc/buffer.hpp>
#include <kcc/device.hpp>
#include <kcc/launch.hpp>

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>

using ints = std::vector<int>;

testing::AssertionResult contains(const std::string &text, const std::string &part);

/// The message of the kcc::error that `action` throws, or "no error".
std::string error_of(const std::function<void()> &action);

#define EXPECT_ERROR(part, ...) EXPECT_TRUE(contains(error_of([&] { __VA_ARGS__; }), part))

/// Checks a launch with host memory on the current device.
void expect_working_device();

/// For `emit`: a failure at model.cpp:18, in block (1, 2, 3) and thread (4, 5, 6).
std::vector<format::failure_record> failure_saying(const std::string &message);

std::string text_item(const std::string &text);
std::string record(format::record_kind kind, const std::string &items);

template <class T> std::string bytes_of(T value) {
  return {reinterpret_cast<const char *>(&value), sizeof value};
}

/// Calls a function of the driver, or of the simulator, that kcc has loaded.
template <class Result = int, class... Arguments>
Result call_driver(const char *symbol, Arguments... arguments) {
  static void *const library = dlopen("libcuda.so.1", RTLD_NOW);
  void *address = dlsym(library, symbol);
  if (!address)
    throw std::logic_error(std::string("the driver has no ") + symbol);
  return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
}

/// Makes a GPU's primary context current, as the CUDA runtime would.
class primary_context {
public:
  explicit primary_context(int device = 0);
  ~primary_context();

  void *handle = nullptr;
};

/// Runs `body` in a forked child, and gives its result, or 1 after a failed check or a crash.
int exit_status_of(const std::function<int()> &body);

using variables = std::map<std::string, std::string>;

/// Runs `body` in a new process that has not used kcc, with these variables and no other KCC_ ones.
/// The process must exit normally, and its stderr must match the pattern.
void in_new_process(const variables &settings, const std::function<void()> &body,
                    const std::string &stderr_pattern = "^$");
