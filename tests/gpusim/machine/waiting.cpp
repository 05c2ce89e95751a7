// How a warp's lanes wait for others: at the block's barriers and in collective instructions.
#include "tests/gpusim/machine/block.hpp"

#include <algorithm>

namespace gpusim {
namespace {

/// Removes the strands that match, and returns how many it has put into `taken`.
template <class Predicate>
std::size_t take_strands(std::vector<Strand> &strands, std::array<Strand, warp_size> &taken,
                         Predicate matches) {
  const auto end = std::copy_if(strands.begin(), strands.end(), taken.begin(), matches);
  std::erase_if(strands, matches);
  return end - taken.begin();
}

bool same_operation(const Instruction &a, const Instruction &b) {
  return &a == &b || (a.run == b.run && a.mode == b.mode && a.type == b.type);
}

} // namespace

void Warp::wait_at_barrier(Strand strand) {
  const Instruction &instruction = *strand.pc;
  const Step step = step_of(*strand.frame, strand.lanes);
  const unsigned first = std::countr_zero(strand.lanes);
  const auto id = static_cast<std::uint32_t>(step.in(instruction.in[0])[first]);
  const auto threads = static_cast<std::uint32_t>(step.in(instruction.in[1])[first]);
  if (id >= barriers_per_block || threads % warp_size != 0)
    fault(CUDA_ERROR_ILLEGAL_INSTRUCTION, "bad barrier number or thread count", instruction, first);
  for (const Strand &other : strands_)
    if (other.state == Strand::at_barrier && other.pc != strand.pc &&
        (instruction.aligned || other.pc->aligned))
      fault(CUDA_ERROR_ILLEGAL_INSTRUCTION, "lanes of one warp are at different aligned barriers",
            instruction, first);

  if (static_cast<BarrierMode>(instruction.mode) == BarrierMode::arrive) {
    ++strand.pc;
  } else {
    strand.state = Strand::at_barrier;
    strand.barrier = id;
  }
  add_strand(strand);
  block.arrive(id, threads, index, strand.lanes,
               true_lanes(step.in(instruction.in[2]), strand.lanes));
}

void Warp::leave_barrier(unsigned id, unsigned votes, unsigned true_votes) {
  std::array<Strand, warp_size> released;
  const std::size_t count = take_strands(strands_, released, [&](const Strand &strand) {
    return strand.state == Strand::at_barrier && strand.barrier == id;
  });
  for (const Strand &strand : std::span(released).first(count)) {
    const auto mode = static_cast<BarrierMode>(strand.pc->mode);
    if (mode != BarrierMode::wait) {
      const Word result = mode == BarrierMode::count ? true_votes
                          : mode == BarrierMode::all ? true_votes == votes
                                                     : true_votes > 0;
      Row &out = strand.frame->registers[strand.pc->out[0]];
      for_each_lane(strand.lanes, [&](unsigned lane) { out[lane] = result; });
    }
    add_strand({strand.lanes, strand.frame, strand.pc + 1});
  }
}

void Warp::wait_at_collective(Strand strand) {
  const Instruction &instruction = *strand.pc;
  const Step step = step_of(*strand.frame, strand.lanes);
  const Row &values = step.in(instruction.in[0]);
  const Row &masks = step.in(instruction.in[member_mask_input]);
  for_each_lane(strand.lanes, [&](unsigned lane) {
    offered[lane] = values[lane];
    members[lane] = static_cast<Mask>(masks[lane]);
    if (!has_lane(members[lane], lane))
      fault(CUDA_ERROR_ILLEGAL_INSTRUCTION, "the thread is not in its own member mask", instruction,
            lane);
  });
  strand.state = Strand::at_collective;
  add_strand(strand);
  complete_collectives();
}

/// Lanes proceed once every live member waits in the same kind of instruction with the same mask.
void Warp::complete_collectives() {
  Mask waiting = 0;
  std::array<const Instruction *, warp_size> operation{};
  for (const Strand &strand : strands_) {
    if (strand.state != Strand::at_collective)
      continue;
    waiting |= strand.lanes;
    for_each_lane(strand.lanes, [&](unsigned lane) { operation[lane] = strand.pc; });
  }

  Mask ready = 0;
  for (Mask unvisited = waiting; unvisited;) {
    const unsigned first = std::countr_zero(unvisited);
    const Mask group = members[first] & live;
    Mask agreeing = 0;
    for_each_lane(group & waiting, [&](unsigned lane) {
      if ((members[lane] & live) == group && same_operation(*operation[lane], *operation[first]))
        agreeing |= Mask{1} << lane;
    });
    if (agreeing == group)
      ready |= group;
    unvisited &= ~agreeing;
  }
  if (!ready)
    return;

  std::array<Strand, warp_size> released;
  const std::size_t count =
      take_strands(strands_, released, [&](const Strand &strand) { return strand.lanes & ready; });
  for (Strand &strand : std::span(released).first(count)) {
    strand.pc->run(*strand.pc, step_of(*strand.frame, strand.lanes & ready));
    add_strand({strand.lanes & ready, strand.frame, strand.pc + 1});
    strand.lanes &= ~ready;
    add_strand(strand);
  }
}

} // namespace gpusim
