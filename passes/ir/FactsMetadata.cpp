// A record is a tuple of keys, each followed by its value. A field with its default is left out.
#include "passes/ir/FactsMetadata.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace kcc::detail {
namespace {

constexpr StringLiteral RootName = "kcc.program";

ArrayRef<StringRef> namesOf(abi::memory_kind) {
  static constexpr StringRef Names[] = {"pointer", "span",   "fixed_span", "view",
                                        "range",   "string", "object",     "opaque"};
  return Names;
}

ArrayRef<StringRef> namesOf(abi::access) {
  static constexpr StringRef Names[] = {"none",  "inquiry",    "read",
                                        "write", "read_write", "overwrite"};
  return Names;
}

ArrayRef<StringRef> namesOf(KernelRole) {
  static constexpr StringRef Names[] = {"own", "in_order", "overlapping", "per_thread", "loop"};
  return Names;
}

ArrayRef<StringRef> namesOf(HostAddress::Kind) {
  static constexpr StringRef Names[] = {"variable", "accessor", "optional_variable",
                                        "optional_accessor"};
  return Names;
}

// Each of these lists a record's fields, for writing and for reading alike.

void fieldsOf(Parameter &P, auto Field) {
  Field("name", P.Name);
  Field("offset", P.Offset);
  Field("size", P.Size);
  Field("alignment", P.Alignment);
  Field("is_pointer", P.IsPointer);
  Field("is_used", P.IsUsed);
  Field("captures", P.Captures);
  Field("global", P.Global);
  Field("host_kind", P.Host.Is);
  Field("host_symbol", P.Host.Symbol);
  Field("host_offset", P.Host.Offset);
  Field("is_optional", P.IsOptional);
}

void flagsOf(uint32_t &Flags, std::initializer_list<std::pair<StringRef, uint32_t>> Known,
             auto Field) {
  for (const auto &[Key, Flag] : Known) {
    bool IsSet = (Flags & Flag) != 0;
    Field(Key, IsSet);
    Flags |= IsSet ? Flag : 0U;
  }
}

void fieldsOf(abi::memory_argument &M, auto Field) {
  Field("kind", M.kind);
  Field("use", M.use);
  Field("data", M.data_offset);
  Field("extents", M.extents_offset);
  Field("strides", M.strides_offset);
  Field("rank", M.rank);
  Field("fixed_extent", M.fixed_extent);
  Field("element_size", M.element_size);
  Field("element_alignment", M.element_alignment);
}

void fieldsOf(abi::byte_span &S, auto Field) {
  Field("offset", S.offset);
  Field("size", S.size);
}

void fieldsOf(abi::member_copy &C, auto Field) {
  Field("offset", C.offset);
  Field("size", C.size);
  Field("block_offset", C.block_offset);
}

void fieldsOf(Link &L, auto Field) {
  fieldsOf(L.Layout.where, Field);
  Field("target", L.Layout.target);
  flagsOf(L.Layout.flags,
          {{"is_frozen", abi::is_frozen},
           {"owns", abi::owns},
           {"owns_alone", abi::owns_alone},
           {"leads_to_host", abi::leads_to_host},
           {"is_read", abi::is_read},
           {"is_written", abi::is_written},
           {"gets_constants", abi::gets_constants}},
          Field);
  fieldsOf(L.Layout.bytes, Field);
  Field("count", L.Layout.count);
  Field("stride", L.Layout.stride);
  Field("guards", L.Guards);
  Field("guards_outside_array", L.Layout.guards_outside_array);
}

void fieldsOf(DataMember &M, auto Field) {
  Field("name", M.Name);
  fieldsOf(M.Bytes, Field);
  Field("is_array", M.IsArray);
}

void fieldsOf(TablePointers &T, auto Field) {
  // So that the default is the one that is left out.
  unsigned Successor = T.Class + 1;
  Field("class_plus_one", Successor);
  T.Class = Successor - 1;
  fieldsOf(T.Bytes, Field);
  Field("in_object", T.Offset);
}

void fieldsOf(abi::derived_class &D, auto Field) {
  Field("target", D.target);
  Field("tag_offset", D.tag_offset);
  Field("base_offset", D.base_offset);
}

void fieldsOf(MemoryArgument &M, auto Field) {
  Field("name", M.Name);
  Field("parameter", M.ParameterIndex);
  fieldsOf(M.Layout, Field);
  flagsOf(M.Traits,
          {{"is_object", abi::is_object},
           {"is_fixed", abi::is_fixed},
           {"is_traced", abi::is_traced},
           {"is_doubtful", abi::is_doubtful},
           {"is_pointed_to", abi::is_pointed_to},
           {"is_text", abi::is_text},
           {"is_on_host", abi::is_on_host},
           {"is_owned_alone", abi::is_owned_alone},
           {"is_derived", abi::is_derived},
           {"feeds_block", abi::feeds_block}},
          Field);
  Field("is_linked", M.IsLinked);
  Field("owner", M.Owner);
  Field("links", M.Links);
  Field("members", M.Members);
  Field("guards", M.Guards);
  Field("refusal", M.Refusal);
  Field("tables", M.Tables);
  Field("derived", M.Derived);
  Field("base_bytes", M.BaseBytes);
  Field("may_be_cast", M.MayBeCast);
  Field("class", M.Class);
  Field("base", M.Base);
  Field("reads", M.Reads);
  Field("writes", M.Writes);
  Field("copies", M.Copies);
}

void fieldsOf(abi::word_condition &C, auto Field) {
  Field("offset", C.offset);
  Field("size", C.size);
  Field("least", C.least);
  Field("most", C.most);
  Field("alignment", C.alignment);
}

void fieldsOf(abi::count_factor &F, auto Field) {
  Field("offset", F.word.offset);
  Field("size", F.word.size);
  Field("less_offset", F.less.offset);
  Field("less_size", F.less.size);
  Field("bias", F.bias);
  Field("divisor", F.divisor);
}

void fieldsOf(abi::loop_count &L, auto Field) {
  Field("first", L.factors[0]);
  Field("second", L.factors[1]);
  Field("third", L.factors[2]);
}

void fieldsOf(FastEntry &F, auto Field) {
  Field("entry", F.Entry);
  Field("conditions", F.Conditions);
  flagsOf(F.Needs,
          {{"flat_launch", abi::flat_launch},
           {"disjoint_arguments", abi::disjoint_arguments},
           {"small_arguments", abi::small_arguments}},
          Field);
  Field("max_threads", F.MaxThreads);
  Field("run", F.Run);
  Field("in_place", F.InPlace);
  Field("is_uneven", F.IsUneven);
  Field("never_fails", F.NeverFails);
}

void fieldsOf(SourcePlace &P, auto Field) {
  Field("file", P.File);
  Field("line", P.Line);
}

void fieldsOf(LoopVerdict &L, auto Field) {
  fieldsOf(L.Place, Field);
  Field("is_parallel", L.IsParallel);
  Field("reason", L.Reason);
  Field("warns", L.Warns);
}

void fieldsOf(KernelFacts &K, auto Field) {
  Field("name", K.Name);
  Field("entry", K.Entry);
  Field("body", K.Body);
  Field("argument_bytes", K.ArgumentBytes);
  Field("parameters", K.Parameters);
  Field("memory", K.Memory);
  flagsOf(K.Flags,
          {{"has_grid_loop", abi::has_grid_loop},
           {"uses_thread_index", abi::uses_thread_index},
           {"can_fail", abi::can_fail},
           {"prints", abi::prints},
           {"uniform_shape", abi::uniform_shape},
           {"cooperative", abi::cooperative},
           {"checked", abi::checked},
           {"uneven_work", abi::uneven_work},
           {"one_thread", abi::one_thread},
           {"phased", abi::phased},
           {"returns_value", abi::returns_value},
           {"writes_anywhere", abi::writes_anywhere}},
          Field);
  flagsOf(K.DataFlags,
          {{"describes_data", abi::describes_data},
           {"overlap_spoils_only_copies", abi::overlap_spoils_only_copies},
           {"overlap_costs_loops", abi::overlap_costs_loops},
           {"prints_errors", abi::prints_errors}},
          Field);
  Field("is_serial", K.IsSerial);
  Field("prints_outside_loops", K.PrintsOutsideLoops);
  Field("role", K.Role);
  Field("owner", K.Owner);
  Field("origin", K.Origin);
  Field("loops", K.Loops);
  Field("promises", K.Promises);
  Field("in_order", K.InOrder);
  Field("frame_bytes", K.FrameBytes);
  Field("partial_bytes", K.PartialBytes);
  Field("loop_counts", K.LoopCounts);
  Field("stack_bytes", K.StackBytes);
  Field("shared_bytes", K.SharedBytes);
  Field("shared_offsets", K.SharedOffsets);
  Field("cpu_run_length", K.CpuRunLength);
  Field("fixed_block", K.FixedBlock);
  Field("likely_block", K.LikelyBlock);
  Field("fast", K.Fast);
}

void fieldsOf(SharedVariable &V, auto Field) {
  Field("bytes", V.Bytes);
  Field("alignment", V.Alignment);
  Field("declared_bytes", V.DeclaredBytes);
  Field("has_spare_bytes", V.HasSpareBytes);
}

void fieldsOf(ProgramFacts &P, auto Field) {
  Field("kernels", P.Kernels);
  Field("shared", P.Shared);
  Field("user_files", P.UserFiles);
  Field("heap_is_incidental", P.HeapIsIncidental);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): fieldsOf needs a record that it may change.
template <class T> Metadata *write(T Fact, LLVMContext &Context) {
  SmallVector<Metadata *> Items;
  if constexpr (std::is_same_v<T, std::string>) {
    return MDString::get(Context, Fact);
  } else if constexpr (std::is_enum_v<T>) {
    return MDString::get(Context, namesOf(Fact)[to_underlying(Fact)]);
  } else if constexpr (std::is_integral_v<T>) {
    return ConstantAsMetadata::get(
        ConstantInt::get(IntegerType::get(Context, std::is_same_v<T, bool> ? 1 : 64), Fact));
  } else if constexpr (std::ranges::range<T>) {
    for (const auto &Item : Fact)
      Items.push_back(write(Item, Context));
  } else {
    fieldsOf(Fact, [&]<class Member>(StringRef Key, const Member &Value) {
      if (Metadata *Written = write(Value, Context); Written != write(Member{}, Context))
        append_values(Items, MDString::get(Context, Key), Written);
    });
  }
  return MDTuple::get(Context, Items);
}

class Reader {
public:
  template <class T> void read(const Metadata *Node, T &Fact) {
    const auto *Text = dyn_cast_or_null<MDString>(Node);
    const auto *Items = dyn_cast_or_null<MDTuple>(Node);
    if constexpr (std::is_same_v<T, std::string>) {
      if (expect(Text, "a string"))
        Fact = Text->getString();
    } else if constexpr (std::is_enum_v<T>) {
      const StringRef *Name = find(namesOf(Fact), Text ? Text->getString() : "");
      if (expect(Name != namesOf(Fact).end(), "one of its names"))
        Fact = static_cast<T>(Name - namesOf(Fact).begin());
    } else if constexpr (std::is_integral_v<T>) {
      if (const auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Node);
          expect(Number, "a number"))
        Fact = static_cast<T>(Number->getZExtValue());
    } else if (expect(Items, "a tuple")) {
      readItems(Items->operands(), Fact);
    }
  }

  std::string Fault;

private:
  template <std::ranges::range List> void readItems(ArrayRef<MDOperand> Items, List &Facts) {
    if constexpr (requires { Facts.resize(0); })
      Facts.resize(Items.size());
    if (expect(Facts.size() == Items.size(), "another number of items"))
      for (auto [Item, Fact] : zip_equal(Items, Facts))
        read(Item, Fact);
  }

  template <class Record> void readItems(ArrayRef<MDOperand> Items, Record &Facts) {
    for (; expect(Items.size() != 1, "a value") && !Items.empty(); Items = Items.drop_front(2)) {
      read(Items[0], Key);
      bool IsKnown = false;
      fieldsOf(Facts, [&](StringRef Name, auto &Fact) {
        if (IsKnown || Name != Key)
          return;
        IsKnown = true;
        read(Items[1], Fact);
      });
      expect(IsKnown, "another key");
    }
  }

  bool expect(bool Holds, StringRef What) {
    if (!Holds && Fault.empty())
      Fault = ("!" + RootName + ": expected " + What + " at '" + Key + "'").str();
    return Holds;
  }

  std::string Key;
};

} // namespace

StringRef nameOf(abi::access Use) { return namesOf(Use)[to_underlying(Use)]; }

void storeFacts(const DeviceProgram &Program) {
  NamedMDNode &Root = *Program.IR->getOrInsertNamedMetadata(RootName);
  Root.clearOperands();
  Root.addOperand(cast<MDNode>(write<ProgramFacts>(Program, Program.IR->getContext())));
}

Expected<DeviceProgram> loadProgram(std::unique_ptr<Module> M) {
  DeviceProgram Program{{}, std::move(M)};
  NamedMDNode *Root = Program.IR->getNamedMetadata(RootName);
  if (!Root) {
    for (const Function &F : *Program.IR)
      if (!F.isDeclaration() && F.hasExternalLinkage())
        Program.Kernels.push_back({.Name = F.getName().str(), .Entry = F.getName().str()});
    return Program;
  }
  Reader Facts;
  Facts.read<ProgramFacts>(Root->getNumOperands() == 1 ? Root->getOperand(0) : nullptr, Program);
  if (!Facts.Fault.empty())
    return createStringError(Facts.Fault);
  Root->eraseFromParent(); // It would go stale, and must not reach the host's module.
  return Program;
}

} // namespace kcc::detail
