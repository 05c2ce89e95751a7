typedef struct {
  float x, y, z, mass;
} body;

__attribute__((reqd_work_group_size(BLOCK, 1, 1)))
kernel void nbody(global const body *bodies, global float *accelerations) {
  local body tile[BLOCK];
  const size_t t = get_local_id(0), i = get_global_id(0);
  const body self = bodies[i];
  float x = 0, y = 0, z = 0;
  for (size_t first = 0; first < get_global_size(0); first += BLOCK) {
    tile[t] = bodies[first + t];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < BLOCK; ++k) {
      const float dx = tile[k].x - self.x, dy = tile[k].y - self.y, dz = tile[k].z - self.z;
      const float inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
      const float scale = tile[k].mass * inverse * inverse * inverse;
      x += dx * scale;
      y += dy * scale;
      z += dz * scale;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  vstore3((float3)(x, y, z), i, accelerations);
}
