#define NO_HIT 1e30f
#define TOWARDS_LIGHT (float3)(0.48f, 0.8f, -0.36f)

typedef struct {
  float x, y, z, radius, albedo, mirror;
} sphere;

static float3 centre(global const sphere *ball) { return (float3)(ball->x, ball->y, ball->z); }
static float3 unit(float3 a) { return a * (1 / sqrt(dot(a, a))); }

static float distance_to(global const sphere *ball, float3 origin, float3 direction) {
  const float3 offset = centre(ball) - origin;
  const float along = dot(offset, direction);
  const float inside = along * along - dot(offset, offset) + ball->radius * ball->radius;
  if (inside <= 0)
    return NO_HIT;
  const float distance = along - sqrt(inside);
  return distance > NEAREST_HIT ? distance : NO_HIT;
}

static bool in_shadow(global const sphere *scene, int count, float3 place) {
  for (int k = 0; k < count; ++k)
    if (distance_to(&scene[k], place, TOWARDS_LIGHT) < NO_HIT)
      return true;
  return false;
}

// PoCL 7.1 crashes if this is inlined.
__attribute__((noinline))
static float trace(global const sphere *scene, int count, float3 direction) {
  float3 origin = 0;
  float light = 0, weight = 1;
  for (int bounce = 0; bounce < BOUNCES; ++bounce) {
    float nearest = NO_HIT;
    int hit = -1;
    for (int k = 0; k < count; ++k) {
      const float distance = distance_to(&scene[k], origin, direction);
      if (distance < nearest) {
        nearest = distance;
        hit = k;
      }
    }
    if (hit < 0)
      return light + weight * (0.6f + 0.4f * direction.y);
    global const sphere *ball = &scene[hit];
    origin += direction * nearest;
    const float3 normal = unit(origin - centre(ball));
    float facing = dot(normal, TOWARDS_LIGHT);
    if (facing <= 0 || in_shadow(scene, count, origin))
      facing = 0;
    light += weight * (1 - ball->mirror) * ball->albedo * (AMBIENT + facing);
    weight *= ball->mirror;
    if (weight == 0)
      break;
    direction -= normal * (2 * dot(direction, normal));
  }
  return light;
}

kernel void raytracer(global const sphere *scene, int count, global float *image) {
  const int column = get_global_id(0), row = get_global_id(1), side = get_global_size(0);
  const float pitch = 1.0f / side;
  image[row * side + column] =
      trace(scene, count, unit((float3)(pitch * column - 0.5f, 0.5f - pitch * row, 1)));
}
