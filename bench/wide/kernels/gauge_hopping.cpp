// Lattice QCD's forward hops: a complex 3 by 3 link times the colours of each of four neighbours.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int sites,
                   const uniform int neighbours[], const uniform float links[],
                   const uniform float quark[], uniform float hopped[]) {
  foreach (site = first ... end) {
    float sum[6] = {0, 0, 0, 0, 0, 0};
    for (uniform int direction = 0; direction < 4; ++direction) {
      const int next = neighbours[direction * sites + site];
      float colours[6];
      for (uniform int k = 0; k < 6; ++k) colours[k] = quark[k * sites + next];
      for (uniform int row = 0; row < 3; ++row)
        for (uniform int column = 0; column < 3; ++column) {
          const uniform int plane = 2 * (9 * direction + 3 * row + column);
          const float re = links[plane * sites + site], im = links[(plane + 1) * sites + site];
          sum[2 * row] += re * colours[2 * column] - im * colours[2 * column + 1];
          sum[2 * row + 1] += re * colours[2 * column + 1] + im * colours[2 * column];
        }
    }
    for (uniform int k = 0; k < 6; ++k) hopped[k * sites + site] = sum[k];
  }
}
// clang-format on
#else
#include "../wide.hpp"

#include <complex>

namespace {

std::complex<float> component(kcc::view<const float, 2> planes, int index, int site) {
  return {planes(2 * index, site), planes(2 * index + 1, site)};
}

[[kernel]] void gauge_hopping(kcc::view<const int, 2> neighbours, kcc::view<const float, 2> links,
                              kcc::view<const float, 2> quark, kcc::view<float, 2> hopped) {
  const int sites = quark.extent(1);
  EACH(site, sites) {
    std::complex<float> sum[3];
    for (int direction = 0; direction < 4; ++direction) {
      std::complex<float> colours[3];
      for (int k = 0; k < 3; ++k)
        colours[k] = component(quark, k, neighbours(direction, site));
      for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
          sum[row] += component(links, 9 * direction + 3 * row + column, site) * colours[column];
    }
    for (int k = 0; k < 3; ++k) {
      hopped(2 * k, site) = sum[k].real();
      hopped(2 * k + 1, site) = sum[k].imag();
    }
  }
}

const bool entered = enter("gauge_hopping", [](workspace &memory) -> job {
  constexpr int side = 12;
  const int sites = memory.scaled(192) * side * side;
  const auto neighbours = memory.input(4 * sites, [=](std::size_t i) {
    const int helical_steps[] = {1, side, side * side, side * side * side};
    return static_cast<int>((i + helical_steps[i / sites]) % sites);
  });
  const auto links = memory.random(72 * sites, -0.6f, 0.6f);
  const auto quark = memory.random(6 * sites, -1, 1);
  const auto hopped = memory.result(6 * sites, 1e-5);
  return {[=] {
            gauge_hopping(kcc::view(neighbours, {4, sites}), kcc::view(links, {72, sites}),
                          kcc::view(quark, {6, sites}), kcc::view(hopped, {6, sites}));
          },
          in_parts(sites, sites, neighbours, links, quark, hopped)};
});

} // namespace
#endif
