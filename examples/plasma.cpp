// Two electron beams pass through each other and break up into vortices: the two-stream
// instability, by the particle-in-cell method. The program compares its growth rate with theory.
//
//   kcc run plasma.cpp [-- PARTICLES]
//
// Times are in inverse plasma frequencies, and speeds in that of a beam. Space is periodic, and a
// fixed background of ions cancels the electrons' mean charge.

#include <kcc/kcc.hpp>

#include <complex>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <numbers>
#include <random>
#include <string>
#include <utility>

constexpr int cells = 64, steps = 220;
constexpr double time_step = 0.1, beam_speed = 1;
// At this wavelength two cold beams are least stable, and a ripple grows at this rate.
constexpr double wave_number = std::numbers::sqrt3 / std::numbers::sqrt2 / 2 / beam_speed;
constexpr double predicted_rate = std::numbers::sqrt2 / 4;
constexpr double length = 2 * std::numbers::pi / wave_number, cell_width = length / cells;

struct electron {
  double x, v;
};

/// A particle is shared between the two nearest grid points.
struct weights {
  int left, right;
  double to_right;

  explicit weights(double x) {
    const double place = x / cell_width;
    to_right = place - std::floor(place);
    left = static_cast<int>(place) % cells;
    right = (left + 1) % cells;
  }

  double sample(std::span<const double> grid) const {
    return std::lerp(grid[left], grid[right], to_right);
  }
};

double wrap(double x) { return x - length * std::floor(x / length); }

/// Even particles go right and odd ones left, evenly spaced but for a tiny ripple.
[[kernel]] void seed_beams(std::span<electron> electrons) {
  for (auto i : kcc::grid(electrons.size())) {
    std::minstd_rand random(i * 2654435761 + 1); // Its own generator, whichever thread runs it.
    std::normal_distribution<double> warmth(0, 1e-6);
    const double x = length * static_cast<double>(i) / static_cast<double>(electrons.size());
    electrons[i] = {.x = wrap(x + 1e-4 * std::sin(wave_number * x)),
                    .v = (i % 2 == 0 ? beam_speed : -beam_speed) + warmth(random)};
  }
}

/// Many particles add to each grid point, so a block gathers its own sums first.
[[kernel]] void deposit(std::span<const electron> electrons, std::span<double> charge) {
  [[shared]] double gathered[cells];
  const unsigned thread = kcc::thread_idx().x, threads = kcc::block_dim().x;
  for (auto cell : kcc::range(thread, cells, threads))
    gathered[cell] = 0;
  kcc::sync_block();

  const double each = -1.0 * cells / static_cast<double>(electrons.size());
  for (auto i : kcc::grid(electrons.size())) {
    const weights near(electrons[i].x);
    kcc::atomic_add(gathered[near.left], each * (1 - near.to_right));
    kcc::atomic_add(gathered[near.right], each * near.to_right);
  }
  kcc::sync_block();

  for (auto cell : kcc::range(thread, cells, threads))
    kcc::atomic_add(charge[cell], gathered[cell]);
}

/// Gauss's law in one dimension is a running sum. It also clears the charge for the next step.
[[kernel]] void solve_field(std::span<double> charge, std::span<double> field) {
  kcc::fixed_block<cells>();
  const unsigned cell = kcc::thread_idx().x;
  const double own = (1 + std::exchange(charge[cell], 0)) * cell_width;
  const double enclosed = kcc::block_scan(own, std::plus{}) - own / 2;
  field[cell] = enclosed - kcc::block_reduce(enclosed, std::plus{}) / cells;
}

struct measurement {
  double kinetic_energy, field_energy;
  double ripple; ///< The amplitude of the field's longest wave.
};

/// A leapfrog step. The energy is that between the old and the new speed.
[[kernel]] void push(std::span<electron> electrons, std::span<const double> field,
                     measurement *now) {
  double energy = 0;
  for (auto i : kcc::grid(electrons.size())) {
    auto &[x, v] = electrons[i];
    const double faster = v - time_step * weights(x).sample(field);
    energy += v * faster / 2;
    v = faster;
    x = wrap(x + time_step * v);
  }
  energy = kcc::block_reduce(energy, std::plus{});
  if (kcc::thread_idx().x == 0)
    kcc::atomic_add(now->kinetic_energy, energy * length / static_cast<double>(electrons.size()));
}

/// Too little work to share: with no grid loop and no index, one thread runs it.
[[kernel]] void measure_field(std::span<const double> field, measurement *now) {
  std::complex<double> wave;
  for (int cell : kcc::range(cells)) {
    now->field_energy += field[cell] * field[cell] / 2 * cell_width;
    wave += field[cell] * std::polar(1.0, wave_number * cell * cell_width);
  }
  now->ripple = 2 * std::abs(wave) / cells;
}

/// All the data stays on the device, and the host waits only at the end.
std::vector<measurement> simulate(std::size_t particles) {
  kcc::buffer<electron> electrons(particles);
  kcc::buffer<double> charge(cells), field(cells);
  kcc::buffer<measurement> history(steps);
  kcc::stream work;
  kcc::launch(work, seed_beams, electrons);
  for (int step : kcc::range(steps)) {
    kcc::launch(work, deposit, electrons, charge);
    kcc::launch({.block = cells, .stream = &work}, solve_field, charge, field);
    kcc::launch(work, measure_field, field, history.data() + step);
    kcc::launch(work, push, electrons, field, history.data() + step);
  }
  return history.to_vector();
}

int main(int argc, char **argv) try {
  const std::vector<measurement> history = simulate(argc > 1 ? std::stoul(argv[1]) : 2048);

  // By then the waves that do not grow are small, and the one that does is not yet saturated.
  constexpr int early = 140, late = 200;
  const double rate =
      std::log(history[late].ripple / history[early].ripple) / ((late - early) * time_step);
  const auto energy = [](const measurement &m) { return m.kinetic_energy + m.field_energy; };
  const double drift = energy(history.back()) / energy(history.front()) - 1;

  std::cout << "growth rate " << rate << " (theory: " << predicted_rate << "), energy drift "
            << drift << ", on " << kcc::current_device().name() << '\n';
  return std::abs(rate / predicted_rate - 1) < 0.03 && std::abs(drift) < 1e-3 ? EXIT_SUCCESS
                                                                              : EXIT_FAILURE;
} catch (const std::exception &problem) {
  std::cerr << problem.what() << '\n';
  return EXIT_FAILURE;
}
