// Branches, calls, the stack and traps.
#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/lanewise.hpp"

namespace gpusim {
namespace {

using I = const Instruction &;

void decode_branch(Decoder &d) {
  d.take(".uni");
  d.instruction.offset = static_cast<std::int64_t>(d.assembly.use_label(d.argument(0).name));
  d.emit(Flow::branch);
}

void decode_table_branch(Decoder &d) {
  d.take(".uni");
  d.check(d.take(".idx"));
  const Symbol &table = d.assembly.get(d.argument(1).name, Symbol::branch_table);
  d.instruction.in[0] = d.source(d.argument(0), types::b32);
  d.instruction.offset = static_cast<std::int64_t>(table.value);
  d.instruction.count = table.size;
  d.emit(Flow::table_branch);
}

/// Takes the list of `.param` variables at `index`, if there is one.
std::vector<Slot> take_slots(Decoder &d, std::size_t &index) {
  std::vector<Slot> slots;
  if (index >= d.argument_count() || d.argument(index).kind != Argument::list)
    return slots;
  for (const Argument &item : d.items(index++)) {
    const Symbol &variable = d.assembly.get(item.name, Symbol::variable);
    d.check(variable.space == Space::local);
    slots.push_back({variable.value, variable.size});
  }
  return slots;
}

void decode_call(Decoder &d) {
  d.take(".uni");
  CallSite site;
  std::size_t index = 0;
  site.results = take_slots(d, index);
  const Argument &target = d.argument(index++);
  site.arguments = take_slots(d, index);
  const Symbol *symbol = d.assembly.find(target.name);
  if (symbol && symbol->kind == Symbol::function) {
    d.check(!symbol->callee->is_kernel);
    site.callee = symbol->callee;
  } else {
    d.instruction.in[0] = d.destination(target, types::b64);
  }
  std::vector<CallSite> &calls = d.assembly.function->calls;
  d.instruction.offset = std::ssize(calls);
  calls.push_back(std::move(site));
  d.emit(Flow::call);
}

void decode_leave(Decoder &d) {
  d.take(".uni");
  d.emit(d.opcode() == "ret" ? Flow::ret : Flow::exit);
}

void decode_trap(Decoder &d) {
  d.emit([](I i, const Step &step) {
    step.warp.fault(CUDA_ERROR_LAUNCH_FAILED, "trap", i, std::countr_zero(step.lanes));
  });
}

void decode_sleep(Decoder &d) {
  d.check(d.take(".u32"));
  d.source(d.argument(0), types::b32);
  d.instruction.cost = polling_cost;
  d.emit([](I, const Step &) {});
}

void decode_alloca(Decoder &d) {
  d.needs(52, 73);
  d.check(d.take(".u64"));
  Instruction &instruction = d.instruction;
  instruction.out[0] = d.destination(d.argument(0), types::b64);
  instruction.in[0] = d.source(d.argument(1), types::b64);
  instruction.count = d.argument_count() > 2 ? d.argument(2).value : 8;
  d.check(std::has_single_bit(instruction.count));
  d.emit([](I i, const Step &step) {
    for_each_lane(step.lanes, [&](unsigned lane) {
      step.out(i.out[0])[lane] = step.warp.grow_stack(lane, step.in(i.in[0])[lane], i.count, i);
    });
  });
}

void decode_stack_save(Decoder &d) {
  d.check(d.take(".u64"));
  d.operands(types::b64, {});
  d.emit([](I i, const Step &step) {
    for_each_lane(step.lanes,
                  [&](unsigned lane) { step.out(i.out[0])[lane] = step.warp.stack_top[lane]; });
  });
}

void decode_stack_restore(Decoder &d) {
  d.check(d.take(".u64"));
  d.instruction.in[0] = d.source(d.argument(0), types::b64);
  d.emit([](I i, const Step &step) {
    for_each_lane(step.lanes, [&](unsigned lane) {
      const Address top = step.in(i.in[0])[lane];
      if (top < step.in(frame_base_register)[lane] || top > step.warp.stack_top[lane])
        step.warp.fault(CUDA_ERROR_HARDWARE_STACK_ERROR, "bad stack pointer", i, lane);
      step.warp.stack_top[lane] = top;
    });
  });
}

constexpr Opcode opcodes[] = {
    {"bra", decode_branch},
    {"brx", decode_table_branch},
    {"call", decode_call},
    {"ret", decode_leave},
    {"exit", decode_leave},
    {"trap", decode_trap},
    {"brkpt", decode_trap},
    {"nanosleep", decode_sleep},
    {"alloca", decode_alloca},
    {"stacksave", decode_stack_save},
    {"stackrestore", decode_stack_restore},
};

} // namespace

std::span<const Opcode> control_opcodes() { return opcodes; }

} // namespace gpusim
