#include "bench/kernels/spmv.hpp"
#include "bench/cpu/workloads.hpp"

#include <numeric>

namespace bench {
namespace {

/// Rows have up to this many entries, at most `reach` columns from the diagonal, as in a mesh.
constexpr int longest_row = 32, reach = 2048;

float row_times(sparse_matrix a, std::size_t row, const float *x) {
  float sum = 0;
  for (int k = a.starts[row]; k < a.starts[row + 1]; ++k)
    sum += a.values[k] * x[a.columns[k]];
  return sum;
}

float row_times_in_lanes(sparse_matrix a, std::size_t row, const float *x) {
  float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(4)
  for (int k = a.starts[row]; k < a.starts[row + 1]; ++k)
    sum += a.values[k] * x[a.columns[k]];
  return sum;
}

template <auto RowTimes> void by_rows(sparse_matrix a, const float *x, std::span<float> y) {
#pragma omp parallel for schedule(guided, 1024) firstprivate(a, x, y)
  for (std::size_t row = 0; row < y.size(); ++row)
    y[row] = RowTimes(a, row, x);
}

array<int> random_starts(std::size_t rows) {
  array<int> starts = tabulate(
      rows + 1, [](std::size_t i) -> int { return random_between(1, longest_row + 1, 1, i); });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  return starts;
}

array<int> random_columns(const array<int> &starts) {
  const int rows = std::ssize(starts) - 1;
  array<int> columns(starts.back());
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    for (int k = starts[row]; k < starts[row + 1]; ++k)
      columns[k] =
          std::clamp(row + static_cast<int>(random_between(-reach, reach, 2, k)), 0, rows - 1);
    std::sort(columns.begin() + starts[row], columns.begin() + starts[row + 1]);
  }
  return columns;
}

} // namespace

result workloads::spmv(contest &race) {
  const std::size_t rows = race.scaled(400'000, 1, 1024);
  const array<int> starts = random_starts(rows), columns = random_columns(starts);
  const array<float> values = whole_numbers(columns.size(), 3), x = whole_numbers(rows, 4);
  const sparse_matrix a{starts, columns, values};
  const array<float> expected =
      tabulate(rows, [&](std::size_t row) { return row_times(a, row, x.data()); });
  array<float> y(rows);

  race.add_kcc([&] { with_kcc::spmv(a, x, y); });
  race.add_openmp("scalar rows", [&] { by_rows<row_times>(a, x.data(), y); });
  race.add_openmp("simd rows", [&] { by_rows<row_times_in_lanes>(a, x.data(), y); });
  race.add_opencl({"spmv", {starts, columns, values, x, y}, {rows}});
  return race.run(counted(values.size(), "entries"), values.size(), writes(y, expected));
}

} // namespace bench
