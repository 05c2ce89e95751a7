// Describes glibc's libmvec to the loop vectoriser.
#include "config/Intrinsics.h"
#include "passes/math/Math.h"
#include "passes/math/MathFunction.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/StringSaver.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// An instruction set of the x86-64 vector function ABI.
struct VectorIsa {
  char Letter;
  unsigned Bits;
};

constexpr VectorIsa Sse2{'b', 128};
constexpr VectorIsa Avx{'c', 256};
constexpr VectorIsa Avx2{'d', 256};
constexpr VectorIsa Avx512{'e', 512};

void describe(const Intrinsic &Row, VectorIsa Isa, StringSaver &Names, std::vector<VecDesc> &List) {
  for (unsigned Bits : {32, 64}) {
    const unsigned Lanes = Isa.Bits / Bits;
    const std::string &CName = Bits == 32 ? Row.FloatName : Row.Name;
    const std::string Shape = "N" + std::to_string(Lanes) + std::string(Row.Parameters.size(), 'v');
    StringRef Symbol = Names.save("_ZGV" + Twine(Isa.Letter) + Shape + "_" + CName);
    StringRef Prefix = Names.save("_ZGV_LLVM_" + Shape);
    for (StringRef Scalar :
         {StringRef(CName), Names.save("llvm." + Row.LlvmName + ".f" + Twine(Bits))})
      List.emplace_back(Scalar, Symbol, ElementCount::getFixed(Lanes), /*Masked=*/false, Prefix,
                        std::nullopt);
  }
}

/// The library keeps references to the names, so they last as long as the process.
template <VectorIsa Isa> ArrayRef<VecDesc> functionsOf() {
  static BumpPtrAllocator Storage;
  static const std::vector<VecDesc> List = [] {
    StringSaver Names(Storage);
    std::vector<VecDesc> Result;
    for (const Intrinsic &Row : intrinsics())
      // Whether the AVX-512 version gives the exact results that a guard promises is untested.
      if (Row.Cpu == MathProvider::Libmvec && (!Row.Guarded || Isa.Bits < Avx512.Bits))
        describe(Row, Isa, Names, Result);
    return Result;
  }();
  return List;
}

} // namespace

bool isLibraryMath(const CallInst &Call) {
  std::optional<MathFunction> Math = MathFunction::computedBy(Call);
  if (!Math && Call.getCalledFunction())
    Math = MathFunction::declaredBy(*Call.getCalledFunction());
  Type *Number = Call.getType();
  return Math && Math->Row->Cpu == MathProvider::Libmvec &&
         (Number->isFloatTy() || Number->isDoubleTy()) &&
         all_of(Call.args(), [&](const Value *Argument) { return Argument->getType() == Number; });
}

void addVectorMath(TargetLibraryInfoImpl &Library, const Options &Opts,
                   ArrayRef<StringRef> CpuFeatures) {
  if (Opts.Math == MathProfile::Uniform)
    return;
  Library.addVectorizableFunctions(functionsOf<Sse2>());
  if (is_contained(CpuFeatures, "avx2"))
    Library.addVectorizableFunctions(functionsOf<Avx2>());
  else if (is_contained(CpuFeatures, "avx"))
    Library.addVectorizableFunctions(functionsOf<Avx>());
  if (is_contained(CpuFeatures, "avx512f"))
    Library.addVectorizableFunctions(functionsOf<Avx512>());
}

} // namespace kcc::detail
