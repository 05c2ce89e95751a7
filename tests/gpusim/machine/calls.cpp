// A warp's frames and stacks: calling, returning and exiting.
#include "tests/gpusim/machine/block.hpp"

#include <algorithm>
#include <cstring>

namespace gpusim {
namespace {

bool same_sizes(const std::vector<Slot> &a, const std::vector<Slot> &b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Slot &x, const Slot &y) { return x.size == y.size; });
}

void copy_slots(Warp &warp, Mask lanes, const Frame &to, const std::vector<Slot> &to_slots,
                const Frame &from, const std::vector<Slot> &from_slots) {
  const Row &to_base = to.registers[frame_base_register];
  const Row &from_base = from.registers[frame_base_register];
  for (std::size_t i = 0; i < to_slots.size(); ++i)
    for_each_lane(lanes, [&](unsigned lane) {
      std::memcpy(warp.local(lane, to_base[lane] + to_slots[i].offset),
                  warp.local(lane, from_base[lane] + from_slots[i].offset), to_slots[i].size);
    });
}

} // namespace

Address Warp::grow_stack(unsigned lane, std::size_t size, std::size_t alignment,
                         const Instruction &instruction) {
  const Address base = (stack_top[lane] + alignment - 1) & ~(alignment - 1);
  const std::size_t used = base - space_origin + size;
  if (size > max_stack_size || used > grid.launch.stack_size)
    fault(CUDA_ERROR_ILLEGAL_ADDRESS,
          "stack overflow: the limit is " + std::to_string(grid.launch.stack_size) + " bytes",
          instruction, lane);
  stack_top[lane] = base + size;

  if (used + storage_padding > local_stride_) {
    // An odd number of cache lines keeps the lanes' stacks out of each other's cache sets.
    const std::size_t stride =
        round_up(std::max(used + storage_padding, 2 * local_stride_), 128) + 64;
    std::vector<std::byte> larger(stride * warp_size);
    fill_with_garbage(larger);
    for (unsigned other = 0; other < warp_size; ++other)
      std::copy_n(local_.data() + other * local_stride_, local_stride_, &larger[other * stride]);
    local_ = std::move(larger);
    local_stride_ = stride;
  }
  return base;
}

Frame &Warp::enter_frame(const Function &function, Frame *caller, const Instruction &call,
                         Mask lanes) {
  if (free_frames_.empty())
    free_frames_.push_back(&frames_.emplace_back());
  Frame &frame = *free_frames_.back();
  free_frames_.pop_back();
  frame.function = &function;
  frame.caller = caller;
  frame.call = &call;
  frame.depth = caller ? caller->depth + 1 : 0;
  frame.lanes = lanes;
  if (std::ssize(frame.registers) < function.register_count) {
    Row garbage;
    garbage.fill(garbage_word);
    frame.registers.resize(function.register_count, garbage);
  }
  frame.registers[caller_stack_register] = stack_top;
  for_each_lane(lanes, [&](unsigned lane) {
    frame.registers[frame_base_register][lane] =
        grow_stack(lane, function.frame_bytes, function.frame_alignment, call);
  });
  return frame;
}

void Warp::leave_frame(Frame &frame, Mask lanes) {
  frame.lanes &= ~lanes;
  if (!frame.lanes)
    free_frames_.push_back(&frame);
}

void Warp::call(const Strand &strand) {
  const CallSite &site = strand.frame->function->calls[strand.pc->offset];
  if (site.callee)
    return call(strand, *site.callee);

  const Row &targets = step_of(*strand.frame, 0).in(strand.pc->in[0]);
  for (Mask remaining = strand.lanes; remaining;) {
    const unsigned first = std::countr_zero(remaining);
    const Function *callee = grid.launch.module->function_at(targets[first]);
    if (!callee || callee->is_kernel || callee->code.empty())
      fault(CUDA_ERROR_INVALID_PC, "call through a pointer to no device function", *strand.pc,
            first);
    Mask together = 0;
    for_each_lane(remaining, [&](unsigned lane) {
      together |= Mask{targets[lane] == targets[first]} << lane;
    });
    call({together, strand.frame, strand.pc}, *callee);
    remaining &= ~together;
  }
}

void Warp::call(const Strand &strand, const Function &callee) {
  const CallSite &site = strand.frame->function->calls[strand.pc->offset];
  if (!same_sizes(site.arguments, callee.parameters) || !same_sizes(site.results, callee.results))
    fault(CUDA_ERROR_ILLEGAL_INSTRUCTION, "the call does not match the signature of " + callee.name,
          *strand.pc, std::countr_zero(strand.lanes));
  Frame &frame = enter_frame(callee, strand.frame, *strand.pc, strand.lanes);
  copy_slots(*this, strand.lanes, frame, callee.parameters, *strand.frame, site.arguments);
  add_strand({strand.lanes, &frame, callee.code.data()});
}

void Warp::return_from(const Strand &strand) {
  Frame &frame = *strand.frame;
  const CallSite &site = frame.caller->function->calls[frame.call->offset];
  copy_slots(*this, strand.lanes, *frame.caller, site.results, frame, frame.function->results);
  for_each_lane(strand.lanes, [&](unsigned lane) {
    stack_top[lane] = frame.registers[caller_stack_register][lane];
  });
  add_strand({strand.lanes, frame.caller, frame.call + 1});
  leave_frame(frame, strand.lanes);
}

void Warp::exit(const Strand &strand) {
  for (Frame *frame = strand.frame; frame; frame = frame->caller)
    leave_frame(*frame, strand.lanes);
  live &= ~strand.lanes;
  grid.idle_slices = 0;
  complete_collectives();
  block.release_complete_barriers();
}

} // namespace gpusim
