#include "tests/runtime/support.hpp"

#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>

testing::AssertionResult contains(const std::string &text, const std::string &part) {
  if (text.find(part) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no \"" << part << "\" in \"" << text << '"';
}

std::string error_of(const std::function<void()> &action) {
  try {
    action();
  } catch (const kcc::error &problem) {
    return problem.what();
  }
  return "no error";
}

void expect_working_device() {
  ints values(1000, 40);
  add(2, values, values);
  EXPECT_EQ(values, ints(1000, 42));
}

std::vector<format::failure_record> failure_saying(const std::string &message) {
  format::failure_record failure{1, 18, {0}, {1, 2, 3}, {4, 5, 6}, "model.cpp", {}};
  message.copy(failure.message, sizeof failure.message);
  return {failure};
}

std::string text_item(const std::string &text) {
  return bytes_of(format::item_kind::text) + bytes_of<std::uint32_t>(text.size()) + text;
}

std::string record(format::record_kind kind, const std::string &items) {
  return bytes_of<std::uint32_t>(items.size() + 1) + bytes_of(kind) + items;
}

primary_context::primary_context(int device) {
  EXPECT_EQ(call_driver("cuInit", 0U), 0);
  EXPECT_EQ(call_driver("cuDevicePrimaryCtxRetain", &handle, device), 0);
  EXPECT_EQ(call_driver("cuCtxSetCurrent", handle), 0);
}

primary_context::~primary_context() {
  call_driver("cuCtxSetCurrent", static_cast<void *>(nullptr));
}

namespace {

void set_variable(const std::string &name, const char *value) {
  if (value && *value)
    setenv(name.c_str(), value, 1);
  else
    unsetenv(name.c_str());
}

/// GoogleTest prints nothing in a death test's process.
bool report_failures() {
  const testing::TestResult &result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i)
    std::cerr << result.GetTestPartResult(i);
  return result.Failed();
}

[[noreturn]] void run_and_exit(const std::function<void()> &body) {
  body();
  std::exit(report_failures() ? 1 : 0);
}

} // namespace

int exit_status_of(const std::function<int()> &body) {
  const pid_t child = fork();
  if (child == 0) {
    const int result = body();
    _exit(report_failures() ? 1 : result);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

void in_new_process(const variables &settings, const std::function<void()> &body,
                    const std::string &stderr_pattern) {
  variables wanted = settings, before;
  for (const char *name : {"KCC_DEVICE", "KCC_THREADS", "KCC_TRACE", "KCC_CPU_ARCH"})
    wanted.try_emplace(name);
  for (const auto &[name, value] : wanted) {
    const char *old = std::getenv(name.c_str());
    before[name] = old ? old : "";
    set_variable(name, value.c_str());
  }
  GTEST_FLAG_SET(death_test_style, "threadsafe"); // Runs the program anew instead of only forking.
  EXPECT_EXIT(run_and_exit(body), testing::ExitedWithCode(0), stderr_pattern)
      << testing::PrintToString(settings);
  for (const auto &[name, value] : before)
    set_variable(name, value.c_str());
}
