#include "passes/gpu/NarrowAddresses.h"

#include "passes/ir/ArgumentBlock.h"
#include "passes/support/Optimiser.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace kcc::detail {
namespace {

/// The most that the fixed part, and the steps along strides, may each move an index. What is left
/// of it then fits in 32 bits with its sign.
constexpr uint64_t MostApart = abi::small_argument_elements / 2;
/// A stride may be as large as MostApart over the number of steps.
constexpr int64_t MostSteps = 4;

/// An index modulo 2^32.
struct Sum {
  /// The product of two values, of which either may be null for 1. The second is a stride.
  using Term = std::pair<Value *, LoadInst *>;

  SmallMapVector<Term, uint32_t, 4> Multiples;
  bool HasWideProduct = false;
};

class Narrower {
public:
  Narrower(Function &Thread, const KernelFacts &Kernel, Conditions &Required)
      : Kernel(Kernel), Required(Required) {
    for (Instruction &I : instructions(Thread))
      Order.try_emplace(&I, Order.size() + 1);
  }

  bool narrow(Instruction &Access) {
    Value *Base = getLoadStorePointerOperand(&Access);
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Fixed(64, 0);
    for (; auto *Step = dyn_cast<GetElementPtrInst>(Base); Base = Step->getPointerOperand())
      if (!Step->collectOffset(Access.getDataLayout(), 64, Indices, Fixed))
        return false;
    const auto Argument = find_if(Kernel.Memory, [&](const MemoryArgument &Each) {
      return Each.isPlaced() && Each.isUsed() && Each.Layout.kind != abi::memory_kind::pointer &&
             Each.Layout.data_offset == blockOffsetOf(*Base);
    });
    if (Argument == Kernel.Memory.end() || Argument->Layout.element_size == 0 ||
        Fixed.abs().uge(MostApart / 2))
      return false;
    const uint64_t Size = Argument->Layout.element_size;
    Sum Index;
    for (const auto &[Part, Bytes] : Indices) {
      const auto Scale = static_cast<int64_t>(Size);
      if (!Part->getType()->isIntegerTy(64) || Bytes.srem(Scale) != 0)
        return false;
      add(Index, Part, nullptr, Bytes.sdiv(Scale).getSExtValue(), 0);
    }
    if (!Index.HasWideProduct)
      return false;
    IRBuilder<> B(&Access);
    Value *Address = addressOf(B, ArrayType::get(B.getInt8Ty(), Size), Base, Index);
    Access.setOperand(isa<LoadInst>(Access) ? 0 : 1, B.CreatePtrAdd(Address, B.getInt(Fixed)));
    return true;
  }

private:
  LoadInst *asStride(Value *V) const {
    Value *Word = nullptr;
    match(V, m_ZExtOrSelf(m_Value(Word)));
    const std::optional<uint32_t> Offset = blockOffsetOf(*Word);
    const auto HasIt = [&](const MemoryArgument &Argument) {
      const abi::memory_argument &Layout = Argument.Layout;
      return Layout.kind == abi::memory_kind::view && Argument.isPlaced() &&
             *Offset - Layout.strides_offset < Layout.rank * sizeof(int64_t);
    };
    return Offset && Word->getType()->isIntegerTy(32) && any_of(Kernel.Memory, HasIt)
               ? cast<LoadInst>(Word)
               : nullptr;
  }

  /// Adds `V * Stride * Factor`.
  void add(Sum &To, Value *V, LoadInst *Stride, uint32_t Factor, unsigned Depth) const {
    constexpr unsigned MaxDepth = 10;
    if (Depth > MaxDepth) {
      To.Multiples[{V, Stride}] += Factor;
      return;
    }
    Value *Left = nullptr, *Right = nullptr;
    const APInt *Number = nullptr;
    const auto Add = [&](Value *Part, uint32_t Times) { add(To, Part, Stride, Times, Depth + 1); };
    const auto Low = [](const APInt *Wide) -> uint32_t { return Wide->getRawData()[0]; };
    if (match(V, m_APInt(Number)) && Number->getBitWidth() >= 32) {
      To.Multiples[{nullptr, Stride}] += Factor * Low(Number);
    } else if (LoadInst *Own = Stride ? nullptr : asStride(V)) {
      To.Multiples[{nullptr, Own}] += Factor;
    } else if (isa<ZExtInst, SExtInst, TruncInst>(V) &&
               cast<CastInst>(V)->getSrcTy()->getIntegerBitWidth() >= 32) {
      Add(cast<CastInst>(V)->getOperand(0), Factor);
    } else if (match(V, m_Shr(m_Value(Left), m_SpecificInt(32))) &&
               match(Left, m_Add(m_Shl(m_Value(Right), m_SpecificInt(32)), m_APInt(Number))) &&
               V->getType()->isIntegerTy(64)) { // How the optimiser writes `int(i + 4)`.
      Add(Right, Factor);
      To.Multiples[{nullptr, Stride}] += Factor * (Number->getZExtValue() >> 32);
    } else if (match(V, m_AddLike(m_Value(Left), m_Value(Right))) ||
               match(V, m_Sub(m_Value(Left), m_Value(Right)))) {
      Add(Left, Factor);
      Add(Right, match(V, m_Sub(m_Value(), m_Value())) ? -Factor : Factor);
    } else if (match(V, m_Mul(m_Value(Left), m_APInt(Number)))) {
      Add(Left, Factor * Low(Number));
    } else if (match(V, m_Shl(m_Value(Left), m_APInt(Number))) && Number->ult(32)) {
      Add(Left, Factor << Low(Number));
    } else if (match(V, m_Mul(m_Value(Left), m_Value(Right)))) {
      To.HasWideProduct |= V->getType()->isIntegerTy(64);
      if (asStride(Left))
        std::swap(Left, Right);
      if (LoadInst *Along = Stride ? nullptr : asStride(Right))
        add(To, Left, Along, Factor, Depth + 1);
      else
        To.Multiples[{V, Stride}] += Factor;
    } else {
      To.Multiples[{V, Stride}] += Factor;
    }
  }

  Value *addressOf(IRBuilder<> &B, Type *Element, Value *Base, Sum &Index) const {
    // In one order, equal sums become the same instructions.
    auto Terms = Index.Multiples.takeVector();
    sort(Terms, [&](const auto &One, const auto &Other) {
      const auto KeyOf = [&](const Sum::Term &T) {
        return std::pair(Order.lookup(T.second), Order.lookup(T.first));
      };
      return KeyOf(One.first) < KeyOf(Other.first);
    });
    Value *Shared = nullptr, *Steps = nullptr;
    const auto Accumulate = [&](Value *&Total, Value *Part) {
      Total = Total ? B.CreateAdd(Total, Part) : Part;
    };
    int64_t Fixed = 0, StepCount = 0;
    SmallVector<LoadInst *> Stepped;
    for (const auto &[Term, Factor] : Terms) {
      const auto [Variable, Stride] = Term;
      const int64_t Signed = static_cast<int32_t>(Factor);
      if (Factor == 0)
        continue;
      if (!Variable && !Stride && std::cmp_less(std::abs(Signed), MostApart / 2)) {
        Fixed = Signed;
      } else if (!Variable && Stride && std::abs(Signed) <= MostSteps) {
        Accumulate(Steps, B.CreateMul(B.CreateZExt(Stride, B.getInt64Ty()), B.getInt64(Signed)));
        StepCount += std::abs(Signed);
        Stepped.push_back(Stride);
      } else {
        Value *Part = Variable ? B.CreateTrunc(Variable, B.getInt32Ty()) : B.getInt32(1);
        Accumulate(Shared,
                   B.CreateMul(Stride ? B.CreateMul(Part, Stride) : Part, B.getInt32(Factor)));
      }
    }
    for (const LoadInst *Stride : Stepped)
      Required.bound(*Stride, 0, MostApart / StepCount);
    if (Shared)
      Base = B.CreateGEP(Element, Base, B.CreateSExt(Shared, B.getInt64Ty()));
    if (Steps)
      Base = B.CreateGEP(Element, Base, Steps);
    return B.CreateGEP(Element, Base, B.getInt64(Fixed));
  }

  const KernelFacts &Kernel;
  Conditions &Required;
  DenseMap<const Value *, unsigned> Order;
};

/// LLVM steps a pointer through a loop, which is cheaper still, but only while it sees no overflow.
SmallVector<Instruction *> accessesThatDoNotStep(Function &Thread) {
  Optimiser Opt;
  ScalarEvolution &Evolution = Opt.functionAnalyses().getResult<ScalarEvolutionAnalysis>(Thread);
  const LoopInfo &Loops = Opt.functionAnalyses().getResult<LoopAnalysis>(Thread);
  SmallVector<Instruction *> Found;
  for (Instruction &I : instructions(Thread))
    if (Value *Address = getLoadStorePointerOperand(&I); Address && !blockOffsetOf(I))
      if (const Loop *L = Loops.getLoopFor(I.getParent());
          !L || !Evolution.hasComputableLoopEvolution(Evolution.getSCEV(Address), L))
        Found.push_back(&I);
  return Found;
}

} // namespace

bool narrowAddresses(Function &Thread, const KernelFacts &Kernel, Conditions &Required) {
  const auto IsWideProduct = [](const Instruction &I) {
    return I.getOpcode() == Instruction::Mul && I.getType()->isIntegerTy(64) &&
           !isa<Constant>(I.getOperand(1));
  };
  if (none_of(instructions(Thread), IsWideProduct))
    return false;
  Narrower Addresses(Thread, Kernel, Required);
  bool Changed = false;
  for (Instruction *Access : accessesThatDoNotStep(Thread))
    Changed |= Addresses.narrow(*Access);
  return Changed;
}

} // namespace kcc::detail
