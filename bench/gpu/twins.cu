// The benchmark kernels in CUDA C++: the same algorithms and arithmetic as ../kernels, with
// restricted pointers, 32-bit indices, 128-bit accesses and a launch shape that fits the data.
// Lengths that are read four or sixteen at a time are multiples of that.
#include "../kernels/black_scholes.hpp"
#include "../kernels/histogram.hpp"
#include "../kernels/mandelbrot.hpp"
#include "../kernels/matmul.hpp"
#include "../kernels/nbody.hpp"
#include "../kernels/raytracer.hpp"
#include "../kernels/stencil.hpp"
#include "../kernels/transpose.hpp"
#include "../kernels/tree_reduction.hpp"
#include "everyday_twins.cuh"
#include "library_twins.cuh"

#include <cub/block/block_reduce.cuh>

using namespace bench;

#define TWIN(threads) extern "C" __global__ void __launch_bounds__(threads)

static __device__ unsigned along_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
static __device__ unsigned along_y() { return blockIdx.y * blockDim.y + threadIdx.y; }

TWIN(256)
triad(float s, unsigned quads, const float4 *__restrict__ b, const float4 *__restrict__ c,
      float4 *__restrict__ a) {
  const unsigned i = along_x();
  if (i >= quads)
    return;
  const float4 p = b[i], q = c[i];
  a[i] = {p.x + s * q.x, p.y + s * q.y, p.z + s * q.z, p.w + s * q.w};
}

TWIN(transpose_tile *transpose_rows)
transpose(unsigned order, const float *__restrict__ in, float *__restrict__ out) {
  __shared__ float tile[transpose_tile][transpose_tile + 1];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const unsigned left = blockIdx.x * transpose_tile, top = blockIdx.y * transpose_tile;
#pragma unroll
  for (unsigned j = 0; j < transpose_tile; j += transpose_rows)
    tile[y + j][x] = in[(top + y + j) * order + left + x];
  __syncthreads();
#pragma unroll
  for (unsigned j = 0; j < transpose_tile; j += transpose_rows)
    out[(left + y + j) * order + top + x] = tile[x][y + j];
}

TWIN(256)
black_scholes(unsigned quads, const float4 *__restrict__ spots, const float4 *__restrict__ strikes,
              const float4 *__restrict__ years, float4 *__restrict__ call,
              float4 *__restrict__ put) {
  const unsigned i = along_x();
  if (i >= quads)
    return;
  const float4 s = spots[i], k = strikes[i], t = years[i];
  const prices x = price_option(s.x, k.x, t.x), y = price_option(s.y, k.y, t.y),
               z = price_option(s.z, k.z, t.z), w = price_option(s.w, k.w, t.w);
  call[i] = {x.call, y.call, z.call, w.call};
  put[i] = {x.put, y.put, z.put, w.put};
}

TWIN(256) stencil(int rows, int columns, const float *__restrict__ in, float *__restrict__ out) {
  const int i = along_y(), j = along_x();
  if (i >= rows || j >= columns)
    return;
  const float *here = in + (i * columns + j);
  const bool on_border = i == 0 || j == 0 || i == rows - 1 || j == columns - 1;
  out[i * columns + j] =
      on_border ? *here : diffuse(*here, here[-columns], here[columns], here[-1], here[1]);
}

TWIN(matmul_tile *matmul_tile)
matmul(unsigned order, const float *__restrict__ a, const float *__restrict__ b,
       float *__restrict__ c) {
  constexpr unsigned tile = matmul_tile;
  __shared__ __align__(16) float a_tile[tile][tile], b_tile[tile][tile];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const unsigned column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
  a += row * order + x;
  b += y * order + column;
  float sum = 0;
  for (unsigned first = 0; first < order; first += tile, a += tile, b += tile * order) {
    a_tile[y][x] = *a;
    b_tile[y][x] = *b;
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < tile; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * order + column] = sum;
}

TWIN(nbody_block)
nbody(unsigned count, const body *__restrict__ bodies, acceleration *__restrict__ accelerations) {
  __shared__ body tile[nbody_block];
  const body self = bodies[along_x()];
  acceleration sum{};
  for (unsigned first = 0; first < count; first += nbody_block) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (unsigned k = 0; k < nbody_block; ++k)
      sum = add_pull(sum, self, tile[k]);
    __syncthreads();
  }
  accelerations[along_x()] = sum;
}

TWIN(256) mandelbrot(int side, int limit, int *__restrict__ steps) {
  const int row = along_y(), column = along_x();
  const float pitch = plane_side / static_cast<float>(side);
  if (row < side && column < side)
    steps[row * side + column] = escape_time(plane_left + pitch * static_cast<float>(column),
                                             plane_top + pitch * static_cast<float>(row), limit);
}

TWIN(reduction_block) tree_reduction(const float *__restrict__ values, float *__restrict__ sums) {
  __shared__ float partial[reduction_block];
  const unsigned t = threadIdx.x;
  partial[t] = values[along_x()];
  __syncthreads();
#pragma unroll
  for (unsigned half = reduction_block / 2; half > 0; half /= 2) {
    if (t < half)
      partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0)
    sums[blockIdx.x] = partial[0];
}

TWIN(256)
spmv(unsigned rows, const int *__restrict__ starts, const int *__restrict__ columns,
     const float *__restrict__ values, const float *__restrict__ x, float *__restrict__ y) {
  const unsigned row = along_x();
  if (row >= rows)
    return;
  float sum = 0;
  for (int k = starts[row], end = starts[row + 1]; k < end; ++k)
    sum += values[k] * x[columns[k]];
  y[row] = sum;
}

TWIN(histogram_bins)
histogram(unsigned chunks, const uint4 *__restrict__ bytes, unsigned *__restrict__ counts) {
  __shared__ unsigned bins[histogram_bins];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = along_x(); i < chunks; i += gridDim.x * histogram_bins) {
    const uint4 chunk = bytes[i];
    const unsigned words[] = {chunk.x, chunk.y, chunk.z, chunk.w};
#pragma unroll
    for (unsigned k = 0; k < sizeof chunk; ++k)
      atomicAdd(&bins[words[k / 4] >> k % 4 * 8 & 0xff], 1U);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

TWIN(256)
shuffle_reduction(unsigned quads, const float4 *__restrict__ values, float *__restrict__ total) {
  float sum = 0;
  for (unsigned i = along_x(); i < quads; i += gridDim.x * blockDim.x) {
    const float4 v = values[i];
    sum += (v.x + v.y) + (v.z + v.w);
  }
#pragma unroll
  for (unsigned distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, sum);
}

TWIN(256)
raytracer(const sphere *__restrict__ scene, int count, int side, float *__restrict__ image) {
  const int row = along_y(), column = along_x();
  if (row < side && column < side)
    image[row * side + column] = trace(scene, count, camera_ray(side, row, column));
}

/// CUB combines a block's sums. The block that arrives last adds those of all blocks.
TWIN(256)
dot(unsigned pairs, const double2 *__restrict__ a, const double2 *__restrict__ b, double *parts,
    unsigned *arrived, double *total) {
  using reducer = cub::BlockReduce<double, 256>;
  __shared__ reducer::TempStorage scratch;
  __shared__ bool is_last;
  double sum = 0;
  for (unsigned i = along_x(); i < pairs; i += gridDim.x * blockDim.x)
    sum += a[i].x * b[i].x + a[i].y * b[i].y;
  sum = reducer(scratch).Sum(sum);
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(arrived, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last)
    return;
  __threadfence();
  sum = 0;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x)
    sum += parts[i];
  sum = reducer(scratch).Sum(sum);
  if (threadIdx.x == 0)
    *total = sum;
}
