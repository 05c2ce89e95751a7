// What the compiler embeds in an object file for the runtime to read.
// Users keep such objects: within a version nothing here moves or changes its meaning.
#pragma once

#include <stdint.h> // Device libraries are freestanding and have no <cstdint>.

namespace kcc::detail::abi {

inline constexpr uint32_t version = 1;
/// For a kernel that an older runtime would launch wrongly. Its descriptor goes on as far as
/// `plan`.
inline constexpr uint32_t serial_version = 2;
/// For a kernel that follows the program's own data. Its descriptor goes on as far as `data`.
inline constexpr uint32_t data_version = 3;
inline constexpr uint32_t newest_version = data_version;
inline constexpr uint32_t max_parameter_bytes = 4096;

struct gpu_image {
  uint32_t arch;    ///< 75 for sm_75.
  uint32_t ptx_isa; ///< 63 for PTX 6.3; 0 marks a cubin.
  const char *data; ///< PTX ends in a zero byte.
  uint64_t size;
};

/// One to an object file, in writable memory.
struct module {
  const char *source_file;
  const gpu_image *images;
  uint64_t image_count;
  void *dso_handle; ///< Lets the runtime release `state` when the library is unloaded.
  void *state;      ///< The runtime's own; starts null.
};

struct parameter {
  uint32_t offset; ///< In the argument block.
  uint32_t size;
};

enum class memory_kind : uint32_t {
  pointer,    ///< Must be null or device memory.
  span,       ///< A uint64_t element count lies at `extents_offset`.
  fixed_span, ///< `fixed_extent` elements.
  view,       ///< `rank` uint64_t extents, and `rank` int64_t strides counted in elements.

  // Only a link of data.hpp has these.
  range,  ///< Three pointers: the start, the end at `extents_offset`, and the end of the capacity.
  string, ///< As a span, with one more element for the terminator.
  object, ///< One element, or none if it is null.
  opaque, ///< Cannot be followed.
};

enum class access : uint32_t {
  none,
  inquiry, ///< Only its size or shape is asked.
  read,
  write, ///< Never read, but elements that the kernel skips must keep their values.
  read_write,
  overwrite, ///< Never read, and every element is written.
};

constexpr bool may_write(access use) { return use >= access::write; }

/// A pointer, span or view somewhere in a kernel's parameters. Offsets are in the argument block.
/// From `data_version` on, `data_offset` is 0 for memory that only links lead to.
struct memory_argument {
  const char *name; ///< As the user would write it: "image.pixels".
  memory_kind kind;
  access use;
  uint32_t data_offset;
  uint32_t extents_offset;
  uint32_t strides_offset;
  uint32_t rank;
  uint64_t fixed_extent;
  uint64_t element_size;
  uint64_t element_alignment;
};

struct device_log;

/// The start of every argument block; the parameters follow. On a GPU the whole block is the
/// entry's one parameter.
struct argument_header {
  /// Device memory. May be null unless the kernel can fail, prints or is cooperative.
  device_log *log;
  uint64_t tag; ///< The runtime's name for this kernel, which a failing thread records.
};

/// Each waits for the threads that exist and have not returned.
enum class wait_kind : uint32_t {
  warp,
  shuffle, ///< Gives the `value` of that `lane`, below 32; unspecified if it has no such thread.
  ballot,  ///< Gives a bit for each lane of the warp whose `value` is not 0.
  block,
  grid,
};

/// A thread with a stack of its own, which can wait anywhere.
struct cpu_thread {
  uint32_t thread_idx[3];
  uint32_t (*wait)(cpu_thread *, wait_kind, uint32_t value, uint32_t lane);
};

struct cpu_block;
using cpu_thread_entry = void (*)(const void *arguments, const cpu_block *, cpu_thread *);

/// What the CPU code of one thread block is told.
struct cpu_block {
  uint32_t grid_dim[3];
  uint32_t block_dim[3];
  uint32_t block_idx[3];
  uint32_t dynamic_shared_bytes;
  /// `static_shared_bytes`, then the dynamic shared memory. Aligned to the largest power of two
  /// in the former, and to at least 128 bytes.
  void *shared;
  /// Called after a failure is logged. Leaves the block's code at once and never returns.
  void (*abandon)(const cpu_block *);
  /// Aligned to 128 bytes: `thread_storage_bytes` times the block's threads, rounded up to a
  /// multiple of 128 threads.
  void *thread_storage = nullptr;
  /// For code that loops over its threads itself: waits for every block that has not returned.
  void (*sync_grid)(const cpu_block *) = nullptr;
  /// For other code that waits: runs `entry` to its end as each thread of the block.
  void (*run_threads)(const void *arguments, const cpu_block *, cpu_thread_entry entry) = nullptr;
  /// Exactly 1 if the launch touches more memory than the cache holds. The code may then store past
  /// the cache, and the runtime fences such stores.
  uint64_t exceeds_cache = 0;
  void *checker = nullptr; ///< The runtime's own.
};

/// Runs every thread of one block. Only reads the argument block.
using cpu_entry = void (*)(const void *arguments, const cpu_block *block);

struct cpu_variant {
  const char *name;
  uint64_t features; ///< One bit for each row of cpu_features.def that the code needs.
  cpu_entry entry;
};

enum kernel_flags : uint32_t {
  has_grid_loop = 1U << 0,
  /// The kernel asks for a thread or block index, or for the launch's shape.
  uses_thread_index = 1U << 1,
  can_fail = 1U << 2,
  prints = 1U << 3,
  /// A plain call must use `uniform_grid` blocks of `uniform_block` threads on every device.
  uniform_shape = 1U << 4,
  /// Calls sync_grid, so all its blocks must run at once.
  cooperative = 1U << 5,
  /// The CPU code runs threads as SIMD lanes, so a plain call does best with blocks of
  /// `gang_block`.
  runs_gangs = 1U << 6,
  /// The CPU code reports its accesses to the runtime's checker.
  checked = 1U << 7,
  /// The descriptor goes on as far as `fast`.
  has_fast_entry = 1U << 8,
  /// Its iterations may differ much in cost, and more threads add no work. For a fast entry,
  /// a loop's kernel, or a phased kernel with such a loop.
  uneven_work = 1U << 9,

  // These need `serial_version`.
  /// It runs on one thread, whatever shape the launch asks for.
  one_thread = 1U << 10,
  /// One thread runs serial code, which has the others run its parallel loops. On a GPU that is one
  /// cooperative launch along x. On the CPU the one block stops at `sync_grid` for each loop.
  phased = 1U << 11,
  /// Its last parameter points to the result, so it must run even if the grid is empty.
  returns_value = 1U << 12,

  /// It writes through a pointer that may lead to any memory of the device.
  writes_anywhere = 1U << 13,

  /// The descriptor goes on as far as `hints`.
  has_hints = 1U << 14,
  /// A failure sets the word that the log's `alarm` points to.
  sets_alarm = 1U << 15,
  /// Beside `runs_gangs`: the blocks should be twice as large.
  runs_double_gangs = 1U << 16,
  /// A plain call on the CPU gives the same bits with and without gangs, and either may be faster.
  may_try_gangs = 1U << 17,
};

inline constexpr uint32_t gang_block = 16;
inline constexpr uint32_t uniform_grid = 256;
/// In place of `uniform_grid` for a cooperative kernel: few enough for any GPU to hold.
inline constexpr uint32_t uniform_cooperative_grid = 4;
inline constexpr uint32_t uniform_block = 256;

/// How many blocks of `uniform_block` threads run a loop's kernel that has `uniform_shape`.
constexpr uint32_t uniform_loop_blocks(uint64_t iterations) {
  constexpr uint64_t per_block = 4096;
  return iterations / per_block < uniform_grid ? static_cast<uint32_t>(iterations / per_block) + 1
                                               : uniform_grid;
}

/// The start of the memory that a phased kernel's serial code shares with its loops.
struct serial_frame {
  // The serial code asks for a loop.
  uint32_t loop;
  uint64_t iterations;
  uint64_t partial_bytes; ///< What each thread hands in; only on the CPU.
  // The CPU's runtime answers. On a GPU the partial results follow the frame.
  uint64_t threads;
  void *partials;
};

inline constexpr uint64_t frame_alignment = 128;

struct kernel;
struct data_plan;

struct serial_plan {
  /// Replaces the kernel where an argument that may be written overlaps another; may be null.
  kernel *overlapping;
  /// Replaces the kernel in a launch that gives a shape; may be null.
  kernel *per_thread;
  /// For `phased`: the loops' kernels, which take the same argument block and have only CPU code.
  kernel *const *loops;
  uint64_t frame_bytes;
  uint64_t partial_bytes; ///< The most of any loop.
};

/// What must hold for an unsigned integer, or an address, in the argument block.
struct word_condition {
  uint32_t offset;
  uint32_t size; ///< 4 or 8.
  uint64_t least;
  uint64_t most;
  uint64_t alignment; ///< A power of two that divides it; at most 256.
};

/// A runtime that does not know one of a fast entry's needs must leave that entry alone.
enum fast_entry_needs : uint32_t {
  /// No argument that may be written overlaps another that is used.
  disjoint_arguments = 1U << 0,
  /// The grid and the block extend only along x, and have at most `max_threads` threads in all.
  flat_launch = 1U << 1,
  /// No span or view that is used covers more than `small_argument_elements`, gaps included.
  small_arguments = 1U << 2,
};

inline constexpr uint64_t small_argument_elements = 1 << 30;

/// A kernel with more memory arguments cannot need `disjoint_arguments`.
inline constexpr uint32_t max_disjoint_arguments = 64;

/// A second GPU entry, with the same parameter. It may replace the kernel's own in a launch that
/// meets all of its needs and conditions.
struct fast_entry {
  const char *entry;
  const word_condition *conditions;
  uint64_t condition_count;
  uint64_t max_threads;
  uint32_t needs;
  uint32_t flags; ///< In place of the kernel's.
};

/// A signed integer in the argument block. With size 0 it stands for 0.
struct block_word {
  uint32_t offset;
  uint32_t size;
};

/// (word - less + bias) / divisor
struct count_factor {
  block_word word, less;
  int64_t bias;
  uint64_t divisor;
};

/// A parallel loop has about as many iterations as the product of these, or fewer.
struct loop_count {
  count_factor factors[3];
};

/// What makes a launch on a GPU faster, and is never needed for a right result.
struct launch_hints {
  /// One for each parallel loop. None if any is unknown, or if the launch's shape may matter.
  const loop_count *loops;
  uint32_t loop_total;
  uint32_t fast_run; ///< How many iterations a thread of the fast entry takes at a time.
  /// A bit for each memory argument that `disjoint_arguments` lets start where another of them
  /// does.
  uint64_t in_place;
};

/// One to a kernel, in writable memory.
struct kernel {
  uint32_t version; ///< First in every version, so that a newer descriptor can be refused.
  uint32_t flags;
  const char *name;  ///< For people: "ns::scale<float>".
  const char *entry; ///< The entry's symbol in the GPU images.
  module *owner;
  const parameter *parameters;
  const memory_argument *memory;
  const cpu_variant *cpu_variants; ///< Best first.
  uint32_t parameter_count;
  uint32_t memory_count;
  uint32_t cpu_variant_count;
  uint32_t argument_bytes; ///< The whole block, header included.
  uint32_t argument_alignment;
  uint32_t static_shared_bytes;
  uint32_t stack_bytes;    ///< The stack that a GPU thread needs; 0 unless the kernel recurses.
  uint32_t fixed_block[3]; ///< All 0 where any block shape will do.
  void *state;             ///< The runtime's own; starts null.
  /// What each thread keeps across barriers in cpu_block::thread_storage.
  uint64_t thread_storage_bytes = 0;
  /// The local variables on the CPU stack of one thread, recursion aside.
  uint64_t local_bytes = 0;
  /// Older objects end before this field: read it only under `has_fast_entry`.
  const fast_entry *fast = nullptr;
  /// Only from `serial_version` on, and then never null.
  const serial_plan *plan = nullptr;
  /// Likewise from `data_version` on.
  const data_plan *data = nullptr;
  /// Only under `has_hints`.
  const launch_hints *hints = nullptr;
};

} // namespace kcc::detail::abi

/// What a kernel's host body calls. `arguments[i]` points to the value of parameter i.
/// Throws kcc::error.
extern "C" void kcc_launch_kernel(kcc::detail::abi::kernel *kernel, void *const *arguments);
