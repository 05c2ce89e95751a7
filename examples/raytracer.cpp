// A path tracer in ordinary C++. Only render() knows that it may run on a GPU.
//
//   kcc run raytracer.cpp -- [PICTURE.bmp [WIDTH [SAMPLES]]]

#include <kcc/kcc.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <numbers>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

struct vec3 {
  float x, y, z;
};

vec3 operator+(vec3 a, vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
vec3 operator-(vec3 a, vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
vec3 operator*(vec3 a, vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
vec3 operator*(vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
vec3 normalize(vec3 a) { return a * (1 / std::sqrt(dot(a, a))); }
vec3 mix(vec3 a, vec3 b, float t) { return a + (b - a) * t; }
vec3 reflect(vec3 direction, vec3 normal) {
  return direction - normal * (2 * dot(direction, normal));
}

/// Small enough to keep one for each pixel, so the picture does not depend on the threads.
struct random_numbers {
  std::uint64_t state;

  /// In [0, 1).
  float next() {
    state = (state ^ state >> 29) * 6364136223846793005u + 1442695040888963407u;
    return static_cast<float>(state >> 40) * 0x1p-24f;
  }

  vec3 direction() {
    float z = 2 * next() - 1, angle = 2 * std::numbers::pi_v<float> * next();
    float radius = std::sqrt(1 - z * z);
    return {radius * std::cos(angle), radius * std::sin(angle), z};
  }
};

enum class material { matte, tiled, lacquer, metal, glass };

struct sphere {
  vec3 centre;
  float radius;
  vec3 colour;
  material surface;
};

struct ray {
  vec3 origin, direction;

  vec3 at(float distance) const { return origin + direction * distance; }
};

struct hit {
  const sphere *object = nullptr;
  float distance = 1e9f;
};

hit nearest_hit(const ray &r, std::span<const sphere> scene) {
  constexpr float margin = 2e-3f; // Keeps a ray from hitting the surface that it has just left.
  hit nearest;
  for (const sphere &s : scene) {
    vec3 offset = s.centre - r.origin;
    float along = dot(offset, r.direction);
    float half_chord_squared = s.radius * s.radius - dot(offset, offset) + along * along;
    if (half_chord_squared < 0)
      continue;
    float half_chord = std::sqrt(half_chord_squared);
    float distance = along - half_chord > margin ? along - half_chord : along + half_chord;
    if (distance > margin && distance < nearest.distance)
      nearest = {&s, distance};
  }
  return nearest;
}

vec3 sky(vec3 direction) {
  float height = std::clamp(3 * direction.y + 0.2f, 0.f, 1.f);
  return mix({0.85f, 0.72f, 0.6f}, {0.16f, 0.32f, 0.68f}, std::sqrt(height));
}

vec3 sunlight(vec3 point, vec3 normal, std::span<const sphere> scene, random_numbers &random) {
  vec3 to_sun = normalize(vec3{-0.7f, 0.65f, 0.45f} + random.direction() * 0.06f);
  if (nearest_hit({point, to_sun}, scene).object)
    return {};
  return vec3{1.1f, 0.9f, 0.6f} * std::max(dot(normal, to_sun), 0.f);
}

/// Schlick's estimate of the share of light that a clear surface mirrors.
float reflectance(float cosine) { return 0.04f + 0.96f * std::pow(1 - std::min(cosine, 1.f), 5.f); }

vec3 cross_glass(vec3 direction, vec3 normal, random_numbers &random) {
  bool entering = dot(direction, normal) < 0;
  vec3 facing = entering ? normal : normal * -1;
  float ratio = entering ? 1 / 1.5f : 1.5f, cosine = -dot(direction, facing);
  float refracted_cosine_squared = 1 - ratio * ratio * (1 - cosine * cosine);
  if (refracted_cosine_squared < 0 || random.next() < reflectance(cosine))
    return reflect(direction, facing);
  return direction * ratio + facing * (ratio * cosine - std::sqrt(refracted_cosine_squared));
}

vec3 colour_at(const sphere &s, vec3 point) {
  float column = std::floor(point.x + point.z / 2), row = std::floor(point.z - point.x / 2);
  bool dark = static_cast<int>(column + row) % 2 != 0;
  return s.surface == material::tiled && dark ? s.colour * 0.3f : s.colour;
}

vec3 trace(ray r, std::span<const sphere> scene, random_numbers &random) {
  vec3 light{}, filter{1, 1, 1};
  for (int bounce = 0; bounce < 8; ++bounce) {
    auto [object, distance] = nearest_hit(r, scene);
    if (!object)
      return light + filter * sky(r.direction);

    vec3 point = r.at(distance), normal = normalize(point - object->centre), onward;
    if (object->surface == material::lacquer &&
        random.next() < reflectance(-dot(r.direction, normal))) {
      r = {point, reflect(r.direction, normal)};
      continue;
    }
    filter = filter * colour_at(*object, point);
    if (object->surface == material::glass) {
      onward = cross_glass(r.direction, normal, random);
    } else if (object->surface == material::metal) {
      onward = reflect(r.direction, normal) + random.direction() * 0.03f;
    } else {
      light = light + filter * sunlight(point, normal, scene, random);
      onward = normal + random.direction() * 0.999f;
    }
    r = {point + normal * (dot(onward, normal) > 0 ? 1e-3f : -1e-3f), normalize(onward)};
  }
  return light;
}

/// \p u and \p v run right and up from the picture's centre, in units of its width.
ray camera_ray(float u, float v) {
  constexpr vec3 eye{0, 1.9f, 9}, forward{0, -0.12f, -1}, right{1, 0, 0}, up{0, 1, -0.12f};
  return {eye, normalize(forward + right * u + up * v)};
}

std::uint8_t to_byte(float intensity) {
  return static_cast<std::uint8_t>(255 * std::pow(std::clamp(intensity, 0.f, 1.f), 1 / 2.2f));
}

struct pixel {
  std::uint8_t blue, green, red;
};

/// Rows go from the bottom up, as in a BMP file.
[[kernel]] void render(std::span<const sphere> scene, int width, int height, int samples,
                       std::span<pixel> picture) {
  for (auto [y, x] : kcc::grid2(height, width)) {
    const int index = y * width + x;
    random_numbers random{index * 0x9e3779b97f4a7c15u};
    vec3 sum{};
    for (int sample = 0; sample < samples; ++sample) {
      float u = (x + random.next() - 0.5f * width) / width;
      float v = (y + random.next() - 0.5f * height) / width;
      sum = sum + trace(camera_ray(u, v), scene, random);
    }
    picture[index] = {to_byte(sum.z / samples), to_byte(sum.y / samples), to_byte(sum.x / samples)};
  }
}

std::vector<sphere> make_scene() {
  constexpr float planet = 200;
  std::vector<sphere> scene{{{0, -planet, 0}, planet, {0.6f, 0.6f, 0.58f}, material::tiled}};
  auto place = [&](float x, float z, float radius, vec3 colour, material surface) {
    float ground = std::sqrt(planet * planet - x * x - z * z) - planet;
    scene.push_back({{x, ground + radius, z}, radius, colour, surface});
  };
  place(-2.3f, 0, 1, {0.75f, 0.05f, 0.04f}, material::lacquer);
  place(0, 0.8f, 1, {0.97f, 0.99f, 0.98f}, material::glass);
  place(2.3f, 0, 1, {0.92f, 0.7f, 0.32f}, material::metal);
  place(-1.3f, -4, 1.3f, {0.85f, 0.87f, 0.9f}, material::metal);
  place(-2.5f, 2.6f, 0.35f, {0.05f, 0.2f, 0.7f}, material::lacquer);
  place(-1.1f, 3.2f, 0.25f, {0.85f, 0.55f, 0.05f}, material::matte);
  place(1.1f, 3.1f, 0.3f, {0.05f, 0.5f, 0.2f}, material::lacquer);
  place(2.4f, 2.7f, 0.3f, {0.7f, 0.85f, 1}, material::glass);
  place(4.6f, -3, 0.6f, {0.4f, 0.1f, 0.6f}, material::lacquer);
  place(-5.2f, -3.5f, 0.5f, {0.05f, 0.5f, 0.55f}, material::matte);
  return scene;
}

/// The width must be a multiple of 4, which spares the rows their padding.
void write_bmp(const std::string &path, std::span<const pixel> picture, int width, int height) {
  constexpr int header_bytes = 54, info_bytes = 40, one_plane_of_24_bits = 24 << 16 | 1;
  const int bytes = static_cast<int>(picture.size_bytes());
  const std::int32_t header[13] = {header_bytes + bytes, 0, header_bytes, info_bytes, width, height,
                                   one_plane_of_24_bits};
  std::ofstream file(path, std::ios::binary);
  file << "BM";
  file.write(reinterpret_cast<const char *>(header), sizeof header);
  file.write(reinterpret_cast<const char *>(picture.data()), bytes);
  if (!file.flush())
    throw std::runtime_error("cannot write " + path);
}

int main(int argc, char **argv) try {
  const std::string path = argc > 1 ? argv[1] : "raytracer.bmp";
  const int width = argc > 2 ? std::stoi(argv[2]) : 1280, height = width * 9 / 16;
  const int samples = argc > 3 ? std::stoi(argv[3]) : 64;
  if (width < 4 || width > 16384 || width % 4 != 0 || samples < 1)
    throw std::invalid_argument("the width must be a multiple of 4 up to 16384, and the number of "
                                "samples at least 1");

  const std::vector<sphere> scene = make_scene();
  std::vector<pixel> picture(static_cast<std::size_t>(width) * height);
  const std::string device(kcc::current_device().name());

  const auto start = std::chrono::steady_clock::now();
  render(scene, width, height, samples, picture);
  const auto time = std::chrono::steady_clock::now() - start;

  write_bmp(path, picture, width, height);
  std::cout << "Rendered " << width << 'x' << height << " pixels, " << samples
            << " samples each, on " << device << " in " << time / std::chrono::milliseconds(1)
            << " ms: " << path << '\n';
} catch (const std::exception &error) {
  std::cerr << "raytracer: " << error.what() << '\n';
  return 1;
}
