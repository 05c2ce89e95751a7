static void atomic_add_float(volatile global float *total, float value) {
  uint old;
  do
    old = as_uint(*total);
  while (atomic_cmpxchg((volatile global uint *)total, old, as_uint(as_float(old) + value)) != old);
}

__attribute__((reqd_work_group_size(BLOCK, 1, 1), intel_reqd_sub_group_size(32)))
kernel void shuffle_reduction(global const float *values, global float *total) {
  const size_t first = get_group_id(0) * BLOCK * EACH + get_local_id(0);
  float sum = 0;
  for (uint k = 0; k < EACH; ++k)
    sum += values[first + k * BLOCK];
  for (uint distance = 16; distance > 0; distance /= 2)
    sum += sub_group_shuffle_xor(sum, distance);
  if (get_sub_group_local_id() == 0)
    atomic_add_float(total, sum);
}
