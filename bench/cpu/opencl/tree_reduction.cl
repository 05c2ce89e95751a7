__attribute__((reqd_work_group_size(BLOCK, 1, 1)))
kernel void tree_reduction(global const float *values, global float *sums) {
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
