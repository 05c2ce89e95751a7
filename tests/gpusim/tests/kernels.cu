// Compiled by Clang without the toolkit, and by nvcc, which adds the kernels that need its headers.
#include "portable.hpp"

#ifndef __NVCC__
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#endif

extern "C" __global__ void wander(portable::Odd odd, portable::Word *out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = portable::wander(i, odd);
}

extern "C" __global__ void multiply(const float *a, const float *b, float *c, int n) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x % 16, y = threadIdx.x / 16;
  const int column = blockIdx.x % (n / 16) * 16 + x, row = blockIdx.x / (n / 16) * 16 + y;
  float sum = 0;
  for (int tile = 0; tile < n; tile += 16) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

#ifdef __NVCC__
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> __device__ void evaluate(T x, T *out) {
  const T results[] = {sin(x * 100000), exp(x), log(x), pow(x, T(2.5)), erf(x), cbrt(x), atan(x)};
  for (int k = 0; k < 7; ++k)
    out[7 * threadIdx.x + k] = results[k];
}

extern "C" __global__ void math(float *singles, double *doubles) {
  evaluate((threadIdx.x + 1) / 8.0F, singles);
  evaluate((threadIdx.x + 1) / 8.0, doubles);
}

extern "C" __global__ void halves(int *out) {
  const int t = threadIdx.x;
  const __half2 pair = __floats2half2_rn(t, 2);
  const __half2 squares = __hfma2(pair, pair, pair);
  out[t] = __half2int_rn(__low2half(squares) - __high2half(squares)) +
           __bfloat162int_rz(__int2bfloat16_rn(t) * __float2bfloat16(4));
}

extern "C" __global__ void scan(int *out) {
  int sum = threadIdx.x;
  for (int distance = 1; distance < 8; distance *= 2) {
    const int before = __shfl_up_sync(~0U, sum, distance, 8);
    sum += threadIdx.x % 8 >= distance ? before : 0;
  }
  out[threadIdx.x] = sum + 1000 * __popc(__match_any_sync(~0U, threadIdx.x / 5)) +
                     10000 * __popc(__ballot_sync(~0U, threadIdx.x < 3));
}

extern "C" __global__ void rotate(int *data) {
  const auto grid = cooperative_groups::this_grid();
  const int next = data[(grid.thread_rank() + 40) % grid.size()];
  grid.sync();
  data[grid.thread_rank()] = next;
}

extern "C" __global__ void report(int n) {
  int *copy = new int(n);
  printf("%s %3d %.2f %llx%%\n", "got", *copy, n / 4.0, 1ULL << 40);
  delete copy;
  assert(n > 0);
}
#endif
