__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void matmul(global const float *a, global const float *b, global float *c) {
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
