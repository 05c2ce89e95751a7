#pragma once

#include <span>

namespace bench {

/// Compressed sparse rows: row `i` has the entries from `starts[i]` up to `starts[i + 1]`.
struct sparse_matrix {
  std::span<const int> starts, columns;
  std::span<const float> values;
};

namespace with_kcc {
/// y = a x
void spmv(sparse_matrix a, std::span<const float> x, std::span<float> y);
} // namespace with_kcc

} // namespace bench
