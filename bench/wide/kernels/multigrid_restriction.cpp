// Multigrid's full weighting in double: each coarse point averages 27 points of the fine lattice.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int ny, uniform int nx,
                   const uniform double fine[], uniform double coarse[]) {
  const uniform int row = 2 * nx + 1;
  const uniform int plane = (2 * ny + 1) * row;
  const uniform double weight[3] = {0.25d, 0.5d, 0.25d};
  // Nine lines are summed first, so that a point takes three gathers and not 27.
  uniform double *uniform sums = uniform new uniform double[row];
  for (uniform int z = first; z < end; ++z)
    for (uniform int y = 0; y < ny; ++y) {
      const uniform double *uniform corner = fine + 2 * z * plane + 2 * y * row;
      foreach (x = 0 ... row) {
        double sum = 0;
        for (uniform int i = 0; i < 3; ++i)
          for (uniform int j = 0; j < 3; ++j)
            sum += weight[i] * weight[j] * corner[i * plane + j * row + x];
        sums[x] = sum;
      }
      foreach (x = 0 ... nx)
        coarse[(z * ny + y) * nx + x] =
            weight[0] * sums[2 * x] + weight[1] * sums[2 * x + 1] + weight[2] * sums[2 * x + 2];
    }
  delete[] sums;
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

constexpr double weight[3] = {0.25, 0.5, 0.25};

[[kernel]] void coarsen(kcc::view<const double, 3> fine, kcc::view<double, 3> coarse) {
  EACH3(z, y, x, coarse.extent(0), coarse.extent(1), coarse.extent(2)) {
    double sum = 0;
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < 3; ++j)
        for (int k = 0; k < 3; ++k)
          sum += weight[i] * weight[j] * weight[k] * fine(2 * z + i, 2 * y + j, 2 * x + k);
    coarse(z, y, x) = sum;
  }
}

const bool entered = enter("multigrid_restriction", [](workspace &memory) -> job {
  const int nz = memory.scaled(32), ny = 63, nx = 63;
  const auto fine = memory.random<double>((2 * nz + 1) * (2 * ny + 1) * (2 * nx + 1), -1, 1);
  const auto coarse = memory.result<double>(nz * ny * nx, 1e-15);
  return {[=] {
            coarsen(kcc::view(fine, {2 * nz + 1, 2 * ny + 1, 2 * nx + 1}),
                    kcc::view(coarse, {nz, ny, nx}));
          },
          in_parts(nz, ny, nx, fine, coarse)};
});

} // namespace
#endif
