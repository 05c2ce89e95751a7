// Reductions and scans of a warp or a block, for threads that can wait anywhere. The order is that
// of <kcc/block.hpp>. `Device` has the shuffles and the barrier that a device may do better.
#pragma once

#include "passes/common/library/Primitives.h"
#include "passes/ir/CombineFlags.h"

extern "C" {
[[clang::convergent]] uint32_t kcc_device_shuffle(uint32_t Value, uint32_t Lane);
[[clang::convergent]] uint32_t kcc_device_ballot(uint32_t Vote);
}

#define KCC_PART [[gnu::always_inline, clang::convergent]]

namespace kcc::detail {

template <class Device, class Word> class Combination {
public:
  using Operator = Word(Word, Word);

  KCC_PART Combination(Word Own, Operator *Op, uint32_t Flags)
      : Op(Op), Scans((Flags & combine::Scans) != 0),
        AllTakePart((Flags & combine::AllTakePart) != 0), Value(Own) {
    const uint32_t Live = AllTakePart ? ~0U : kcc_device_ballot(1);
    if (Live == ~0U)
      combineWholeWarp(Flags);
    else
      scanLanes(Live);
  }

  KCC_PART Word ofWarp() const { return Scans ? Value : moved(kcc_device_shuffle, Leader); }

  /// `Totals` has a word for each warp, and one more.
  KCC_PART Word ofBlock(Word *Totals) const {
    const uint32_t Warp = Thread / Lanes;
    const uint32_t Threads =
        kcc_device_block_dim(0) * kcc_device_block_dim(1) * kcc_device_block_dim(2);
    if (Lane == Leader)
      Totals[Warp] = Value;
    Word Total = Value;
    bool HasTotal = true;
    if (AllTakePart)
      kcc_device_sync_block();
    if (AllTakePart || Device::waitForAll(Threads)) {
      Total = Totals[0];
      // A constant bound lets the loop be unrolled.
      const uint32_t End = Scans && !AllTakePart ? Warp : (Threads + Lanes - 1) / Lanes - Scans;
      for (uint32_t Next = 1; Next < End; ++Next)
        if (const Word Later = Totals[Next]; !Scans || Next < Warp)
          Total = Op(Total, Later);
      HasTotal = !Scans || Warp != 0;
    } else {
      uint32_t Warps = liveWarps(*reinterpret_cast<uint32_t *>(Totals + Lanes));
      Warps &= Scans ? (1U << Warp) - 1 : ~0U;
      HasTotal = Warps != 0;
#pragma nounroll
      for (bool IsFirst = true; Warps != 0; Warps &= Warps - 1, IsFirst = false)
        Total = IsFirst ? Totals[__builtin_ctz(Warps)] : Op(Total, Totals[__builtin_ctz(Warps)]);
    }
    kcc_device_sync_block(); // The next call writes the same memory.
    return !Scans ? Total : HasTotal ? Op(Total, Value) : Value;
  }

private:
  static constexpr uint32_t Lanes = 32;

  KCC_PART Word moved(uint32_t (&Shuffle)(uint32_t, uint32_t), uint32_t Operand) const {
    const uint64_t Low = Shuffle(static_cast<uint32_t>(Value), Operand);
    if constexpr (sizeof(Word) == 8)
      return Low | uint64_t{Shuffle(static_cast<uint32_t>(Value >> 32), Operand)} << 32;
    return Low;
  }

  KCC_PART void combineWholeWarp(uint32_t Flags) {
    Leader = Scans ? Lanes - 1 : 0;
    if (sizeof(Word) == 4 && Flags >= combine::FirstInstruction) {
      Value = Device::reduce(Value, Flags / combine::FirstInstruction);
      return;
    }
#pragma unroll
    for (uint32_t Distance = 1; Distance < Lanes; Distance *= 2) {
      if (!Scans)
        Value = Op(Value, moved(Device::fromAbove, Distance));
      else if (const Word Earlier = moved(Device::fromBelow, Distance); Lane >= Distance)
        Value = Op(Earlier, Value);
    }
  }

  /// Distances count the lanes that take part.
  KCC_PART void scanLanes(uint32_t Live) {
    Leader = Lanes - 1 - __builtin_clz(Live);
    const uint32_t Below = Live & ((1U << Lane) - 1);
    uint32_t Source = Below == 0 ? Lanes : Lanes - 1 - __builtin_clz(Below);
#pragma nounroll
    for (uint32_t Distance = 1; Distance < Lanes; Distance *= 2) {
      const uint32_t Asked = Source == Lanes ? Lane : Source;
      const Word Earlier = moved(kcc_device_shuffle, Asked);
      if (Source != Lanes)
        Value = Op(Earlier, Value);
      Source = kcc_device_shuffle(Source, Asked); // The source's source is twice as far.
    }
  }

  /// A warp that has returned leaves no total.
  KCC_PART uint32_t liveWarps(uint32_t &Shared) const {
    if (Lane == Leader)
      __atomic_store_n(&Shared, 0, __ATOMIC_RELAXED);
    kcc_device_sync_block();
    if (Lane == Leader)
      __atomic_fetch_or(&Shared, 1U << Thread / Lanes, __ATOMIC_RELAXED);
    kcc_device_sync_block();
    return Shared;
  }

  Operator *const Op;
  const bool Scans, AllTakePart;
  const uint32_t Thread =
      (kcc_device_thread_idx(2) * kcc_device_block_dim(1) + kcc_device_thread_idx(1)) *
          kcc_device_block_dim(0) +
      kcc_device_thread_idx(0);
  const uint32_t Lane = Thread % Lanes;
  Word Value;
  uint32_t Leader = 0; ///< The lane that has the warp's total.
};

} // namespace kcc::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define KCC_DEFINE_COMBINES(Device, Word, Bits)                                                    \
  KCC_WAIT Word kcc_device_combine_warp##Bits(Word Value, Word (*Op)(Word, Word),                  \
                                              uint32_t Flags) {                                    \
    return kcc::detail::Combination<Device, Word>(Value, Op, Flags).ofWarp();                      \
  }                                                                                                \
  KCC_WAIT Word kcc_device_combine_block##Bits(Word Value, Word (*Op)(Word, Word), uint32_t Flags, \
                                               Word *Totals) {                                     \
    return kcc::detail::Combination<Device, Word>(Value, Op, Flags).ofBlock(Totals);               \
  }
// NOLINTEND(bugprone-macro-parentheses)
