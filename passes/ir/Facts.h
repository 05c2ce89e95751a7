// What is known of a kernel beside its code. This is all that the passes learn from the AST.
#pragma once

#include "runtime/abi/data.hpp"

#include <array>
#include <string>
#include <vector>

namespace kcc::detail {

/// What [[kernel]] leaves on a declaration, as a Clang annotation.
inline constexpr char KernelAnnotation[] = "kcc.kernel";

/// The same for [[shared]], which also makes its variable static.
inline constexpr char SharedAnnotation[] = "kcc.shared";

/// The same for [[kcc::per_thread]].
inline constexpr char PerThreadAnnotation[] = "kcc.per_thread";

/// A place in the user's source, as a #line directive would name it.
struct SourcePlace {
  std::string File;
  unsigned Line = 0;
};

/// How a launch finds an address that the host's program has and the call does not pass.
struct HostAddress {
  enum class Kind : uint8_t {
    Variable, ///< The symbol itself.
    Accessor, ///< What the function with that symbol returns.
    // For virtual tables. A program that never makes an object of the class may have none.
    OptionalVariable,
    OptionalAccessor,
  };

  Kind Is = Kind::Variable;
  std::string Symbol = {};
  uint32_t Offset = 0;

  bool isVirtualTable() const { return Is >= Kind::OptionalVariable; }
};

/// With a digest of 32 digits, it names the accessor of a virtual table.
inline constexpr char TableAccessorPrefix[] = "kcc_vtable_";

/// The global of the device IR that stands for the host's variable with this number.
inline std::string variableSymbol(unsigned Number) {
  return "kcc.global." + std::to_string(Number);
}

/// The same for a class's virtual table. With "." and an offset, it names one address in that.
inline constexpr char ClassSymbolPrefix[] = "kcc.class.";
inline std::string classSymbol(unsigned Number) {
  return ClassSymbolPrefix + std::to_string(Number);
}
inline std::string tagSymbol(unsigned Class, uint64_t Offset) {
  return classSymbol(Class) + "." + std::to_string(Offset);
}

struct Parameter {
  std::string Name;    ///< Empty if it has none; nothing can use it then, and it is not passed.
  uint32_t Offset = 0; ///< In the argument block.
  uint32_t Size = 0;
  uint32_t Alignment = 1;
  bool IsPointer = false;
  /// For a parameter that holds no memory argument: whether the kernel looks at it at all.
  bool IsUsed = false;
  /// For --report: what a lambda has captured by copy, other than memory arguments.
  std::vector<std::string> Captures = {};

  /// For one that the source does not declare: the global of the IR that it replaces.
  std::string Global = {};
  HostAddress Host = {};
  /// The launch can do without it if the optimised code does.
  bool IsOptional = false;

  /// Whether the kernel's own function takes it.
  bool isPassed() const { return !Name.empty() && Global.empty(); }
};

/// A pointer, reference or container in the elements of a memory argument.
struct Link {
  /// Of `where`, only the kind, the offsets and the shape are set. The list of guards is empty.
  abi::link Layout{};
  std::vector<uint32_t> Guards = {};

  bool has(uint32_t Flag) const { return (Layout.flags & Flag) != 0; }
};

/// A member of those elements that is an array, or else has no members.
struct DataMember {
  std::string Name = {}; ///< Empty if it holds links, whose targets have the names.
  abi::byte_span Bytes{};
  bool IsArray = false;
};

/// Where those elements have virtual table pointers of one class.
struct TablePointers {
  /// No virtual call of the kernel's can reach an object of the class.
  static constexpr unsigned Unknown = ~0U;

  unsigned Class = Unknown;
  abi::byte_span Bytes{};
  uint64_t Offset = 0; ///< Where each lies in its own object.
};

/// The memory behind a pointer, reference, span or view within a parameter, or behind a link.
struct MemoryArgument {
  std::string Name;
  unsigned ParameterIndex = 0;
  /// The name is left null. `use` starts as the most that the element type allows.
  abi::memory_argument Layout{};

  uint32_t Traits = 0;   ///< abi::region_flags
  bool IsLinked = false; ///< A link leads to it, and it is in no parameter.
  unsigned Owner = 0;    ///< For such a one, as abi::region::owner.
  std::vector<Link> Links = {};
  std::vector<DataMember> Members = {};
  std::vector<uint32_t> Guards = {};
  std::string Refusal = {}; ///< Why a kernel cannot use it, if so.

  std::vector<TablePointers> Tables = {};
  /// For a base of objects whose class is known only at run time.
  std::vector<abi::derived_class> Derived = {};
  /// What all of those have in common. Beyond that lie the members of some derived class.
  uint64_t BaseBytes = 0;
  /// The kernel may cast it to a derived class, or under abi::is_derived may cast its base to it.
  bool MayBeCast = false;
  /// Under abi::is_derived: its class, and the argument that is its base.
  unsigned Class = 0, Base = 0;

  // From the common pipeline, for an object.
  std::vector<abi::byte_span> Reads = {}, Writes = {};
  std::vector<abi::member_copy> Copies = {};

  bool has(uint32_t Trait) const { return (Traits & Trait) != 0; }
  /// Whether the argument block has its address.
  bool isPlaced() const { return Layout.data_offset != 0; }
  bool isUsed() const { return Layout.use > abi::access::inquiry; }
  /// Whether the analyses tell the members of its elements apart.
  bool hasStructure() const { return has(abi::is_object) || !Links.empty() || !Tables.empty(); }
};

/// A kernel's second GPU entry, as abi::fast_entry.
struct FastEntry {
  std::string Entry = {}; ///< Empty if the kernel has none.
  std::vector<abi::word_condition> Conditions = {};
  uint32_t Needs = 0;
  uint64_t MaxThreads = 0;
  uint32_t Run = 0;     ///< As abi::launch_hints::fast_run, but 0 if that is 1.
  uint64_t InPlace = 0; ///< As abi::launch_hints::in_place.
  bool IsUneven = false;
  /// The conditions often rule out every failure, and the launch then need not fetch the log.
  bool NeverFails = false;
};

/// What became of one loop of a serial kernel.
struct LoopVerdict {
  SourcePlace Place;
  bool IsParallel = false;
  std::string Reason = {}; ///< Why it is not, and the way out.
  bool Warns = false;
};

/// The kernels of the source come first. Each of the others serves one that comes before it.
enum class KernelRole : uint8_t {
  Own,
  InOrder,     ///< The copy in which the parallel loops are sought.
  Overlapping, ///< For a launch whose arguments overlap.
  PerThread,   ///< For a launch with a shape, in which every thread prints.
  Loop,        ///< One parallel loop of a phased kernel. Their order numbers them.
};

struct KernelFacts {
  // From the front end. The passes narrow each memory argument's `use`, and add flags.
  std::string Name = {};
  std::string Entry = {}; ///< The name of its thread function, and later of its entries.
  std::string Body = {};  ///< Its __global__ function, until a thread function calls that.
  std::vector<Parameter> Parameters = {};
  std::vector<MemoryArgument> Memory = {};
  uint32_t ArgumentBytes = 0;
  uint32_t Flags = 0;                    ///< abi::kernel_flags
  std::array<uint32_t, 3> FixedBlock{};  ///< All 0 where any shape will do.
  std::array<uint32_t, 3> LikelyBlock{}; ///< A guess from the file's launches; all 0 if none.

  /// It means what the function means as plain C++; otherwise it is a thread kernel.
  bool IsSerial = false;
  bool PrintsOutsideLoops = false;
  uint32_t DataFlags = 0; ///< abi::data_flags

  // From the common pipeline.
  KernelRole Role = KernelRole::Own;
  unsigned Owner = 0; ///< The kernel that it serves.
  /// The function that it was made from, if that had another name before the loops were chosen.
  std::string Origin = {};
  uint32_t StackBytes = 0;
  uint32_t SharedBytes = 0;
  /// Where each [[shared]] variable of the file lies in this kernel's blocks.
  std::vector<uint32_t> SharedOffsets = {};
  /// How many neighbouring iterations the CPU deals at a time; 0 lets each loop choose.
  uint32_t CpuRunLength = 0;
  std::vector<LoopVerdict> Loops = {};
  /// For --check: the lines of the markers of the loops that are parallel on the user's word.
  std::vector<SourcePlace> Promises = {};
  /// And the lines of other such markers, and of reductions in memory, where no race can be.
  std::vector<SourcePlace> InOrder = {};
  uint64_t FrameBytes = 0;                      ///< As abi::serial_plan::frame_bytes.
  uint64_t PartialBytes = 0;                    ///< Likewise.
  std::vector<abi::loop_count> LoopCounts = {}; ///< As abi::launch_hints::loops.

  // From the GPU pipeline, in its own copy of the program.
  FastEntry Fast = {};

  unsigned ownerOf(unsigned Argument) const {
    return Memory[Argument].IsLinked ? Memory[Argument].Owner : Argument;
  }
  bool comesFromInOrderCopy() const { return !Origin.empty() && Role != KernelRole::PerThread; }
};

/// The device copies each parameter out of the block, so the block needs no more than this.
inline constexpr uint32_t ArgumentAlignment = 16;

/// Each [[shared]] variable is aligned and padded to this, which allows the widest loads.
inline constexpr uint32_t SharedAlignment = 16;
/// What sync_grid takes of it on a GPU.
inline constexpr uint32_t GridBarrierSharedBytes = 16;
inline constexpr uint32_t MaxStaticSharedBytes = 48 * 1024;

} // namespace kcc::detail
