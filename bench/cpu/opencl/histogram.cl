// Each thread takes one run of neighbouring bytes, which suits a CPU better than a grid stride.
__attribute__((reqd_work_group_size(BINS, 1, 1)))
kernel void histogram(ulong size, global const uchar *bytes, global uint *counts) {
  local uint bins[BINS];
  const size_t t = get_local_id(0), each = size / get_global_size(0);
  bins[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t k = 0; k < each; ++k)
    atomic_inc(&bins[bytes[get_global_id(0) * each + k]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[t], bins[t]);
}
