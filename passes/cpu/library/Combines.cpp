// Reductions and scans of warps and blocks on the CPU, in the order of <kcc/block.hpp>.
#include "passes/common/library/Combine.h"
#include "passes/cpu/library/Context.h"

using namespace kcc::detail;

namespace {

constexpr uint64_t Lanes = 32, MostThreads = 1024;

/// For a thread with its own stack.
struct Fiber {
  KCC_PART static uint32_t fromBelow(uint32_t Value, uint32_t Distance) {
    return kcc_device_shuffle(Value, (lane() - Distance) % Lanes);
  }
  KCC_PART static uint32_t fromAbove(uint32_t Value, uint32_t Distance) {
    return kcc_device_shuffle(Value, (lane() + Distance) % Lanes);
  }
  static bool waitForAll(uint32_t) { return false; } // The slower way has barriers enough.
  static uint32_t reduce(uint32_t Value, uint32_t) { return Value; }

  static uint32_t lane() {
    return (kcc_device_thread_idx(2) * kcc_device_block_dim(1) + kcc_device_thread_idx(1)) *
               kcc_device_block_dim(0) +
           kcc_device_thread_idx(0);
  }
};

/// For code that loops over the threads: serves a whole block, with loops that LLVM vectorises.
template <class Word> struct Arrays {
  Word *__restrict Values; ///< Its contents are lost.
  Word *__restrict Results;
  Word (*Op)(Word, Word);
  bool Scans, OfBlock;

  [[gnu::always_inline]] void combine(const uint8_t *Present, uint64_t Threads) const {
    uint8_t AreWhole = Threads % Lanes == 0;
    for (uint64_t Thread = 0; Present && Thread < Threads; ++Thread)
      AreWhole &= Present[Thread] != 0;
    Word Totals[MostThreads / Lanes];
    uint32_t LiveWarps = ~0U;
    if (!AreWhole)
      LiveWarps = scanOneByOne(Present, Threads, Totals);
    else if (Scans)
      scanWhole(Threads, Totals);
    else
      reduceWhole(Threads, Totals);
    spread((Threads + Lanes - 1) / Lanes, LiveWarps, Totals, AreWhole ? nullptr : Present, Threads);
  }

  [[gnu::always_inline]] void halve(const Word *__restrict From, Word *__restrict To,
                                    uint64_t Pairs) const {
#pragma clang loop interleave_count(1) unroll(disable)
    for (uint64_t Pair = 0; Pair < Pairs; ++Pair)
      To[Pair] = Op(From[2 * Pair], From[2 * Pair + 1]);
  }

  [[gnu::always_inline]] void reduceWhole(uint64_t Threads, Word *Totals) const {
    halve(Values, Results, Threads / 2);
    halve(Results, Values, Threads / 4);
    halve(Values, Results, Threads / 8);
    halve(Results, Values, Threads / 16);
    halve(Values, Totals, Threads / 32);
  }

  template <uint32_t Distance>
  [[gnu::always_inline]] void scanStep(const Word *__restrict From, Word *__restrict To,
                                       uint64_t Threads) const {
    using Warp = Word __attribute__((vector_size(Lanes * sizeof(Word)), aligned(sizeof(Word))));
#pragma nounroll
    for (uint64_t First = 0; First < Threads; First += Lanes) {
      // A shifted load would have to wait for the two stores that it straddles.
      const Warp Own = *reinterpret_cast<const Warp *>(From + First);
      Warp Earlier = Own;
#pragma unroll
      for (uint32_t Lane = Distance; Lane < Lanes; ++Lane)
        Earlier[Lane] = Own[Lane - Distance];
      Word Shifted[Lanes];
      *reinterpret_cast<Warp *>(Shifted) = Earlier;
#pragma clang loop interleave_count(4) unroll(disable)
      for (uint32_t Lane = 0; Lane < Lanes; ++Lane) {
        const Word Both = Op(Shifted[Lane], From[First + Lane]);
        To[First + Lane] = Lane >= Distance ? Both : From[First + Lane];
      }
    }
  }

  [[gnu::always_inline]] void scanWhole(uint64_t Threads, Word *Totals) const {
    scanStep<1>(Values, Results, Threads);
    scanStep<2>(Results, Values, Threads);
    scanStep<4>(Values, Results, Threads);
    scanStep<8>(Results, Values, Threads);
    scanStep<16>(Values, Results, Threads);
#pragma clang loop vectorize(disable) unroll(disable)
    for (uint64_t Warp = 0; Warp < Threads / Lanes; ++Warp)
      Totals[Warp] = Results[Warp * Lanes + Lanes - 1];
  }

  /// Gives a bit for each warp that has a total.
  [[gnu::always_inline]] uint32_t scanOneByOne(const uint8_t *Present, uint64_t Threads,
                                               Word *Totals) const {
    uint32_t LiveWarps = 0;
    for (uint64_t First = 0; First < Threads; First += Lanes) {
      Word *Places[Lanes];
      uint32_t Count = 0;
#pragma clang loop vectorize(disable) unroll(disable)
      for (uint64_t Thread = First; Thread < Threads && Thread < First + Lanes; ++Thread)
        if (!Present || Present[Thread] != 0)
          *(Places[Count++] = Results + Thread) = Values[Thread];
      for (uint32_t Distance = 1; Distance < Count; Distance *= 2)
#pragma clang loop vectorize(disable) unroll(disable)
        for (uint32_t Rank = Count - 1; Rank >= Distance; --Rank)
          *Places[Rank] = Op(*Places[Rank - Distance], *Places[Rank]);
      if (Count == 0)
        continue;
      Totals[First / Lanes] = *Places[Count - 1];
      LiveWarps |= 1U << First / Lanes;
    }
    return LiveWarps;
  }

  /// The arrays have room for whole warps, but an absent thread's element is no operand.
  [[gnu::always_inline]] void spread(uint64_t Warps, uint32_t LiveWarps, const Word *Totals,
                                     const uint8_t *Present, uint64_t Threads) const {
    const auto Fill = [&](uint64_t First, uint64_t End, Word Value) {
#pragma clang loop interleave_count(1)
      for (uint64_t Thread = First; Thread < End; ++Thread)
        Results[Thread] = Value;
    };
    Word Before = 0;
    bool HasBefore = false;
#pragma nounroll
    for (uint64_t Warp = 0; Warp < Warps; ++Warp) {
      if ((LiveWarps >> Warp & 1) == 0)
        continue;
      Word *Own = Results + Warp * Lanes;
      if (!OfBlock && !Scans)
        Fill(Warp * Lanes, (Warp + 1) * Lanes, Totals[Warp]);
      if (!OfBlock)
        continue;
      if (Scans && HasBefore && !Present && (Warp + 1) * Lanes <= Threads) {
#pragma clang loop interleave_count(4) unroll(disable)
        for (uint32_t Lane = 0; Lane < Lanes; ++Lane)
          Own[Lane] = Op(Before, Own[Lane]);
      } else if (Scans && HasBefore) {
#pragma clang loop vectorize(disable) unroll(disable)
        for (uint64_t Thread = Warp * Lanes; Thread < Threads && Thread < (Warp + 1) * Lanes;
             ++Thread)
          if (!Present || Present[Thread] != 0)
            Results[Thread] = Op(Before, Results[Thread]);
      }
      Before = HasBefore ? Op(Before, Totals[Warp]) : Totals[Warp];
      HasBefore = true;
    }
    if (OfBlock && !Scans)
      Results[0] = Before;
  }
};

/// A reduction of the block has only one result.
template <class Word>
[[gnu::always_inline]] void combineAll(void *Values, void *Results, const uint8_t *Present,
                                       uint64_t Threads, void *Op, uint32_t Flags) {
  const bool Scans = Flags & combine::Scans, OfBlock = Flags & combine::OfBlock;
  alignas(64) Word Scratch[MostThreads];
  Word *Own = OfBlock && !Scans ? Scratch : static_cast<Word *>(Results);
  Arrays<Word>{static_cast<Word *>(Values), Own, reinterpret_cast<Word (*)(Word, Word)>(Op), Scans,
               OfBlock}
      .combine(Present, Threads);
  if (OfBlock && !Scans)
    *static_cast<Word *>(Results) = Scratch[0];
}

} // namespace

KCC_DEFINE_COMBINES(Fiber, uint32_t, 32)
KCC_DEFINE_COMBINES(Fiber, uint64_t, 64)

KCC_PRIMITIVE void kcc_cpu_combine_all32(void *Values, void *Results, const uint8_t *Present,
                                         uint64_t Threads, void *Op, uint32_t Flags) {
  combineAll<uint32_t>(Values, Results, Present, Threads, Op, Flags);
}

KCC_PRIMITIVE void kcc_cpu_combine_all64(void *Values, void *Results, const uint8_t *Present,
                                         uint64_t Threads, void *Op, uint32_t Flags) {
  combineAll<uint64_t>(Values, Results, Present, Threads, Op, Flags);
}
