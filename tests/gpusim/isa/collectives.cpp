// Barriers, and the instructions that a warp's lanes execute together. A collective's handler runs
// once all its members have arrived, and finds their first inputs in Warp::offered.
#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/lanewise.hpp"

namespace gpusim {
namespace {

using I = const Instruction &;
using types::b32;

Mask members_of(const Step &step, unsigned lane) {
  return step.warp.members[lane] & step.warp.live;
}

/// Decodes `d[|p], inputs..., membermask`.
void emit_collective(Decoder &d, Type result, std::initializer_list<Type> inputs, Handler handler) {
  Instruction &i = d.instruction;
  d.check(d.take(".sync") && d.argument_count() == inputs.size() + 2);
  const auto results = d.items(0);
  d.check(!results.empty());
  i.out[0] = d.destination(results[0], result);
  if (results.size() > 1)
    i.out[1] = d.destination(results[1], types::pred);
  for (std::size_t k = 0; k < inputs.size(); ++k)
    i.in[k] = d.source(d.argument(k + 1), inputs.begin()[k]);
  i.in[member_mask_input] = d.source(d.argument(inputs.size() + 1), b32);
  i.run = handler;
  d.emit(Flow::collective);
}

void decode_shuffle(Decoder &d) {
  enum { up, down, butterfly, indexed };
  d.instruction.mode = d.take_one({".up", ".down", ".bfly", ".idx"});
  d.check(d.take(".b32"));
  emit_collective(d, b32, {b32, b32, b32}, [](I i, const Step &step) {
    for_each_lane(step.lanes, [&](unsigned unsigned_lane) {
      const int lane = static_cast<int>(unsigned_lane);
      const int operand = static_cast<int>(step.in(i.in[1])[lane] & 31);
      const int control = static_cast<int>(step.in(i.in[2])[lane] & 0x1f1f);
      const int segment_mask = control >> 8, first = lane & segment_mask;
      const int bound = first | (control & 31 & ~segment_mask);
      const int wanted = i.mode == up          ? lane - operand
                         : i.mode == down      ? lane + operand
                         : i.mode == butterfly ? lane ^ operand
                                               : first | (operand & ~segment_mask);
      const bool in_range = i.mode == up ? wanted >= bound : wanted <= bound;
      const int source = in_range ? wanted : lane;
      step.out(i.out[0])[lane] =
          has_lane(members_of(step, lane), source) ? step.warp.offered[source] : garbage_word;
      step.out(i.out[1])[lane] = in_range;
    });
  });
}

void decode_vote(Decoder &d) {
  enum { all, any, uniform, ballot };
  d.instruction.mode = d.take_one({".all", ".any", ".uni", ".ballot"});
  const Type result = d.take_type();
  d.check(result == (d.instruction.mode == ballot ? b32 : types::pred));
  emit_collective(d, result, {types::pred}, [](I i, const Step &step) {
    const Mask ayes = true_lanes(step.warp.offered, step.warp.live);
    for_each_lane(step.lanes, [&](unsigned lane) {
      const Mask members = members_of(step, lane), votes = ayes & members;
      const Mask results[] = {votes == members, votes != 0, votes == members || votes == 0, votes};
      step.out(i.out[0])[lane] = results[i.mode];
    });
  });
}

void decode_match(Decoder &d) {
  d.instruction.mode = d.take_one({".any", ".all"});
  emit_collective(d, b32, {d.take_integer_type()}, [](I i, const Step &step) {
    const Row &offered = step.warp.offered;
    for_each_lane(step.lanes, [&](unsigned lane) {
      const Mask members = members_of(step, lane);
      Mask equal = 0;
      for_each_lane(members, [&](unsigned other) {
        equal |= Mask{truncate(offered[other] ^ offered[lane], i.type) == 0} << other;
      });
      step.out(i.out[0])[lane] = i.mode && equal != members ? 0 : equal;
      step.out(i.out[1])[lane] = equal == members;
    });
  });
}

Word reduce_pair(I i, Word a, Word b) {
  const bool less = order_key(a, i.type) < order_key(b, i.type);
  const Word results[] = {a + b, less ? a : b, less ? b : a, a & b, a | b, a ^ b};
  return results[i.mode];
}

void decode_reduce(Decoder &d) {
  d.needs(80, 70);
  d.instruction.mode = d.take_one({".add", ".min", ".max", ".and", ".or", ".xor"});
  emit_collective(d, b32, {d.take_integer_type()}, [](I i, const Step &step) {
    for (Mask remaining = step.lanes; remaining;) {
      const unsigned first = std::countr_zero(remaining);
      const Mask members = members_of(step, first);
      Word total = step.warp.offered[first];
      for_each_lane(members & ~(Mask{1} << first),
                    [&](unsigned lane) { total = reduce_pair(i, total, step.warp.offered[lane]); });
      for_each_lane(members & remaining, [&](unsigned lane) { step.out(i.out[0])[lane] = total; });
      remaining &= ~members;
    }
  });
}

void decode_elect(Decoder &d) {
  d.needs(90, 80);
  emit_collective(d, b32, {}, [](I i, const Step &step) {
    for_each_lane(step.lanes, [&](unsigned lane) {
      const unsigned leader = std::countr_zero(members_of(step, lane));
      step.out(i.out[0])[lane] = leader;
      step.out(i.out[1])[lane] = lane == leader;
    });
  });
}

void decode_active_mask(Decoder &d) {
  d.check(d.take(".b32"));
  d.operands(b32, {});
  d.emit([](I i, const Step &step) {
    for_each_lane(step.lanes, [&](unsigned lane) { step.out(i.out[0])[lane] = step.lanes; });
  });
}

void decode_warp_barrier(Decoder &d) {
  d.check(d.take(".sync"));
  d.instruction.in[member_mask_input] = d.source(d.argument(0), b32);
  d.instruction.run = [](I, const Step &) {};
  d.emit(Flow::collective);
}

void decode_barrier(Decoder &d) {
  if (d.take(".warp"))
    return decode_warp_barrier(d);
  Instruction &i = d.instruction;
  d.take(".cta");
  i.aligned = d.opcode() == "bar" || d.take(".aligned");
  std::size_t first = 0, end = d.argument_count();
  if (d.take(".red")) {
    i.mode = static_cast<int>(BarrierMode::count) + d.take_one({".popc", ".and", ".or"});
    i.out[0] = d.destination(d.argument(first++), d.take_type());
    i.in[2] = d.source(d.argument(--end), types::pred);
  } else {
    i.mode = d.take_one({".sync", ".arrive"});
  }
  d.check(end == first + 1 || end == first + 2);
  for (std::size_t k = first; k < end; ++k)
    i.in[k - first] = d.source(d.argument(k), b32);
  d.emit(Flow::barrier);
}

constexpr Opcode opcodes[] = {{"shfl", decode_shuffle}, {"vote", decode_vote},
                              {"match", decode_match},  {"redux", decode_reduce},
                              {"elect", decode_elect},  {"activemask", decode_active_mask},
                              {"bar", decode_barrier},  {"barrier", decode_barrier}};

} // namespace

std::span<const Opcode> collective_opcodes() { return opcodes; }

} // namespace gpusim
