#include "transpose.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {
namespace {

[[kernel]] void transpose_tiles(std::size_t order, std::span<const float> in,
                                std::span<float> out) {
  kcc::fixed_block<transpose_tile, transpose_rows>();
  // The extra column spreads each column of the tile over all banks.
  [[shared]] float tile[transpose_tile][transpose_tile + 1];
  const unsigned x = kcc::thread_idx().x, y = kcc::thread_idx().y;
  const std::size_t left = std::size_t{kcc::block_idx().x} * transpose_tile;
  const std::size_t top = std::size_t{kcc::block_idx().y} * transpose_tile;
  for (unsigned j = 0; j < transpose_tile; j += transpose_rows)
    tile[y + j][x] = in[(top + y + j) * order + left + x];
  kcc::sync_block();
  for (unsigned j = 0; j < transpose_tile; j += transpose_rows)
    out[(left + y + j) * order + top + x] = tile[x][y + j];
}

} // namespace

void transpose(unsigned order, std::span<const float> in, std::span<float> out) {
  const unsigned tiles = order / transpose_tile;
  kcc::launch({.grid = {tiles, tiles}, .block = {transpose_tile, transpose_rows}}, transpose_tiles,
              order, in, out);
}

} // namespace bench::with_kcc
