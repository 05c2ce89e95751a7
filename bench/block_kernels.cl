// block_kernels.cpp, with the same algorithms and block shapes. BLOCK and TILE come from blocks.hpp.

__attribute__((reqd_work_group_size(BLOCK, 1, 1)))
kernel void reduce_blocks(global const float *values, global float *sums) {
  local float partial[BLOCK];
  const uint t = get_local_id(0);
  partial[t] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint half_ = BLOCK / 2; half_ > 0; half_ /= 2) {
    if (t < half_)
      partial[t] += partial[t + half_];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0)
    sums[get_group_id(0)] = partial[0];
}

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void multiply_tiles(global const float *a, global const float *b, global float *c) {
  local float a_tile[TILE][TILE], b_tile[TILE][TILE];
  const size_t x = get_local_id(0), y = get_local_id(1), n = get_global_size(0);
  const size_t column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (size_t first = 0; first < n; first += TILE) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < TILE; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
