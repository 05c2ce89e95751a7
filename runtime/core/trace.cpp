#include "runtime/core/trace.hpp"

#include "runtime/core/leaf_mutex.hpp"
#include "runtime/core/text.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace kcc::detail {
namespace {

constexpr std::string_view json_end = "\n]\n";

struct sink {
  bool enabled = false;
  std::FILE *json = nullptr; ///< Null for text.
  pid_t process = getpid();
  bool has_events = false;
};

std::string microseconds(std::chrono::nanoseconds time) {
  return concat(time.count() / 1000, ".", std::to_string(1000 + time.count() % 1000).substr(1));
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\')
      quoted += '\\';
    quoted += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return quoted + '"';
}

/// The file is complete after every event, since there is no moment when tracing surely ends.
void append_json(std::FILE *file, const std::string &text) {
  std::fputs(concat(text, json_end).c_str(), file);
  std::fflush(file);
  std::fseek(file, -static_cast<long>(json_end.size()), SEEK_CUR);
}

sink open_sink() {
  std::string value(environment("KCC_TRACE"));
  if (value.empty() || value == "0" || value == "1")
    return {.enabled = value == "1"};
  if (!value.ends_with(".json"))
    fail("KCC_TRACE is '", value, "'; use 1, or a path that ends in .json");
  if (const std::size_t mark = value.find("%p"); mark != std::string::npos)
    value.replace(mark, 2, std::to_string(getpid()));
  std::FILE *file = std::fopen(value.c_str(), "we");
  if (!file)
    fail("KCC_TRACE: cannot write '", value, "': ", std::strerror(errno));
  append_json(file, "[");
  return {.enabled = true, .json = file};
}

sink &the_sink() {
  static sink opened = open_sink();
  return opened;
}

} // namespace

bool is_tracing() { return the_sink().enabled; }

void trace(const trace_event &event) {
  const std::string duration = microseconds(std::chrono::steady_clock::now() - event.start);
  sink &out = the_sink();
  if (!out.json) {
    const std::string line = concat("kcc: ", event.device, ": ", event.category, " ", event.name,
                                    ": ", event.details, ", ", duration, " us\n");
    std::fputs(line.c_str(), stderr);
    return;
  }
  if (out.process != getpid()) // A forked child would write over its parent's events.
    return;
  const std::string record = concat(
      R"({"ph":"X","cat":)", json_string(event.category), R"(,"name":)", json_string(event.name),
      R"(,"pid":)", out.process, R"(,"tid":)", gettid(), R"(,"ts":)",
      microseconds(event.start.time_since_epoch()), R"(,"dur":)", duration, R"(,"args":{"device":)",
      json_string(event.device), R"(,"details":)", json_string(event.details), "}}");
  const std::lock_guard lock(leaf_mutex<sink>());
  append_json(out.json, concat(out.has_events ? ",\n" : "\n", record));
  out.has_events = true;
}

} // namespace kcc::detail
