// Loads and stores. No inactive lane's address is ever touched.
#include "passes/cpu/simd/Gang.h"
#include "passes/cpu/simd/Method.h"
#include "passes/cpu/simd/StridedLoads.h"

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
    const auto Whole = [&] { return transfer(nullptr); };
    const auto Masked = [&] { return transfer(G.Active); };
    // AVX2 masks only 32- and 64-bit elements, and some processors mask a store slowly.
    if (Bytes != 4 && Bytes != 8)
      return unlessPartial(Whole);
    return G.choose(
        G.holds(Address),
        [&] { return isa<LoadInst>(Access) ? Masked() : G.choose(G.allActive(), Whole, Masked); },
        [&] { return G.runByLane(Access); });
  }

  Value *scattered() {
    if (Stride == 0 && G.Active && isa<LoadInst>(Access)) {
      // Idle lanes repeat an active one's load, which needs no branch.
      Value *Lanes = B.CreateSelect(G.Active, G.laneNumbers(),
                                    B.CreateVectorSplat(G.Width, G.firstLane(G.Active)));
      return unrolled(Lanes);
    }
    return unlessPartial([&] {
      if (Stride == 0 || isa<StoreInst>(Access))
        return unrolled(G.laneNumbers());
      return loadStrided(B, G.widen(Element), G.first(Address), Stride, Alignment);
    });
  }

private:
  Value *unlessPartial(function_ref<Value *()> Whole) {
    Value *Holds = G.holds(Address);
    return G.choose(Holds == B.getTrue() ? G.allActive() : B.CreateAnd(Holds, G.allActive()), Whole,
                    [&] { return G.runByLane(Access); });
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

  Value *unrolled(Value *Lanes) {
    Value *Result = isa<LoadInst>(Access) ? PoisonValue::get(G.widen(Element)) : nullptr;
    for (unsigned Lane = 0; Lane < G.Width; ++Lane) {
      Value *Own = G.copy(Access, [&](Value *Input) {
        return Input == Address && Stride != 0 ? addressOfLane(Lane)
                                               : G.lane(Input, B.CreateExtractElement(Lanes, Lane));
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
  if (isa<LoadInst>(Access) && Access.use_empty())
    return;
  AccessWidener Widener(G, Access);
  G.define(Access,
           {.Vector = methodOf(Access, G.Known) == Method::Contiguous ? Widener.contiguous()
                                                                      : Widener.scattered()});
}

} // namespace kcc::detail::simd
