// One job, done by kcc and by its baselines, in turns.
#pragma once

#include "check.hpp"
#include "opencl.hpp"

namespace bench {

struct rules {
  int rounds;
  double seconds_per_turn;
  bool with_opencl;
};

struct timing {
  std::string side;    ///< "kcc", "OpenMP", ...
  std::string variant; ///< Tells apart several entries of one side.
  double seconds;      ///< The median.
};

struct result {
  std::string size;
  double work = 0; ///< What the time should be proportional to.
  std::vector<timing> timings;

  /// The fastest variant of a side, or null.
  [[nodiscard]] const timing *best(std::string_view side) const;
};

class contest {
public:
  contest(rules chosen, double scale) : rules_(chosen), scale_(scale) {}

  /// The extent that gives this contest's multiple of the usual work, where work grows as
  /// extent^power.
  [[nodiscard]] std::size_t scaled(std::size_t usual, int power, std::size_t multiple_of) const;

  void add(std::string side, std::string variant, std::function<void()> run);
  void add_kcc(std::function<void()> run) { add("kcc", "", std::move(run)); }
  void add_openmp(std::string variant, std::function<void()> run) {
    add("OpenMP", std::move(variant), std::move(run));
  }
  /// Does nothing if the rules leave OpenCL out.
  void add_opencl(const opencl::launch &launch);

  /// Checks and times the entries, then forgets them. Throws if one gives wrong results.
  result run(std::string size, double work, const check &is_right);

private:
  struct entry {
    std::string side, variant;
    std::function<void()> run;
    std::vector<double> samples = {};
    double seconds_used = 0;
  };

  void take_turn(entry &next) const;

  const rules rules_;
  const double scale_;
  std::vector<entry> entries_;
};

/// "8.4 M floats"
std::string counted(std::size_t count, std::string_view things);
/// "512 x 512"
std::string squared(std::size_t side);

} // namespace bench
