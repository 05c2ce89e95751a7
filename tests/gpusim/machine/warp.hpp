#pragma once

#include "tests/gpusim/machine/grid.hpp"

#include <bit>

namespace gpusim {

class Block;
class Warp;

template <class Visitor> void for_each_lane(Mask lanes, Visitor visit) {
  for (; lanes; lanes &= lanes - 1)
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

constexpr bool has_lane(Mask lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }

/// Those of the lanes in which a predicate is true.
inline Mask true_lanes(const Row &predicate, Mask lanes) {
  Mask passed = 0;
  const auto test = [&](unsigned lane) {
    passed |= static_cast<Mask>(predicate[lane] & 1) << lane;
  };
  for_each_lane(lanes, test);
  return passed;
}

/// What an instruction executes on.
struct Step {
  Warp &warp;
  Mask lanes;
  Row *registers;
  const Row *constants;

  const Row &in(Operand operand) const {
    return operand >= 0 ? registers[operand] : constants[~operand];
  }
  Row &out(Operand operand) const { return registers[operand]; }
};

/// One call of a function, shared by the lanes that made it together.
struct Frame {
  const Function *function = nullptr;
  Frame *caller = nullptr;
  const Instruction *call = nullptr;
  unsigned depth = 0;
  /// The lanes that have not yet left.
  Mask lanes = 0;
  std::vector<Row> registers;
};

/// Lanes at the same instruction of the same frame. A waiting strand's pc stays at the instruction
/// that it waits in.
struct Strand {
  enum State { running, at_barrier, at_collective };
  Mask lanes;
  Frame *frame;
  const Instruction *pc;
  State state = running;
  unsigned barrier = 0;
};

/// Thirty-two threads, scheduled independently as on Volta and later.
class Warp {
public:
  Warp(Grid &grid, Block &block, unsigned index);
  Warp(const Warp &) = delete;
  Warp &operator=(const Warp &) = delete;

  void start();
  bool runnable() const;
  /// Runs until every lane waits or has exited, or the time slice ends; true for the last.
  bool run();
  void leave_barrier(unsigned id, unsigned votes, unsigned true_votes);

  [[noreturn]] void fault(Result code, const std::string &what, const Instruction &instruction,
                          unsigned lane) const;
  [[noreturn]] void report_deadlock() const;

  std::byte *local(unsigned lane, Address address) {
    return local_.data() + lane * local_stride_ + (address - space_origin);
  }
  std::size_t local_stride() const { return local_stride_; }
  /// Returns the local address of the new bytes.
  Address grow_stack(unsigned lane, std::size_t size, std::size_t alignment,
                     const Instruction &instruction);

  Grid &grid;
  Block &block;
  const unsigned index;
  Mask live = 0;
  std::array<Extent, warp_size> thread_position;
  /// The local address just past each lane's stack.
  Row stack_top{};
  /// What each lane brought to the collective instruction that it is in, and its member mask.
  Row offered{};
  std::array<Mask, warp_size> members{};

private:
  Step step_of(Frame &frame, Mask lanes);
  std::size_t choose_strand();
  void advance(std::size_t chosen);
  void divert(const Strand &strand);
  void add_strand(const Strand &added);

  Frame &enter_frame(const Function &function, Frame *caller, const Instruction &call, Mask lanes);
  void leave_frame(Frame &frame, Mask lanes);
  void call(const Strand &strand);
  void call(const Strand &strand, const Function &callee);
  void return_from(const Strand &strand);
  void exit(const Strand &strand);

  void wait_at_barrier(Strand strand);
  void wait_at_collective(Strand strand);
  void complete_collectives();

  std::vector<Strand> strands_;
  /// Lanes that have had their turn, and now let the others go first.
  Mask yielded_ = 0;
  int budget_ = 0;
  std::deque<Frame> frames_;
  std::vector<Frame *> free_frames_;
  std::vector<std::byte> local_;
  std::size_t local_stride_ = 0;
};

} // namespace gpusim
