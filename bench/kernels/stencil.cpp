#include "stencil.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {
namespace {

[[kernel]] void diffuse_field(kcc::view<const float, 2> in, kcc::view<float, 2> out) {
  const auto rows = out.extent(0), columns = out.extent(1);
  for (auto [i, j] : kcc::grid2(rows, columns)) {
    if (i == 0 || j == 0 || i == rows - 1 || j == columns - 1)
      out(i, j) = in(i, j);
    else
      out(i, j) = diffuse(in(i, j), in(i - 1, j), in(i + 1, j), in(i, j - 1), in(i, j + 1));
  }
}

} // namespace

void stencil(int rows, int columns, std::span<const float> in, std::span<float> out) {
  diffuse_field(kcc::view(in, {rows, columns}), kcc::view(out, {rows, columns}));
}

} // namespace bench::with_kcc
