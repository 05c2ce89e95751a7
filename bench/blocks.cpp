#include "blocks.hpp"
#include "comparison.hpp"

#include <cstdio>

#ifdef BENCH_HAS_OPENCL
#include "opencl.hpp"

#include <kcc/buffer.hpp>

#include <cmath>
#include <memory>
#include <numeric>

namespace bench {
namespace {

constexpr char opencl_source[] =
#include "block_kernels.cl.inc"
    ;

/// A kcc::buffer on the CPU is host memory, aligned well enough for OpenCL to use it in place.
using shared_floats = std::shared_ptr<kcc::buffer<float>>;

/// Small whole numbers, so that every order of addition gives the same sum.
shared_floats whole_numbers(std::size_t size, unsigned seed) {
  std::vector<float> values = random_values(size, -8, 8, seed);
  for (float &value : values)
    value = std::round(value);
  return std::make_shared<kcc::buffer<float>>(values);
}

auto expecting(const std::vector<float> &expected, const shared_floats &results) {
  return [=](const std::function<void()> &run) {
    results->copy_from(std::vector<float>(expected.size(), NAN));
    run();
    return results->to_vector() == expected;
  };
}

comparison compare_reductions(const opencl &peer, std::size_t mebi) {
  const std::size_t size = mebi << 20;
  const shared_floats values = whole_numbers(size, 1);
  const shared_floats sums = whole_numbers(size / reduction_block, 2);
  std::vector<float> expected(sums->size());
  for (std::size_t i = 0; i < size; ++i)
    expected[i / reduction_block] += values->data()[i];
  return {"tree_reduction/" + std::to_string(mebi) + "Mi", "opencl",
          [=] { with_kcc::tree_reduction(*values, *sums); },
          peer.launcher("reduce_blocks", {*values, *sums}, {size}, {reduction_block}),
          expecting(expected, sums)};
}

comparison compare_products(const opencl &peer, std::size_t order) {
  const std::size_t size = order * order;
  const shared_floats a = whole_numbers(size, 1), b = whole_numbers(size, 2),
                      c = whole_numbers(size, 3);
  std::vector<float> expected(size);
  for (std::size_t row = 0; row < order; ++row)
    for (std::size_t k = 0; k < order; ++k)
      for (std::size_t column = 0; column < order; ++column)
        expected[row * order + column] +=
            a->data()[row * order + k] * b->data()[k * order + column];
  return {"tiled_product/" + std::to_string(order), "opencl",
          [=] { with_kcc::tiled_product(static_cast<int>(order), *a, *b, *c); },
          peer.launcher("multiply_tiles", {*a, *b, *c}, {order, order}, {tile, tile}),
          expecting(expected, c)};
}

} // namespace
} // namespace bench
#endif

std::vector<bench::comparison> bench::block_comparisons() {
#ifdef BENCH_HAS_OPENCL
  const std::string options =
      "-DBLOCK=" + std::to_string(reduction_block) + " -DTILE=" + std::to_string(tile);
  if (const std::optional<opencl> peer = opencl::on_cpu(opencl_source, options)) {
    std::printf("The opencl baseline is %s\n", peer->version.c_str());
    return {compare_reductions(*peer, 1), compare_reductions(*peer, 16),
            compare_products(*peer, 256), compare_products(*peer, 1024)};
  }
#endif
  std::puts("Skipping the workloads with barriers: no OpenCL CPU device was found.");
  return {};
}
