#include "raytracer.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {

[[kernel]] void raytracer(std::span<const sphere> scene, int side, std::span<float> image) {
  for (auto [row, column] : kcc::grid2(side, side))
    image[row * side + column] =
        trace(scene.data(), static_cast<int>(scene.size()), camera_ray(side, row, column));
}

} // namespace bench::with_kcc
