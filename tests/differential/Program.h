// What a generated program and the harness that runs it agree on.
#pragma once

#include <kcc/dim3.hpp>
#include <kcc/view.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace differential {

/// Its size is no power of two, and its members differ in width.
struct Record {
  float Weight;
  int Count;
  std::uint16_t Tag;
  std::uint8_t Kind, Level;
};

constexpr unsigned TableSize = 256, BinCount = 13, WideFactor = 3;

/// Arrays have one element for each iteration unless noted. An iteration owns those elements of
/// the outputs that the generator's patterns give it, and touches no others.
struct Arguments {
  unsigned Planes, Rows, Columns;
  unsigned Key, Step;  ///< Any value; 1 to 3.
  unsigned MinusThree; ///< Wraps, which the compiler cannot see.
  float Scale;

  std::span<const bool> Flags;
  std::span<const std::uint8_t> Bytes;
  std::span<const std::int16_t> Shorts;
  std::span<const int> Ints;
  std::span<const std::uint64_t> Longs;
  std::span<const float> Floats;
  std::span<const double> Doubles;
  std::span<const Record> Records;
  std::span<const unsigned> Order; ///< A permutation.
  std::span<const unsigned> Wide;  ///< WideFactor elements for each iteration.
  std::span<const unsigned> Tail;  ///< The last two thirds of Wide.
  std::span<const unsigned> Table; ///< TableSize elements.
  std::span<const int> InPlace;    ///< In some trials the same memory as OutInts.
  std::span<const unsigned>
      Ballast;                     ///< Zeros. In some trials on the CPU, more than its cache holds.
  kcc::view<const float, 2> Image; ///< Over Floats, by rows or by columns.

  std::span<bool> OutFlags;
  std::span<std::uint8_t> OutBytes;
  std::span<std::int16_t> OutShorts;
  std::span<int> OutInts;
  std::span<std::uint64_t> OutLongs;
  std::span<float> OutFloats;
  std::span<double> OutDoubles;
  std::span<Record> OutRecords;
  std::span<unsigned> Scattered, Reversed, Later, Earlier, Results;
  std::span<unsigned> Interleaved, Planar; ///< WideFactor elements for each iteration.
  kcc::view<int, 2> OutImage;              ///< May have gaps.

  // BinCount elements, each updated by one commutative atomic operation only.
  std::span<unsigned> Sums, Tickets;
  std::span<int> Maxima;
  std::span<std::uint64_t> Parities;
};

/// How a kernel finds its iterations, and so which launches suit it.
enum class Dealing {
  GridLoop,     ///< Any launch, or a plain call.
  Strided,      ///< Any launch along x.
  AlongX,       ///< A thread along x for each iteration.
  ByRank,       ///< The same, with blocks of any shape.
  AlongEachAxis ///< A thread for each column, row and plane.
};

struct Shape {
  kcc::dim3 Grid, Block;
};

struct Program {
  unsigned Seed;
  Dealing Kind;
  const kcc::dim3 *FixedBlock; ///< Or null.
  /// A null shape means a plain call.
  void (*Run)(const Shape *, const Arguments &);
};

/// Defined by the generated file.
std::vector<Program> all();

} // namespace differential
