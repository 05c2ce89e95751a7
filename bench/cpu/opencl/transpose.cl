__attribute__((reqd_work_group_size(TILE, ROWS, 1)))
kernel void transpose(global const float *in, global float *out) {
  local float tile[TILE][TILE + 1];
  const size_t x = get_local_id(0), y = get_local_id(1), order = get_global_size(0);
  const size_t left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  for (uint j = 0; j < TILE; j += ROWS)
    tile[y + j][x] = in[(top + y + j) * order + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint j = 0; j < TILE; j += ROWS)
    out[(left + y + j) * order + top + x] = tile[x][y + j];
}
