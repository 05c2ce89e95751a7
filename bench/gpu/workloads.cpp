#include "inputs.hpp"

#include "../kernels/black_scholes.hpp"
#include "../kernels/histogram.hpp"
#include "../kernels/mandelbrot.hpp"
#include "../kernels/matmul.hpp"
#include "../kernels/nbody.hpp"
#include "../kernels/raytracer.hpp"
#include "../kernels/serial.hpp"
#include "../kernels/shuffle_reduction.hpp"
#include "../kernels/spmv.hpp"
#include "../kernels/stencil.hpp"
#include "../kernels/transpose.hpp"
#include "../kernels/tree_reduction.hpp"
#include "../kernels/triad.hpp"

namespace bench::gpu {
namespace {

contest triad(twin other, bool small) {
  const unsigned n = small ? 5000 : 1 << 27;
  const memory<float> b = floats(n), c = floats(n), ours(n), theirs(n);
  return {[=] { with_kcc::triad(3, b.span(), c.span(), ours.span()); },
          [=] { other(blocks_for(n / 4), block, 3.f, n / 4, b.data(), c.data(), theirs.data()); },
          close(ours, theirs, 1e-6), 12.0 * n};
}

contest transpose(twin other, bool small) {
  const unsigned order = small ? 96 : 8192, tiles = order / transpose_tile, n = order * order;
  const memory<float> in = floats(n), ours(n), theirs(n);
  return {[=] { with_kcc::transpose(order, in.span(), ours.span()); },
          [=] {
            other({tiles, tiles}, {transpose_tile, transpose_rows}, order, in.data(),
                  theirs.data());
          },
          close(ours, theirs, 0), 8.0 * n};
}

contest black_scholes(twin other, bool small) {
  const std::size_t n = small ? 2000 : 1 << 26;
  const memory<float> spot = floats(n, 5, 30), strike = floats(n, 1, 100),
                      years = floats(n, 0.25f, 10), ours(2 * n), theirs(2 * n);
  return {[=] {
            with_kcc::black_scholes({spot.span(), strike.span(), years.span()},
                                    ours.span().first(n), ours.span().last(n));
          },
          [=, quads = static_cast<unsigned>(n / 4)] {
            other(blocks_for(quads), block, quads, spot.data(), strike.data(), years.data(),
                  theirs.data(), theirs.data() + n);
          },
          close(ours, theirs, 1e-4), 20.0 * n};
}

contest stencil(twin other, bool small) {
  const int side = small ? 75 : 8192, n = side * side;
  const memory<float> in = floats(n), ours(n), theirs(n);
  return {[=] { with_kcc::stencil(side, side, in.span(), ours.span()); },
          [=] { other(tiles_for(side), tile, side, side, in.data(), theirs.data()); },
          close(ours, theirs, 1e-6), 8.0 * n};
}

contest matmul(twin other, bool small) {
  const unsigned order = small ? 48 : 2048, tiles = order / matmul_tile, n = order * order;
  const memory<float> a = floats(n), b = floats(n), ours(n), theirs(n);
  return {[=] { with_kcc::matmul(order, a.span(), b.span(), ours.span()); },
          [=] {
            other({tiles, tiles}, {matmul_tile, matmul_tile}, order, a.data(), b.data(),
                  theirs.data());
          },
          close(ours, theirs, 1e-5)};
}

contest nbody(twin other, bool small) {
  const unsigned n = small ? 2 * nbody_block : 1 << 17;
  const memory<body> bodies = generated(
      n, [=] { return body{between(-1, 1), between(-1, 1), between(-1, 1), between(1, 2) / n}; });
  const memory<float> ours(3 * n), theirs(3 * n);
  return {
      [=] { with_kcc::nbody(bodies.span(), {reinterpret_cast<acceleration *>(ours.data()), n}); },
      [=] { other(n / nbody_block, nbody_block, n, bodies.data(), theirs.data()); },
      close(ours, theirs, 1e-4)};
}

contest mandelbrot(twin other, bool small) {
  const int side = small ? 50 : 4096, limit = small ? 40 : 500;
  const memory<int> ours(side * side), theirs(side * side);
  return {[=] { with_kcc::mandelbrot(side, limit, ours.span()); },
          [=] { other(tiles_for(side), tile, side, limit, theirs.data()); },
          close(ours, theirs, 0, 0.01)};
}

contest tree_reduction(twin other, bool small) {
  const unsigned blocks = small ? 5 : 1 << 19, n = blocks * reduction_block;
  const memory<float> values = floats(n), ours(blocks), theirs(blocks);
  return {[=] { with_kcc::tree_reduction(values.span(), ours.span()); },
          [=] { other(blocks, reduction_block, values.data(), theirs.data()); },
          close(ours, theirs, 0), 4.0 * n};
}

contest spmv(twin other, bool small) {
  const unsigned rows = small ? 700 : 1 << 22;
  int entries = 0;
  const memory<int> starts = generated(
      rows + 1, [&] { return std::exchange(entries, entries + static_cast<int>(between(1, 24))); });
  const memory<int> columns =
      generated(entries, [=] { return static_cast<int>(between(0, rows - 1.f)); });
  const memory<float> values = floats(entries), x = floats(rows), ours(rows), theirs(rows);
  return {[=] {
            with_kcc::spmv({starts.span(), columns.span(), values.span()}, x.span(), ours.span());
          },
          [=] {
            other(blocks_for(rows), block, rows, starts.data(), columns.data(), values.data(),
                  x.data(), theirs.data());
          },
          close(ours, theirs, 1e-5)};
}

contest histogram(twin other, bool small) {
  const unsigned n = small ? 16'000 : 1 << 28, blocks = other.resident_blocks(histogram_bins);
  const auto bytes = generated(n, [] { return static_cast<std::uint8_t>(between(0, 255.9f)); });
  const memory<unsigned> ours(histogram_bins), theirs(histogram_bins);
  return {[=] { with_kcc::histogram(bytes.span(), ours.span()); },
          [=] { other(blocks, histogram_bins, n / 16, bytes.data(), theirs.data()); },
          close(ours, theirs, 0), 1.0 * n};
}

contest shuffle_reduction(twin other, bool small) {
  const unsigned n = small ? 20'000 : 1 << 27, blocks = other.resident_blocks(block);
  const memory<float> values = floats(n), ours(1), theirs(1);
  return {[=] { with_kcc::shuffle_reduction(values.span(), ours.span()); },
          [=] { other(blocks, block, n / 4, values.data(), theirs.data()); },
          close(ours, theirs, 1e-4), 4.0 * n};
}

contest raytracer(twin other, bool small) {
  const int side = small ? 40 : 4096, count = small ? 8 : 64;
  const memory<sphere> scene = generated(count, [] {
    const point centre{between(-4, 4), between(-4, 4), between(8, 16)};
    return sphere{centre, between(0.3f, 1), between(0.3f, 1), between(0, 0.8f)};
  });
  const memory<float> ours(side * side), theirs(side * side);
  return {[=] { with_kcc::raytracer(scene.span(), side, ours.span()); },
          [=] { other(tiles_for(side), tile, scene.data(), count, side, theirs.data()); },
          close(ours, theirs, 1e-2, 0.01)};
}

/// Each side launches once, and copies its sum back.
contest dot(twin other, bool small) {
  const unsigned n = small ? 5000 : 1 << 26, blocks = other.resident_blocks(block);
  const auto next = [] { return double{between(0, 1)}; };
  const memory<double> a = generated(n, next), b = generated(n, next), parts(blocks), total(1);
  const memory<unsigned> arrived(std::vector<unsigned>(1));
  const auto sums = std::make_shared<std::array<double, 2>>();
  return {[=] { (*sums)[0] = with_kcc::dot(a.span(), b.span()); },
          [=] {
            other(blocks, block, n / 2, a.data(), b.data(), parts.data(), arrived.data(),
                  total.data());
            (*sums)[1] = total.owner->to_vector()[0];
          },
          [=] { return (*sums)[1] > 0 && std::abs((*sums)[0] / (*sums)[1] - 1) < 1e-9; }, 16.0 * n};
}

const workload all[] = {
    {"black_scholes", black_scholes},
    {"dot", dot},
    {"histogram", histogram},
    {"mandelbrot", mandelbrot},
    {"matmul", matmul},
    {"nbody", nbody},
    {"raytracer", raytracer},
    {"shuffle_reduction", shuffle_reduction},
    {"spmv", spmv},
    {"stencil", stencil},
    {"transpose", transpose},
    {"tree_reduction", tree_reduction},
    {"triad", triad},
};

} // namespace

std::span<const workload> workloads() { return all; }

} // namespace bench::gpu
