#include "array_kernels.hpp"

#include <kcc/array.hpp>

namespace bench::five_operators {

void as_expression(input a, input b, input c, std::span<float> out) {
  const kcc::view x(a, {a.size()}), y(b, {b.size()}), z(c, {c.size()});
  kcc::assign(kcc::view(out, {out.size()}), (x + y) * (x - z) + y * 0.5);
}

[[kernel]] void as_kernel(input a, input b, input c, std::span<float> out) {
  for (auto i : kcc::grid(out.size()))
    out[i] = (a[i] + b[i]) * (a[i] - c[i]) + b[i] * 0.5f;
}

} // namespace bench::five_operators
