#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/lanewise.hpp"
#include "tests/gpusim/machine/block.hpp"

namespace gpusim {
namespace {

using W = const Warp &;

struct Vector {
  std::string_view name;
  const Extent &(*read)(W, unsigned lane);
};

constexpr Vector vectors[] = {
    {"%tid", [](W w, unsigned lane) -> const Extent & { return w.thread_position[lane]; }},
    {"%ntid", [](W w, unsigned) -> const Extent & { return w.grid.launch.block; }},
    {"%ctaid", [](W w, unsigned) -> const Extent & { return w.block.position; }},
    {"%nctaid", [](W w, unsigned) -> const Extent & { return w.grid.launch.grid; }},
};

constexpr std::pair<std::string_view, unsigned Extent::*> components[] = {
    {".x", &Extent::x}, {".y", &Extent::y}, {".z", &Extent::z}};

struct Scalar {
  std::string_view name;
  Word (*read)(W, unsigned lane);
};

/// Time is counted in instructions, so a run is repeatable.
Word now(W w, unsigned) { return w.grid.thread_instructions; }

constexpr Scalar scalars[] = {
    {"%laneid", [](W, unsigned lane) -> Word { return lane; }},
    {"%warpid", [](W w, unsigned) -> Word { return w.index; }},
    {"%nwarpid",
     [](W, unsigned) -> Word { return settings().threads_per_multiprocessor() / warp_size; }},
    {"%smid", [](W w, unsigned) -> Word { return w.block.index % settings().multiprocessors; }},
    {"%nsmid", [](W, unsigned) -> Word { return settings().multiprocessors; }},
    {"%lanemask_eq", [](W, unsigned lane) { return Word{1} << lane; }},
    {"%lanemask_lt", [](W, unsigned lane) { return low_bits(lane); }},
    {"%lanemask_le", [](W, unsigned lane) { return low_bits(lane + 1); }},
    {"%lanemask_ge", [](W, unsigned lane) { return ~low_bits(lane); }},
    {"%lanemask_gt", [](W, unsigned lane) { return ~low_bits(lane + 1); }},
    {"%dynamic_smem_size", [](W w, unsigned) -> Word { return w.grid.launch.dynamic_shared; }},
    {"%total_smem_size", [](W w, unsigned) -> Word { return w.block.shared_size; }},
    {"%clock", now},
    {"%clock64", now},
    {"%globaltimer", now},
    {"%globaltimer_lo", now},
    {"%envreg1", [](W w, unsigned) { return w.grid.workspace >> 32; }},
    {"%envreg2", [](W w, unsigned) { return w.grid.workspace; }},
    {"WARP_SZ", [](W, unsigned) -> Word { return warp_size; }},
};

void read_component(const Instruction &i, const Step &step) {
  const Vector &vector = vectors[i.offset / std::size(components)];
  const auto component = components[i.offset % std::size(components)].second;
  Row &out = step.out(i.out[0]);
  for_each_lane(step.lanes,
                [&](unsigned lane) { out[lane] = vector.read(step.warp, lane).*component; });
}

void read_scalar(const Instruction &i, const Step &step) {
  Row &out = step.out(i.out[0]);
  for_each_lane(step.lanes,
                [&](unsigned lane) { out[lane] = scalars[i.offset].read(step.warp, lane); });
}

} // namespace

Operand read_special_register(Decoder &decoder, const Argument &argument) {
  for (std::int64_t v = 0; v < std::ssize(vectors); ++v)
    for (std::int64_t c = 0; c < std::ssize(components); ++c)
      if (vectors[v].name == argument.name && components[c].first == argument.component)
        return decoder.prepare(read_component, {}, v * std::ssize(components) + c);
  for (std::int64_t s = 0; s < std::ssize(scalars); ++s)
    if (scalars[s].name == argument.name && argument.component.empty())
      return decoder.prepare(read_scalar, {}, s);
  reject_ptx("unknown symbol", argument.name);
}

} // namespace gpusim
