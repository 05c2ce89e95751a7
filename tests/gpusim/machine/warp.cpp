// Scheduling the lanes of a warp, and the interpreter's main loop.
#include "tests/gpusim/machine/warp.hpp"

#include "tests/gpusim/machine/block.hpp"

#include <algorithm>

namespace gpusim {
namespace {

constexpr int slice_length = 16384;

std::string describe(const Extent &position) {
  return "(" + std::to_string(position.x) + ", " + std::to_string(position.y) + ", " +
         std::to_string(position.z) + ")";
}

/// The deepest call and then the earliest instruction go first, so that lanes meet again.
bool is_behind(const Strand &a, const Strand &b) {
  return a.frame->depth != b.frame->depth ? a.frame->depth > b.frame->depth
                                          : a.pc->turn < b.pc->turn;
}

} // namespace

Warp::Warp(Grid &grid, Block &block, unsigned index) : grid(grid), block(block), index(index) {
  for (unsigned lane = 0; lane < warp_size; ++lane)
    thread_position[lane] = grid.launch.block.position_of(index * warp_size + lane);
}

void Warp::start() {
  const std::uint64_t threads = grid.launch.block.volume() - index * warp_size;
  live = threads >= warp_size ? all_lanes : (Mask{1} << threads) - 1;
  yielded_ = 0;
  budget_ = slice_length;
  stack_top.fill(space_origin);
  const Function &kernel = *grid.launch.kernel;
  strands_.assign(1, {live, &enter_frame(kernel, nullptr, kernel.code[0], live), &kernel.code[0]});
}

bool Warp::runnable() const {
  return std::any_of(strands_.begin(), strands_.end(),
                     [](const Strand &strand) { return strand.state == Strand::running; });
}

bool Warp::run() {
  while (runnable()) {
    const std::size_t chosen = choose_strand();
    if (budget_ > 0) {
      advance(chosen);
      continue;
    }
    const Strand &strand = strands_[chosen];
    if (++grid.idle_slices > settings().watchdog_slices)
      fault(CUDA_ERROR_LAUNCH_TIMEOUT, "deadlock: threads spin and none makes progress", *strand.pc,
            std::countr_zero(strand.lanes));
    yielded_ |= strand.lanes;
    budget_ = slice_length;
    return true;
  }
  return false;
}

Step Warp::step_of(Frame &frame, Mask lanes) {
  return {*this, lanes, frame.registers.data(), grid.launch.module->constants.data()};
}

std::size_t Warp::choose_strand() {
  for (;; yielded_ = 0) {
    const Strand *best = nullptr;
    for (const Strand &strand : strands_)
      if (strand.state == Strand::running && (strand.lanes & ~yielded_) &&
          (!best || is_behind(strand, *best)))
        best = &strand;
    if (best)
      return best - strands_.data();
  }
}

void Warp::add_strand(const Strand &added) {
  if (!added.lanes)
    return;
  for (Strand &strand : strands_) {
    if (strand.pc == added.pc && strand.frame == added.frame && strand.state == added.state &&
        strand.barrier == added.barrier) {
      strand.lanes |= added.lanes;
      return;
    }
  }
  strands_.push_back(added);
}

/// Runs a strand until its lanes part, wait, change frames or catch up with others.
void Warp::advance(std::size_t chosen) {
  const Strand strand = strands_[chosen];
  strands_.erase(strands_.begin() + chosen);
  std::uint32_t stop = UINT32_MAX;
  bool alone = true;
  for (const Strand &other : strands_) {
    if (other.state != Strand::running || other.frame != strand.frame)
      continue;
    alone = false;
    if (other.pc->turn > strand.pc->turn)
      stop = std::min(stop, other.pc->turn);
  }

  Step step = step_of(*strand.frame, strand.lanes);
  const unsigned width = std::popcount(strand.lanes);
  const Instruction *pc = strand.pc;
  while (pc->turn < stop && budget_ > 0) {
    const Instruction &instruction = *pc;
    budget_ -= instruction.cost;
    grid.thread_instructions += width;
    ++grid.meter.costs.warp_instructions;
    step.lanes = strand.lanes;
    if (instruction.guarded) {
      const Mask passed = true_lanes(step.in(instruction.guard), strand.lanes);
      step.lanes &= instruction.guard_negated ? ~passed : passed;
    }

    if (!step.lanes) {
      ++pc;
    } else if (instruction.flow == Flow::next) {
      instruction.run(instruction, step);
      ++pc;
    } else if (instruction.flow == Flow::branch && step.lanes == strand.lanes && alone) {
      pc += instruction.offset;
    } else {
      add_strand({strand.lanes & ~step.lanes, strand.frame, pc + 1});
      divert({step.lanes, strand.frame, pc});
      return;
    }
  }
  add_strand({strand.lanes, strand.frame, pc});
}

/// Executes an instruction that does not simply continue with the next one.
void Warp::divert(const Strand &strand) {
  const Instruction &instruction = *strand.pc;
  switch (instruction.flow) {
  case Flow::next:
  case Flow::branch:
    return add_strand({strand.lanes, strand.frame, strand.pc + instruction.offset});
  case Flow::table_branch:
    return for_each_lane(strand.lanes, [&](unsigned lane) {
      const Function &function = *strand.frame->function;
      const auto entry =
          static_cast<std::uint32_t>(step_of(*strand.frame, 0).in(instruction.in[0])[lane]);
      if (entry >= instruction.count)
        fault(CUDA_ERROR_INVALID_PC, "branch index out of range", instruction, lane);
      add_strand({Mask{1} << lane, strand.frame,
                  &function.code[function.branch_targets[instruction.offset + entry]]});
    });
  case Flow::call:
    return call(strand);
  case Flow::ret:
    return strand.frame->caller ? return_from(strand) : exit(strand);
  case Flow::exit:
    return exit(strand);
  case Flow::barrier:
    ++grid.meter.costs.barriers;
    return wait_at_barrier(strand);
  case Flow::collective:
    return wait_at_collective(strand);
  }
}

void Warp::fault(Result code, const std::string &what, const Instruction &instruction,
                 unsigned lane) const {
  fail(code, what + "\n  in kernel " + grid.launch.kernel->name + ", block " +
                 describe(block.position) + ", thread " + describe(thread_position[lane]) +
                 "\n  at PTX " + grid.launch.module->quote(instruction.position));
}

void Warp::report_deadlock() const {
  const Strand &strand = strands_.front();
  fault(CUDA_ERROR_LAUNCH_TIMEOUT, "deadlock: every thread of the block waits for another",
        *strand.pc, std::countr_zero(strand.lanes));
}

} // namespace gpusim
