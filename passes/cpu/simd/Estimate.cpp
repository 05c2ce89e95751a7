#include "passes/cpu/simd/Estimate.h"

#include "passes/cpu/simd/Agreement.h"
#include "passes/cpu/simd/Method.h"
#include "passes/cpu/simd/RowLoops.h"
#include "passes/ir/Primitives.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>

using namespace llvm;

namespace kcc::detail::simd {

constexpr double Lanes = 8, LibraryCall = 16;
/// The share of a gang that is active behind a branch, or in a loop, that parts it.
constexpr double Occupancy = 0.75;

static unsigned registersFor(const Value &V) {
  return V.getType()->getScalarSizeInBits() > 32 ? 2 : 1;
}

double scalarCost(const Instruction &I) {
  // Additions that wait for one another take longer than their number suggests.
  if (isa<PHINode>(I))
    return I.getType()->isFloatingPointTy() ? 3 : 0;
  if (isa<GetElementPtrInst, ZExtInst, SExtInst, TruncInst, FreezeInst, BranchInst>(I) ||
      I.isLifetimeStartOrEnd())
    return 0;
  const Intrinsic::ID Id = isa<CallInst>(I) ? cast<CallInst>(I).getIntrinsicID() : 0;
  if (I.isIntDivRem() || I.getOpcode() == Instruction::FDiv || Id == Intrinsic::sqrt)
    return 6;
  if (isa<CallInst>(I) && Id == Intrinsic::not_intrinsic)
    return primitiveOf(I) ? 0 : LibraryCall;
  return 1;
}

static double vectorCost(Instruction &I) {
  if (isa<GetElementPtrInst>(I))
    return 0; // Counted with the access.
  unsigned Registers = registersFor(I);
  for (const Value *Input : inputsOf(I))
    Registers = std::max(Registers, registersFor(*Input));
  const bool ConvertsLong =
      (isa<SIToFPInst, UIToFPInst>(I) && I.getOperand(0)->getType()->isIntegerTy(64)) ||
      (isa<FPToSIInst, FPToUIInst>(I) && I.getType()->isIntegerTy(64));
  if (ConvertsLong || I.getType()->getScalarSizeInBits() > 64)
    return Lanes * (scalarCost(I) + 2);
  if (I.isIntDivRem() && (Registers > 1 || !isa<Constant>(I.getOperand(1))))
    return 16 * Registers;
  const bool MultipliesLong = I.getOpcode() == Instruction::Mul && Registers > 1;
  return Registers * (MultipliesLong ? 5 : std::max(1.0, scalarCost(I)));
}

static double laneCost(Instruction &I, const Step &Where, const Variations &Known,
                       bool OftenPartial) {
  if (const auto *Merge = dyn_cast<PHINode>(&I))
    return Known.blends(*Merge) ? registersFor(I) * Merge->getNumIncomingValues() : 0;
  if (I.isTerminator())
    return Where.Splits ? 4 : 0;
  const double ByLane = Lanes * (scalarCost(I) + 5);
  switch (methodOf(I, Known)) {
  case Method::Skip:
    return 0;
  case Method::Once:
    return isa<CmpInst, BinaryOperator, LoadInst>(I) ? 1 : scalarCost(I);
  case Method::Pattern:
    return I.isIntDivRem() ? 10 : Known.of(I).IsGuess ? 2 : 1;
  case Method::Vector:
    return convertsLongIndex(I, Known) ? 4 : vectorCost(I);
  case Method::Library:
    return 2 * LibraryCall * registersFor(I);
  case Method::LastLane:
    return 5;
  case Method::Contiguous:
    return OftenPartial ? 4 : 1;
  case Method::Butterfly:
    return 6;
  case Method::Interleaved:
    return Known.of(*getLoadStorePointerOperand(&I)).isUniform() ? (OftenPartial ? 2 : 1)
                                                                 : Lanes * 3;
  case Method::Scattered:
    if (Known.of(*getLoadStorePointerOperand(&I)).Stride == 0 && isa<LoadInst>(I))
      return 3;
    if (Known.of(*getLoadStorePointerOperand(&I)).isVarying())
      return OftenPartial ? Lanes * 4 : Lanes * 3;
    return OftenPartial ? ByLane * Occupancy : isa<LoadInst>(I) ? Lanes + 1 : Lanes * 2;
  case Method::ByLane:
    return ByLane;
  }
  return ByLane;
}

/// A lane moves all the fields at once, and shuffles do the rest.
static double fieldCost(const Instruction &I, const Record &Whole, const Variations &Known,
                        bool OftenPartial) {
  const bool HasStride = Known.of(*getLoadStorePointerOperand(&I)).isStrided();
  const double ForLane = (HasStride ? 1 : 2) + (!OftenPartial ? 0 : isa<LoadInst>(I) ? 1 : 4);
  return Lanes * ForLane / static_cast<double>(Whole.Fields.size()) + 2;
}

/// In cycles, during each of which a processor could start about two instructions.
static double latencyOf(const Instruction &I) {
  const bool IsReal = I.getType()->isFloatingPointTy() && !isa<SelectInst>(I);
  return isa<PHINode>(I) ? 0 : scalarCost(I) > 1 ? 2 * scalarCost(I) : IsReal ? 4 : scalarCost(I);
}

/// The least cost of an iteration, from the results that it must wait for. Lanes wait together.
static double recurrenceOf(const Loop &L, double LoadLatency = 5) {
  constexpr size_t MaxCarried = 8;
  double Longest = 0;
  for (const auto &[Number, Carried] : enumerate(L.getHeader()->phis())) {
    if (Number == MaxCarried)
      break;
    DenseMap<const Value *, double> Ready{{&Carried, 0}};
    for (const BasicBlock *Block : L.blocks())
      for (const Instruction &I : *Block)
        for (const Value *Input : I.operands())
          if (Ready.contains(Input) && (!isa<PHINode>(I) || Block != L.getHeader())) {
            const double Latency = isa<LoadInst>(I) ? LoadLatency : latencyOf(I);
            const double Done = std::max(Ready.lookup(&I), Ready.lookup(Input) + Latency);
            Ready[&I] = Done;
          }
    Longest = std::max(Longest, Ready.lookup(Carried.getIncomingValueForBlock(L.getLoopLatch())));
  }
  return 2 * Longest;
}

/// Such as the repair of a complex product that came out as NaN.
static bool isUnlikely(const BasicBlock &Block) {
  const BasicBlock *Before = Block.getSinglePredecessor();
  SmallVector<uint32_t, 2> Weights;
  if (!Before || !extractBranchWeights(*Before->getTerminator(), Weights) || Weights.size() != 2)
    return false;
  const bool IsSecond = Before->getTerminator()->getSuccessor(1) == &Block;
  return Weights[IsSecond] < Weights[!IsSecond] / 1000;
}

/// What scalar code loses each time it runs a step, by branches that the processor cannot foresee.
static double mispredictionsOf(const Step &S, const Variations &Known) {
  constexpr double Penalty = 40, UsualRate = 0.15;
  const BasicBlock *Deciding = S.Inner ? S.Inner->getLoopLatch() : S.Block;
  if (!S.Splits || (!S.Inner && S.Leaves) ||
      any_of(successors(Deciding), [](const BasicBlock *Next) { return isUnlikely(*Next); }) ||
      (!Known.of(*Deciding->getTerminator()->getOperand(0)).isUniform() &&
       followsPatterns(*Deciding->getTerminator()->getOperand(0), Known)))
    return 0;
  return S.Inner ? Penalty : Penalty * UsualRate;
}

Estimate estimate(const Flow &Control, const Variations &Known, const Tactics &Plan,
                  ScalarEvolution &Evolution) {
  struct Rate {
    double Runs = 1, Share = 1;
    bool OftenPartial = false;
  };
  DenseMap<const Step *, Rate> Rates;
  DenseMap<const Step *, double> Work, ScalarWork;
  DenseMap<const Step *, unsigned> RecordsIn;
  Estimate Total;
  for (const Step &S : Control.steps()) {
    Rate Own = Rates.lookup(S.Dominator ? S.Dominator : S.Owner);
    if (S.arrival() == Arrival::Some)
      Own.Share = std::max(Own.Share * Occupancy, 0.3);
    if (isUnlikely(*S.Block))
      Own.Runs /= 100;
    if (S.Owner && S.Owner->Body == &S) {
      const unsigned Trips = Evolution.getSmallConstantMaxTripCount(S.Owner->Inner);
      Own.Runs *= Trips != 0 && Trips <= 1024 ? Trips : UnknownTrips;
      Own.OftenPartial |= S.Owner->Splits;
      if (vectorisesItself(*S.Owner->Inner, Evolution))
        Own.Share /= Lanes * Occupancy;
    }
    Rates[&S] = Own;
    Total.Scalar += Own.Runs * Own.Share * Lanes * mispredictionsOf(S, Known);
    if (S.Inner)
      continue;
    for (Instruction &I : *S.Block) {
      // Scalar code hoists most uniform work and steps its addresses along.
      const bool IsIndexing = !I.mayReadOrWriteMemory() && !Known.of(I).isVarying();
      const double Scalar = Own.Runs * Own.Share * Lanes * scalarCost(I) * (IsIndexing ? 0.4 : 1);
      const Record *Whole = Plan.Together.of(I);
      double Cost = Own.Runs * (Whole ? fieldCost(I, *Whole, Known, Own.OftenPartial)
                                      : laneCost(I, S, Known, Own.OftenPartial));
      if (S.Owner && Plan.InTurns.contains(S.Owner->Inner))
        Cost = Scalar;
      if (Whole && Whole->Place == &I && isa<LoadInst>(I))
        Total.Records = std::max(Total.Records, ++RecordsIn[S.Owner]);
      Total.Scalar += Scalar;
      ScalarWork[S.Owner] += Scalar;
      if (const Value *Address = getLoadStorePointerOperand(&I)) {
        Total.IsIrregular |=
            Known.of(*Address).IsGuess || (Known.of(*Address).isVarying() && !Whole);
        Total.HasSmallElements |= I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)) < 4;
      }
      Total.Lanes += Cost;
      Work[S.Owner] += Cost;
    }
  }
  for (const Step &S : Control.steps()) {
    // The processor overlaps one thread's short loop with the next one's.
    if (!S.Inner || !S.Inner->isInnermost() || Plan.InTurns.contains(S.Inner) ||
        Rates[S.Body].Runs < Rates[&S].Runs * UnknownTrips)
      continue;
    const double Waiting = Rates[S.Body].Runs * recurrenceOf(*S.Inner);
    Total.Scalar += std::max(Waiting * Rates[S.Body].Share * Lanes - ScalarWork[&S], 0.0);
    constexpr double GatherLatency = 25;
    if (RecordsIn[&S] == 0)
      Total.Waiting += Rates[S.Body].Runs * recurrenceOf(*S.Inner, GatherLatency);
    Total.Lanes += std::max(Waiting - Work[&S], 0.0);
  }
  return Total;
}

} // namespace kcc::detail::simd
