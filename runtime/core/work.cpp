#include "runtime/core/work.hpp"

#include "runtime/core/shape.hpp"

#include <algorithm>
#include <cmath>

namespace kcc::detail {
namespace {

// In floating point nothing overflows, and a count need not be exact.
double value_of(abi::block_word word, const argument_block &block) {
  return word.size == 0 ? 0
         : word.size == sizeof(std::int32_t)
             ? block.read<std::int32_t>(word.offset)
             : static_cast<double>(block.read<std::int64_t>(word.offset));
}

double iterations_of(const abi::loop_count &loop, const argument_block &block) {
  double product = 1;
  for (const auto &[word, less, bias, divisor] : loop.factors) {
    const double factor = value_of(word, block) - value_of(less, block) + static_cast<double>(bias);
    if (factor < 0) // A large unsigned number looks like this.
      return INFINITY;
    product *= factor / static_cast<double>(divisor);
  }
  return product;
}

unsigned iterations_per_thread(const kernel_code &code) {
  const abi::kernel &kernel = code.descriptor;
  if (!(kernel.flags & abi::phased))
    return code.entry == kernel.entry ? 1 : kernel.hints->fast_run;
  // Each block adds to the cost of the barriers round a loop.
  constexpr unsigned light_iterations = 4;
  return kernel.flags & abi::uneven_work ? 1 : light_iterations;
}

} // namespace

void fit_to_work(shape &filling, const kernel_code &code, const argument_block &block) {
  const abi::launch_hints &hints = hints_of(code.descriptor);
  if (hints.loop_total == 0)
    return;
  double most = 1;
  for (const abi::loop_count &loop : std::span(hints.loops, hints.loop_total))
    most = std::max(most, iterations_of(loop, block));
  const auto per_block = static_cast<double>(volume(filling.block) * iterations_per_thread(code));
  filling.grid.x =
      static_cast<unsigned>(std::min<double>(filling.grid.x, std::ceil(most / per_block)));
}

} // namespace kcc::detail
