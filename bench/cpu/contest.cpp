#include "contest.hpp"

#include <omp.h>

#include <chrono>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <utility>

namespace bench {
namespace {

/// Shorter runs are timed in batches, so that reading the clock does not count.
constexpr double shortest_sample = 50e-6;
/// An entry that has used this much time sits out the rounds after the first few.
constexpr double seconds_per_entry = 1;
constexpr int compulsory_rounds = 3;

double seconds_for(int repeats, const std::function<void()> &run) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i)
    run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Idle workers spin for a while, on the cores that the next side is about to use.
void let_workers_sleep() {
  omp_pause_resource_all(omp_pause_soft);
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

} // namespace

const timing *result::best(std::string_view side) const {
  const timing *fastest = nullptr;
  for (const timing &each : timings)
    if (each.side == side && (!fastest || each.seconds < fastest->seconds))
      fastest = &each;
  return fastest;
}

std::size_t contest::scaled(std::size_t usual, int power, std::size_t multiple_of) const {
  const double exact = usual * std::pow(scale_, 1.0 / power);
  return std::max(1L, std::lround(exact / multiple_of)) * multiple_of;
}

void contest::add(std::string side, std::string variant, std::function<void()> run) {
  entries_.push_back({std::move(side), std::move(variant), std::move(run)});
}

void contest::add_opencl(const opencl::launch &launch) {
  if (rules_.with_opencl)
    add("OpenCL", "", opencl::prepare(launch));
}

void contest::take_turn(entry &next) const {
  let_workers_sleep();
  // The first run wakes the workers and fills the caches. That is nothing to a long one.
  double used = seconds_for(1, next.run);
  if (used >= rules_.seconds_per_turn)
    next.samples.push_back(used);
  for (int repeats = 1; used < rules_.seconds_per_turn || next.samples.empty();) {
    const double seconds = seconds_for(repeats, next.run);
    used += seconds;
    if (seconds < shortest_sample)
      repeats *= 2;
    else
      next.samples.push_back(seconds / repeats);
  }
  next.seconds_used += used;
}

result contest::run(std::string size, double work, const check &is_right) {
  std::vector<entry> entries = std::exchange(entries_, {});
  for (const entry &each : entries) {
    const auto run_undisturbed = [&] {
      let_workers_sleep();
      each.run();
    };
    if (!is_right(run_undisturbed))
      throw std::runtime_error("wrong results from " + each.side + " " + each.variant);
  }

  for (int round = 0; round < rules_.rounds; ++round)
    for (entry &next : entries)
      if (round < compulsory_rounds || next.seconds_used < seconds_per_entry)
        take_turn(next);

  result outcome{std::move(size), work, {}};
  for (const entry &each : entries)
    outcome.timings.push_back({each.side, each.variant, median(each.samples)});
  return outcome;
}

std::string counted(std::size_t count, std::string_view things) {
  std::ostringstream text;
  if (count < 100'000)
    text << count;
  else
    text << std::round(count / 1e5) / 10 << " M";
  text << ' ' << things;
  return text.str();
}

std::string squared(std::size_t side) {
  return std::to_string(side) + " x " + std::to_string(side);
}

} // namespace bench
