// What --math=uniform promised in kcc 0.1: casts that saturate, and one shape for a plain call.
#include "../Check.h"

#include <kcc/kcc.hpp>

namespace {

[[kernel]] void evaluate(float x, std::span<float> out, std::span<unsigned> shape) {
  for (auto i : kcc::grid(out.size()))
    out[i] = std::sin(x + i) * std::exp(x) + std::log(x) + static_cast<unsigned char>(x * 1000);
  if (kcc::global_idx() == 0)
    shape[0] = kcc::grid_dim().x, shape[1] = kcc::block_dim().x;
}

} // namespace

extern "C" void ENTRY() {
  float out[2] = {};
  unsigned shape[2] = {};
  evaluate(4.7f, out, shape);
  CHECK(std::abs(out[0] - 146.6088f) < 1e-3f && std::abs(out[1] - 196.0012f) < 1e-3f);
  CHECK(shape[0] == 256 && shape[1] == 256);
}
