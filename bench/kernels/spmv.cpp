#include "spmv.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {

[[kernel]] void spmv(sparse_matrix a, std::span<const float> x, std::span<float> y) {
  for (auto row : kcc::grid(y.size())) {
    float sum = 0;
    for (int k = a.starts[row]; k < a.starts[row + 1]; ++k)
      sum += a.values[k] * x[a.columns[k]];
    y[row] = sum;
  }
}

} // namespace bench::with_kcc
