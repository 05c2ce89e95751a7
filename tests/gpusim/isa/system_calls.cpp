#include "tests/gpusim/isa/system_calls.hpp"

#include "tests/gpusim/isa/formats.hpp"
#include "tests/gpusim/machine/access.hpp"

#include <cstdio>
#include <cstring>

namespace gpusim {
namespace {

/// One thread's call. The frame has a word for the result, then one for each argument.
struct Call {
  Warp &warp;
  const Instruction &instruction;
  unsigned lane;
  Address frame;

  Word read(Address generic, unsigned size) const {
    Word value = 0;
    const Region region = find_region(warp, instruction, Access::read, size, generic, lane);
    std::memcpy(&value, region.at(generic, lane), size);
    return value;
  }

  Word argument(unsigned index, unsigned size = sizeof(Word)) const {
    return read(window_of(Space::local) + frame + (index + 1) * sizeof(Word), size);
  }

  std::string read_string(Address generic) const {
    std::string text;
    while (const char c = static_cast<char>(read(generic++, 1)))
      text += c;
    return text;
  }
};

template <class T> std::string format_one(const std::string &specification, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, specification.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

Word print(const Call &call) {
  const std::string format = call.read_string(call.argument(0));
  Address cursor = call.argument(1);
  Word taken = 0;
  const auto next = [&](unsigned size) {
    ++taken;
    cursor = round_up(cursor, size) + size;
    return call.read(cursor - size, size);
  };

  std::string text;
  for (std::size_t at = 0; at < format.size();) {
    const std::size_t end = format.find_first_not_of("#0123456789-+ .*hlzjt", at + 1);
    if (format[at] != '%' || end == std::string::npos) {
      text += format[at++];
      continue;
    }
    std::string specification;
    for (; at <= end; ++at)
      specification += format[at] == '*' ? std::to_string(static_cast<int>(next(4)))
                                         : std::string(1, format[at]);
    const bool wide = specification.find_first_of("lzjt") != std::string::npos;
    if (std::strchr("diouxXc", format[end]))
      text += wide ? format_one(specification, next(8))
                   : format_one(specification, static_cast<int>(next(4)));
    else if (std::strchr("aAeEfFgG", format[end]))
      text += format_one(specification, from_bits<double>(next(8)));
    else if (format[end] == 'p')
      text += format_one(specification, to_pointer<void>(next(8)));
    else if (format[end] == 's' && !wide)
      text += format_one(specification, call.read_string(next(8)).c_str());
    else
      text += format[end] == '%' ? "%" : specification;
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
  return taken;
}

Word fail_assertion(const Call &call) {
  fail(CUDA_ERROR_ASSERT, call.read_string(call.argument(1)) + ":" +
                              std::to_string(call.argument(2, 4)) + ": assertion `" +
                              call.read_string(call.argument(0)) + "` failed");
}

Word allocate(const Call &call) {
  Grid &grid = call.warp.grid;
  const std::size_t size = std::max<Word>(call.argument(0), 1);
  try {
    return grid.memory.allocate(size, MemoryKind::device_heap, grid.launch.device).address;
  } catch (const Error &) {
    return 0;
  }
}

Word release(const Call &call) {
  Grid &grid = call.warp.grid;
  const Address address = call.argument(0);
  const Allocation *found = grid.memory.find(address);
  if (address && (!found || found->address != address || found->kind != MemoryKind::device_heap))
    fail(CUDA_ERROR_ILLEGAL_ADDRESS, "a kernel frees a pointer that malloc did not return");
  grid.memory.free(address);
  return 0;
}

struct SystemCall {
  std::string_view name;
  Word (*run)(const Call &);
  std::size_t result_size;
  /// Ends at the first zero.
  std::array<std::size_t, 5> argument_sizes;
};

constexpr SystemCall system_calls[] = {{"vprintf", print, 4, {8, 8}},
                                       {"__assertfail", fail_assertion, 0, {8, 8, 4, 8, 8}},
                                       {"malloc", allocate, 8, {8}},
                                       {"free", release, 0, {8}}};

void run_system_call(const Instruction &instruction, const Step &step) {
  for_each_lane(step.lanes, [&](unsigned lane) {
    const Address frame = step.in(frame_base_register)[lane];
    const Word result = system_calls[instruction.mode].run({step.warp, instruction, lane, frame});
    std::memcpy(step.warp.local(lane, frame), &result, sizeof result);
  });
}

} // namespace

bool define_system_call(Function &function) {
  for (const SystemCall &system_call : system_calls) {
    if (system_call.name != function.name)
      continue;
    if (system_call.result_size > 0)
      function.results = {{0, system_call.result_size}};
    for (const std::size_t size : system_call.argument_sizes)
      if (size > 0)
        function.parameters.push_back({(function.parameters.size() + 1) * sizeof(Word), size});
    function.frame_bytes = (function.parameters.size() + 1) * sizeof(Word);
    function.code.resize(2);
    function.code[0].run = run_system_call;
    function.code[0].mode = &system_call - system_calls;
    function.code[0].checked_bytes = 1;
    function.code[1].flow = Flow::ret;
    return true;
  }
  return false;
}

} // namespace gpusim
