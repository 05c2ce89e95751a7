// Loads and stores. No inactive lane's address is ever touched.
#include "passes/cpu/simd/Gang.h"
#include "passes/cpu/simd/Method.h"
#include "passes/cpu/simd/StridedLoads.h"
#include "passes/cpu/simd/Transpose.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace kcc::detail::simd {
namespace {

class AccessWidener {
public:
  AccessWidener(Gang &G, Instruction &Access)
      : G(G), B(G.B), Access(Access), Address(getLoadStorePointerOperand(&Access)),
        Element(getLoadStoreType(&Access)), Alignment(getLoadStoreAlignment(&Access)),
        Stride(G.Known.of(*Address).Stride.value_or(0)),
        Bytes(static_cast<int64_t>(Access.getDataLayout().getTypeAllocSize(Element))) {}

  Value *contiguous() {
    if (G.Plan.Prefetched.contains(&Access))
      B.CreateIntrinsic(Intrinsic::prefetch, Address->getType(),
                        {addressOfLane(2 * UsualLanes), B.getInt32(isa<StoreInst>(Access)),
                         /*Locality=*/B.getInt32(3), /*IsData=*/B.getInt32(1)});
    const auto Whole = [&] { return transfer(nullptr); };
    const auto Masked = [&] { return transfer(G.Active); };
    // AVX2 masks only 32- and 64-bit elements, and some processors mask a store slowly.
    if (Bytes != 4 && Bytes != 8)
      return unlessPartial(Whole);
    return G.choose(
        G.holds(Address),
        [&] { return isa<LoadInst>(Access) ? Masked() : G.choose(G.allActive(), Whole, Masked); },
        [&] { return strayed(); });
  }

  Value *scattered() {
    if (G.Known.of(*Address).Stride == 0 && isa<LoadInst>(Access))
      return G.choose(
          G.holds(Address),
          [&] {
            return B.CreateVectorSplat(G.Width,
                                       G.copy(Access, [&](Value *V) { return G.first(V); }));
          },
          [&] { return strayed(); });
    // Idle lanes repeat an active one's load, which needs no branch.
    if (Stride == 0 && isa<LoadInst>(Access))
      return unrolled(/*FollowsStride=*/false);
    if (G.Known.of(*Address).Stride == 0)
      return G.runByLane(Access);
    return unlessPartial([&] {
      const SaveAndRestore<Value *> AllRun(G.Active, nullptr);
      if (isa<StoreInst>(Access))
        return unrolled(/*FollowsStride=*/Stride != 0);
      return loadStrided(B, G.widen(Element), G.first(Address), Stride, Alignment);
    });
  }

  /// The lanes use one vector's elements, each at its own number with the low bits flipped.
  Value *butterfly(Instruction &Flip) {
    const unsigned Side = G.Known.of(*Flip.getOperand(0)).isUniform() ? 0 : 1;
    Value *Bits = B.CreateFreeze(G.first(Flip.getOperand(Side)));
    const auto Flipped = [&](Value *Lanes) {
      for (unsigned Bit = 1; Bit < G.Width; Bit *= 2) {
        SmallVector<int> Partners;
        for (unsigned Lane = 0; Lane < G.Width; ++Lane)
          Partners.push_back(static_cast<int>(Lane ^ Bit));
        Lanes = B.CreateSelect(B.CreateIsNotNull(B.CreateAnd(Bits, Bit)),
                               B.CreateShuffleVector(Lanes, Partners), Lanes);
      }
      return Lanes;
    };
    auto &Place = cast<GetElementPtrInst>(*Address);
    Value *Index = B.CreateAnd(B.CreateXor(G.first(Flip.getOperand(1 - Side)), Bits),
                               ConstantInt::getSigned(Flip.getType(), -int64_t{G.Width}));
    Index =
        B.CreateIntCast(Index, Place.getOperand(1)->getType(), !isa<ZExtInst>(Place.getOperand(1)));
    Value *Lowest = B.CreateGEP(Element, G.first(Place.getPointerOperand()), Index);
    Value *Mask = G.Active ? B.CreateIsNeg(Flipped(B.CreateSExt(G.Active, G.widen(B.getInt32Ty()))))
                           : G.activeMask();
    const Align Known = commonAlignment(Alignment, Bytes);
    if (isa<LoadInst>(Access))
      return Flipped(B.CreateMaskedLoad(G.widen(Element), Lowest, Known, Mask,
                                        Constant::getNullValue(G.widen(Element))));
    B.CreateMaskedStore(Flipped(G.vector(Access.getOperand(0))), Lowest, Known, Mask);
    return nullptr;
  }

  /// The access must be the record's `Place`.
  void together(const Record &Whole) {
    const int64_t Start = (Whole.Fields.begin() - find(Whole.Fields, &Access)) * Bytes;
    const Align OfRecord = commonAlignment(getLoadStoreAlignment(Whole.Fields.front()), Bytes);
    StandIns Filled;
    const auto RecordOf = [&](unsigned Lane) {
      Value *Own = isa<StoreInst>(Access) && Stride != 0 ? addressOfLane(Lane)
                                                         : G.laneOrStandIn(Address, Lane, Filled);
      return B.CreatePtrAdd(Own, B.getInt64(Start));
    };
    if (isa<LoadInst>(Access)) {
      const SmallVector<Value *> Loaded = loadRecords(B, cast<FixedVectorType>(G.widen(Element)),
                                                      Whole.Fields.size(), RecordOf, OfRecord);
      for (const auto &[Field, Lanes] : zip_equal(Whole.Fields, Loaded))
        G.define(*Field, {.Vector = B.CreateBitCast(Lanes, G.widen(Field->getType()))});
      return;
    }
    const auto StoreAll = [&]() -> Value * {
      const SaveAndRestore<Value *> AllRun(G.Active, nullptr);
      SmallVector<Value *> Fields;
      for (Instruction *Field : Whole.Fields)
        Fields.push_back(B.CreateBitCast(G.vector(Field->getOperand(0)), G.widen(Element)));
      if (Stride == Bytes * std::ssize(Fields))
        B.CreateAlignedStore(B.CreateShuffleVector(concatenateVectors(B, Fields),
                                                   createInterleaveMask(G.Width, Fields.size())),
                             RecordOf(0), OfRecord);
      else
        storeRecords(B, Fields, RecordOf, OfRecord);
      return nullptr;
    };
    G.choose(isWhole(), StoreAll, [&]() -> Value * {
      G.forEachActiveLane([&](Value *Lane) {
        for (Instruction *Field : Whole.Fields)
          G.copy(*Field, [&](Value *Input) { return G.lane(Input, Lane); });
      });
      return nullptr;
    });
  }

  /// Whether LowerStridedLoads will find the access's neighbours.
  bool isLoweredLater() const { return isa<LoadInst>(Access) && Stride != 0 && Bytes == 4; }

  /// A value that is wider than the array's unit is moved in pieces.
  Value *interleaved(const Interleaving &Array) {
    const auto UnitBytes = static_cast<int64_t>(Array.UnitBytes);
    VectorType *Whole = G.widen(B.getIntNTy(8 * Bytes)),
               *Units = G.widen(B.getIntNTy(8 * UnitBytes));
    const bool IsInOnePiece = UnitBytes == Bytes;
    const bool IsUniform = G.Known.of(*Address).isUniform();
    Value *Start = G.first(const_cast<Value *>(Array.Start));
    Value *Offset = B.CreateSub(
        B.CreatePtrToInt(IsUniform ? G.first(Address) : G.vector(Address),
                         IsUniform ? cast<Type>(B.getInt64Ty()) : G.widen(B.getInt64Ty())),
        IsUniform ? B.CreatePtrToInt(Start, B.getInt64Ty())
                  : B.CreateVectorSplat(G.Width, B.CreatePtrToInt(Start, B.getInt64Ty())));
    Value *Stored = isa<StoreInst>(Access) ? G.vector(Access.getOperand(0)) : nullptr;
    Value *Loaded = Constant::getNullValue(Whole);
    for (int64_t Skipped = 0; Skipped < Bytes; Skipped += UnitBytes) {
      Value *Piece = Stored;
      if (Stored && !IsInOnePiece)
        Piece = B.CreateTrunc(B.CreateLShr(B.CreateBitOrPointerCast(Stored, Whole), 8 * Skipped),
                              Units);
      Value *Row = B.CreateMul(B.CreateAdd(Offset, ConstantInt::get(Offset->getType(), Skipped)),
                               ConstantInt::get(Offset->getType(), G.Width));
      VectorType *Kind = IsInOnePiece ? G.widen(Element) : Units;
      Piece = IsUniform ? moveRow(B.CreatePtrAdd(Start, Row), Kind, Piece)
                        : moveFromRows(Start, Row, Kind, Piece);
      if (IsInOnePiece)
        return Piece;
      if (!Stored)
        Loaded = B.CreateOr(B.CreateShl(B.CreateZExt(B.CreateFreeze(Piece), Whole), 8 * Skipped),
                            Loaded);
    }
    return Stored ? nullptr : B.CreateBitOrPointerCast(Loaded, G.widen(Element));
  }

private:
  /// The row is the gang's own, so an idle lane's unit may be read and written back.
  Value *moveRow(Value *Row, VectorType *Kind, Value *Stored) {
    const Align RowAlignment(std::min<uint64_t>(Access.getDataLayout().getTypeAllocSize(Kind), 64));
    const auto Load = [&] { return B.CreateAlignedLoad(Kind, Row, RowAlignment); };
    if (!Stored)
      return Load();
    B.CreateAlignedStore(G.Active ? B.CreateSelect(G.Active, Stored, Load()) : Stored, Row,
                         RowAlignment);
    return nullptr;
  }

  /// An idle lane uses its own unit of the first row, and leaves it as it is.
  Value *moveFromRows(Value *Start, Value *Rows, VectorType *Kind, Value *Stored) {
    Type *Unit = Kind->getElementType();
    Value *Offsets = G.orElse(B.CreateTrunc(Rows, G.widen(B.getInt32Ty())), B.getInt32(0));
    const auto PlaceOf = [&](unsigned Lane) {
      Value *Row = B.CreateZExt(B.CreateExtractElement(Offsets, Lane), B.getInt64Ty());
      return B.CreateConstGEP1_64(Unit, B.CreatePtrAdd(Start, Row), Lane);
    };
    Value *Loaded = PoisonValue::get(Kind);
    for (unsigned Lane = 0; (!Stored || G.Active) && Lane < G.Width; ++Lane)
      Loaded = B.CreateInsertElement(Loaded, B.CreateLoad(Unit, PlaceOf(Lane)), Lane);
    if (!Stored)
      return Loaded;
    Stored = G.Active ? B.CreateSelect(G.Active, Stored, Loaded) : Stored;
    for (unsigned Lane = 0; Lane < G.Width; ++Lane)
      B.CreateStore(B.CreateExtractElement(Stored, Lane), PlaceOf(Lane));
    return nullptr;
  }

  Value *isWhole() {
    Value *Holds = G.holds(Address);
    return Holds == B.getTrue() ? G.allActive() : B.CreateAnd(Holds, G.allActive());
  }

  Value *unlessPartial(function_ref<Value *()> Whole) {
    return G.choose(isWhole(), Whole, [&] { return strayed(); });
  }

  Value *inMemoryOrder(Value *Vector) {
    return Stride < 0 ? B.CreateVectorReverse(Vector) : Vector;
  }

  Value *addressOfLane(unsigned Lane) {
    return B.CreatePtrAdd(G.first(Address), B.getInt64(Stride * Lane));
  }

  Value *transfer(Value *Mask) {
    Value *Lowest = addressOfLane(Stride < 0 ? G.Width - 1 : 0);
    Value *Flags = Mask ? inMemoryOrder(Mask) : nullptr;
    // An inactive lane's address need not be aligned for more than its distance from an active one.
    const Align Known = commonAlignment(Alignment, Bytes);
    VectorType *Wide = G.widen(Element);
    Instruction *New = nullptr;
    if (isa<StoreInst>(Access)) {
      Value *Stored = inMemoryOrder(G.vector(Access.getOperand(0)));
      New = Mask ? cast<Instruction>(B.CreateMaskedStore(Stored, Lowest, Known, Flags))
                 : B.CreateAlignedStore(Stored, Lowest, Known);
    } else if (Mask) {
      New = B.CreateMaskedLoad(Wide, Lowest, Known, Flags, Constant::getNullValue(Wide));
    } else {
      New = B.CreateAlignedLoad(Wide, Lowest, Known);
    }
    New->copyMetadata(Access, LLVMContext::MD_tbaa);
    return isa<LoadInst>(Access) ? inMemoryOrder(New) : nullptr;
  }

  /// Where the lanes do not follow their stride. That is usually too rare for much code.
  Value *strayed() {
    if (isa<LoadInst>(Access) && Bytes < 4 && Element->isIntegerTy(8 * Bytes))
      return blendedByLane();
    return isa<LoadInst>(Access) && G.Plan.DividesIndex ? unrolled(/*FollowsStride=*/false)
                                                        : G.runByLane(Access);
  }

  /// A vector that was stored in pieces is slow to load, and small elements come this way often.
  Value *blendedByLane() {
    VectorType *Wide = G.widen(Element);
    BasicBlock *Before = B.GetInsertBlock();
    Value *Loaded = nullptr;
    G.forEachActiveLane([&](Value *Lane) {
      PHINode *SoFar = PHINode::Create(Wide, 2, "", B.GetInsertBlock()->begin());
      Value *Own = G.copy(Access, [&](Value *Input) { return G.lane(Input, Lane); });
      Value *IsOwn = B.CreateICmpEQ(B.CreateStepVector(Wide),
                                    B.CreateVectorSplat(G.Width, B.CreateTrunc(Lane, Element)));
      Loaded = B.CreateSelect(IsOwn, B.CreateVectorSplat(G.Width, Own), SoFar);
      SoFar->addIncoming(Constant::getNullValue(Wide), Before);
      SoFar->addIncoming(Loaded, B.GetInsertBlock());
    });
    return Loaded;
  }

  /// A span from which one lane loads is not empty, so idle lanes may load from its first element.
  /// That is quicker than to find an active lane's index.
  void standInWithFirstElement(StandIns &Filled) {
    APInt Field(64, 0);
    const auto *Subscript = dyn_cast<GetElementPtrInst>(
        Address->stripAndAccumulateInBoundsConstantOffsets(Access.getDataLayout(), Field));
    if (!G.Active || !isa<LoadInst>(Access) || !Subscript || Subscript->getNumIndices() != 1 ||
        !G.Known.of(*Subscript).isVarying() || Field.isNegative() ||
        !G.Known.startsSpan(*Subscript->getPointerOperand(), Field.getZExtValue() + Bytes))
      return;
    Value *Index = Subscript->getOperand(1);
    if (isa<ZExtInst, SExtInst>(Index))
      Index = cast<Instruction>(Index)->getOperand(0);
    if (G.Known.of(*Index).isVarying())
      Filled[Index] = G.orElse(G.vector(Index), ConstantInt::get(Index->getType(), 0));
  }

  Value *unrolled(bool FollowsStride) {
    StandIns Filled;
    standInWithFirstElement(Filled);
    Value *Result = isa<LoadInst>(Access) ? PoisonValue::get(G.widen(Element)) : nullptr;
    for (unsigned Lane = 0; Lane < G.Width; ++Lane) {
      Value *Own = G.copy(Access, [&](Value *Input) {
        return Input == Address && FollowsStride ? addressOfLane(Lane)
                                                 : G.laneOrStandIn(Input, Lane, Filled);
      });
      if (Result)
        Result = B.CreateInsertElement(Result, Own, Lane);
    }
    return Result;
  }

  Gang &G;
  IRBuilder<> &B;
  Instruction &Access;
  Value *Address;
  Type *Element;
  Align Alignment;
  int64_t Stride, Bytes;
};

} // namespace

void widenAccess(Gang &G, Instruction &Access) {
  AccessWidener Widener(G, Access);
  if (const Record *Whole = G.Plan.Together.of(Access);
      Whole && !AccessWidener(G, *Whole->Place).isLoweredLater()) {
    if (Whole->Place == &Access)
      Widener.together(*Whole);
    return;
  }
  if (isa<LoadInst>(Access) && Access.use_empty())
    return;
  if (const Interleaving *Array = G.Known.interleavingOf(Access))
    return G.define(Access, {.Vector = Widener.interleaved(*Array)});
  if (methodOf(Access, G.Known) == Method::Butterfly)
    return G.define(Access, {.Vector = Widener.butterfly(*butterflyOf(Access, G.Known))});
  G.define(Access,
           {.Vector = methodOf(Access, G.Known) == Method::Contiguous ? Widener.contiguous()
                                                                      : Widener.scattered()});
}

} // namespace kcc::detail::simd
