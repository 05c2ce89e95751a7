#include "nbody.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {
namespace {

[[kernel]] void attract(std::span<const body> bodies, std::span<acceleration> accelerations) {
  kcc::fixed_block<nbody_block>();
  [[shared]] body tile[nbody_block];
  const unsigned t = kcc::thread_idx().x;
  const body self = bodies[kcc::global_idx()];
  acceleration sum{};
  for (std::size_t first = 0; first < bodies.size(); first += nbody_block) {
    tile[t] = bodies[first + t];
    kcc::sync_block();
    for (const body &other : tile)
      sum = add_pull(sum, self, other);
    kcc::sync_block();
  }
  accelerations[kcc::global_idx()] = sum;
}

} // namespace

void nbody(std::span<const body> bodies, std::span<acceleration> accelerations) {
  kcc::launch({.grid = bodies.size() / nbody_block, .block = nbody_block}, attract, bodies,
              accelerations);
}

} // namespace bench::with_kcc
