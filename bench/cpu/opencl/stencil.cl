kernel void stencil(global const float *in, global float *out) {
  const size_t i = get_global_id(1), rows = get_global_size(1);
  const size_t j = get_global_id(0), columns = get_global_size(0), k = i * columns + j;
  if (i == 0 || j == 0 || i == rows - 1 || j == columns - 1)
    out[k] = in[k];
  else
    out[k] = 0.5f * in[k] + 0.125f * (in[k - columns] + in[k + columns] + in[k - 1] + in[k + 1]);
}
