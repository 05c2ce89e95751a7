#include "plugins/object/Descriptors.h"

#include "passes/cpu/VariantCode.h"
#include "passes/nvptx/EmitPtx.h"
#include "plugins/object/Constants.h"
#include "plugins/object/MemoryTables.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace kcc::detail {
namespace {

uint32_t flagsOf(const CompiledKernel &K) { return K.Flags | abi::sets_alarm | K.Cpu.GangFlags; }

/// Each method lists one structure's fields in their order.
class DescriptorWriter : ConstantWriter {
public:
  DescriptorWriter(Module &Host, const Images &Compiled)
      : ConstantWriter(Host), Compiled(Compiled) {}

  GlobalVariable *module() {
    SmallVector<Constant *> Images;
    for (const Cubin &Code : Compiled.Cubins)
      Images.push_back(image(Code.Arch, 0, Code.Bytes));
    for (const Ptx &Code : Compiled.Gpu)
      Images.push_back(image(Code.Arch, Code.Version, Code.Text));
    auto *Handle = cast<GlobalValue>(Host.getOrInsertGlobal("__dso_handle", integer(8)));
    Handle->setVisibility(GlobalValue::HiddenVisibility);
    return variable("kcc.module", record<abi::module>({text(Compiled.SourceFile), array(Images),
                                                       u64(Images.size()), Handle, null()}));
  }

  /// \p Later has the descriptors of the kernels that follow this one.
  GlobalVariable *kernel(unsigned Index, GlobalVariable *Owner, ArrayRef<GlobalVariable *> Later) {
    const CompiledKernel &K = Compiled.Kernels[Index];
    const MemoryTables Memory = addMemoryTables(Host, K);
    const bool HasData = !Memory.Plan->isNullValue();
    Constant *Plan = serialPlan(Index, Later, HasData);
    const uint32_t Version = HasData               ? abi::data_version
                             : Plan->isNullValue() ? abi::version
                                                   : abi::serial_version;
    SmallVector<Constant *> Parameters, Variants;
    for (const Parameter &P : K.Parameters)
      Parameters.push_back(record<abi::parameter>({u32(P.Offset), u32(P.Size)}));

    for (const CpuCode &Code : Compiled.Cpu)
      Variants.push_back(
          record<abi::cpu_variant>({text(Code.Variant.Name), u64(Code.Variant.RunsOn.FeatureBits),
                                    Host.getFunction(Code.symbolOf(K))}));
    const bool HasFast = !K.Fast.Entry.empty();
    const bool HasHints = !K.LoopCounts.empty() || K.Fast.InPlace != 0;
    const uint32_t Flags =
        flagsOf(K) | (HasFast ? abi::has_fast_entry : 0U) | (HasHints ? abi::has_hints : 0U);
    return variable("kcc.kernel", record<abi::kernel>({u32(Version),
                                                       u32(Flags),
                                                       text(K.Name),
                                                       text(K.Entry),
                                                       Owner,
                                                       array(Parameters),
                                                       Memory.Arguments,
                                                       array(Variants),
                                                       u32(Parameters.size()),
                                                       u32(Memory.Count),
                                                       u32(Variants.size()),
                                                       u32(K.ArgumentBytes),
                                                       u32(ArgumentAlignment),
                                                       u32(K.SharedBytes),
                                                       u32(K.StackBytes),
                                                       u32(K.FixedBlock[0]),
                                                       u32(K.FixedBlock[1]),
                                                       u32(K.FixedBlock[2]),
                                                       null(),
                                                       u64(K.Cpu.ThreadStorageBytes),
                                                       u64(K.Cpu.LocalBytes),
                                                       HasFast ? fastEntry(K) : null(),
                                                       Plan,
                                                       Memory.Plan,
                                                       HasHints ? hints(K) : null()}));
  }

private:
  Constant *image(unsigned Arch, unsigned PtxVersion, StringRef Bytes) {
    GlobalVariable *Data = text(Bytes);
    Data->setAlignment(Align(16)); // The driver reads a cubin's ELF headers in place.
    return record<abi::gpu_image>(
        {u32(Arch), u32(PtxVersion), Data, u64(Bytes.size() + (PtxVersion != 0 ? 1 : 0))});
  }

  /// Null for a kernel that the first runtime can launch.
  Constant *serialPlan(unsigned Index, ArrayRef<GlobalVariable *> Later, bool IsNeeded) {
    Constant *Overlapping = null(), *PerThread = null();
    SmallVector<Constant *> Loops;
    for (const auto &[Servant, Descriptor] : zip_equal(Compiled.Kernels, Later)) {
      if (Servant.Role == KernelRole::Own || Servant.Owner != Index)
        continue;
      if (Servant.Role == KernelRole::Loop)
        Loops.push_back(Descriptor);
      else
        (Servant.Role == KernelRole::Overlapping ? Overlapping : PerThread) = Descriptor;
    }
    const CompiledKernel &K = Compiled.Kernels[Index];
    if (!IsNeeded && Overlapping == null() && PerThread == null() &&
        !(K.Flags & (abi::one_thread | abi::phased | abi::returns_value)))
      return null();
    return constant(record<abi::serial_plan>(
        {Overlapping, PerThread, array(Loops), u64(K.FrameBytes), u64(K.PartialBytes)}));
  }

  Constant *fastEntry(const CompiledKernel &K) {
    const FastEntry &Fast = K.Fast;
    SmallVector<Constant *> Conditions;
    for (const abi::word_condition &C : Fast.Conditions)
      Conditions.push_back(record<abi::word_condition>(
          {u32(C.offset), u32(C.size), u64(C.least), u64(C.most), u64(C.alignment)}));
    uint32_t Flags = Fast.NeverFails ? flagsOf(K) & ~abi::can_fail : flagsOf(K);
    if (Fast.IsUneven)
      Flags |= abi::uneven_work;
    return constant(
        record<abi::fast_entry>({text(Fast.Entry), array(Conditions), u64(Conditions.size()),
                                 u64(Fast.MaxThreads), u32(Fast.Needs), u32(Flags)}));
  }

  Constant *hints(const CompiledKernel &K) {
    SmallVector<Constant *> Loops;
    for (const abi::loop_count &Loop : K.LoopCounts) {
      SmallVector<Constant *> Factors;
      for (const auto &[Word, Less, Bias, Divisor] : Loop.factors)
        Factors.push_back(
            record<abi::count_factor>({u32(Word.offset), u32(Word.size), u32(Less.offset),
                                       u32(Less.size), u64(Bias), u64(Divisor)}));
      Loops.push_back(record<abi::loop_count>(Factors));
    }
    return constant(record<abi::launch_hints>(
        {array(Loops), u32(Loops.size()), u32(std::max(K.Fast.Run, 1U)), u64(K.Fast.InPlace)}));
  }

  const Images &Compiled;
};

} // namespace

std::vector<GlobalVariable *> addDescriptors(Module &Host, const Images &Compiled) {
  DescriptorWriter Writer(Host, Compiled);
  GlobalVariable *Owner = Writer.module();
  std::vector<GlobalVariable *> Descriptors(Compiled.Kernels.size());
  for (const unsigned Index : reverse(seq<unsigned>(Descriptors.size())))
    Descriptors[Index] = Writer.kernel(Index, Owner, Descriptors);
  // Before the program's own globals, which may be buffers.
  constexpr int FirstPriority = 101;
  if (any_of(Compiled.Kernels, [](const KernelFacts &K) { return K.Flags & abi::checked; }))
    appendToGlobalCtors(Host,
                        cast<Function>(Host.getOrInsertFunction("kcc_keep_gpu_rules",
                                                                Type::getVoidTy(Host.getContext()))
                                           .getCallee()),
                        FirstPriority);
  return Descriptors;
}

} // namespace kcc::detail
