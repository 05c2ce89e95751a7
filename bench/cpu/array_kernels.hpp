// out = (a + b) * (a - c) + b * 0.5, in two ways.
#pragma once

#include <span>

namespace bench::five_operators {

using input = std::span<const float>;
void as_expression(input a, input b, input c, std::span<float> out);
void as_kernel(input a, input b, input c, std::span<float> out);

} // namespace bench::five_operators
