#include "tests/runtime/support.hpp"

#include <climits>
#include <cmath>
#include <sstream>

namespace {

using format::item_kind;
using format::record_kind;

std::string item(const char *text) { return text_item(text); }
std::string item(double value) { return bytes_of(item_kind::real) + bytes_of(value); }
std::string item(void *value) { return bytes_of(item_kind::address) + bytes_of(value); }
std::string item(std::signed_integral auto value) {
  return bytes_of(item_kind::signed_integer) + bytes_of<std::int64_t>(value);
}
std::string item(std::unsigned_integral auto value) {
  return bytes_of(item_kind::unsigned_integer) + bytes_of<std::uint64_t>(value);
}

std::string line(auto... values) { return record(record_kind::line, (item(values) + ...)); }
std::string printf_record(auto... values) {
  return record(record_kind::printf, (item(values) + ...));
}

std::string output_of(const std::string &records) {
  testing::internal::CaptureStdout();
  emit(records, {});
  return testing::internal::GetCapturedStdout();
}

void expect_like_cout(auto... values) {
  std::ostringstream expected;
  ((expected << values), ...);
  EXPECT_EQ(output_of(line(values...)), expected.str() + "\n");
}

void expect_like_printf(const char *pattern, auto... values) {
  char expected[512];
  std::snprintf(expected, sizeof expected, pattern, values...);
  EXPECT_EQ(output_of(printf_record(pattern, values...)), expected);
}

TEST(Print, LinesLookLikeCout) {
  int object = 0;
  expect_like_cout("50%s ", INT64_MIN, " ", UINT64_MAX);
  expect_like_cout(1.5e-9, 0.1, 100000.0, 1234567.0, -0.0, HUGE_VAL, std::nan(""));
  expect_like_cout(static_cast<void *>(&object), static_cast<void *>(nullptr));
  EXPECT_EQ(output_of(line("a") + line("") + line(2)), "a\n\n2\n");
}

TEST(Print, PrintfIsTheHostsPrintf) {
  int object = 0;
  expect_like_printf("%d %5i %-5u| %x %#o %c %%", -1, 2, 3U, -1, 8, 'k');
  expect_like_printf("%hhd %hu %ld %llx %zu", 200, 70'000, LONG_MIN, -1LL, SIZE_MAX);
  expect_like_printf("%f %+.2e %G %a %08.3lf %.f %f", 0.1, 1e10, 1e-10, 1.0, -2.5, 2.5, 1e300);
  expect_like_printf("%s %6.2s %p", "text", "abc", static_cast<void *>(&object));
  expect_like_printf("%*d|%*d|%.*f|%.*f|%0*d", 4, 1, -4, 2, 1, 0.25, -1, 0.25, 0, 7);
}

TEST(Print, WrongFormatsAreHarmless) {
  EXPECT_EQ(output_of(printf_record("%s %d %n%d %", 5, 0.5, 1)), "5 0.5 %d %");
}

TEST(Print, ATornRecordEndsTheOutput) {
  const std::string second = line("second", 2);
  for (std::size_t kept = 0; kept < second.size(); ++kept)
    EXPECT_EQ(output_of(line("first") + second.substr(0, kept)), "first\n");
}

TEST(Print, DroppedLinesAreCounted) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(output_of(line(std::string(9 << 20, 'x').c_str())), "");
  EXPECT_EQ(output_of(line("next")), "next\n");
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "kcc: the print buffer was full; dropped 1 line\n");
}

TEST(Print, StreamsKeepOutputAndFailuresUntilAWait) {
  const kcc::buffer<char> records(line("late"));
  const kcc::buffer<format::failure_record> failure(failure_saying("early"));
  test_kernel &silent = make_emit(format::can_fail);
  kcc::stream work;
  testing::internal::CaptureStdout();
  kcc::launch(work, [&] {
    silent(std::span<const char>(), std::span<const format::failure_record>(failure));
  });
  kcc::launch(work, emit, records, {});
  kcc::launch(work, emit, records, {});
  EXPECT_ERROR("early", work.synchronize());
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "late\nlate\n");
}

TEST(Failure, SaysWhereAndLeavesTheDeviceUsable) {
  testing::internal::CaptureStdout();
  EXPECT_EQ(error_of([] { emit(line("before"), failure_saying("odd input")); }),
            "kernel 'emit' failed at model.cpp:18: odd input [block (1, 2, 3), thread (4, 5, 6)]");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "before\n");
  EXPECT_NO_THROW(emit({}, {}));
  expect_working_device();
}

TEST(Failure, NeedsNoFileAndNoZeroByte) {
  const std::string full(sizeof(format::failure_record::message), 'x');
  auto failure = failure_saying(full);
  failure[0].file[0] = '\0';
  EXPECT_ERROR("'emit' failed: " + full + " [block", emit({}, failure));
}

} // namespace
