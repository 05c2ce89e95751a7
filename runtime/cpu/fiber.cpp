#include "runtime/cpu/fiber.hpp"

#include "runtime/core/text.hpp"

#include <sys/mman.h>

#include <atomic>
#include <new>

// swapcontext would make a system call at each switch, and Boost.Context would be one more library
// for users' programs. Only the registers that a call preserves need saving.
asm(R"(
  .pushsection .text
  .globl kcc_switch_stacks, kcc_enter_fiber
  .hidden kcc_switch_stacks, kcc_enter_fiber
  .p2align 4
  .type kcc_switch_stacks, @function
kcc_switch_stacks:
  .irp saved, rbp, rbx, r12, r13, r14, r15
  push %\saved
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp saved, r15, r14, r13, r12, rbx, rbp
  pop %\saved
  .endr
  ret
  .size kcc_switch_stacks, . - kcc_switch_stacks

  .type kcc_enter_fiber, @function
kcc_enter_fiber:
  .cfi_startproc
  .cfi_undefined rip
  mov %r12, %rdi
  call *%r13
  ud2
  .cfi_endproc
  .size kcc_enter_fiber, . - kcc_enter_fiber
  .popsection
)");

extern "C" void kcc_enter_fiber();

namespace kcc::detail::cpu {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t cache_line_bytes = 64;
/// Tops that all lay at the end of a page would compete for the same few cache sets.
constexpr std::size_t top_offsets = 48;
constexpr int madvise_guard_install = 102; // Since Linux 6.13.

/// mprotect adds two mappings for each guard page, and by default a process may have 65,530.
constinit std::atomic<std::ptrdiff_t> protections_left = 16384;

/// What kcc_switch_stacks pops.
struct first_frame {
  void *r15 = nullptr, *r14 = nullptr;
  void (*r13)(void *);
  void *r12, *rbx = nullptr, *rbp = nullptr;
  void (*return_address)() = kcc_enter_fiber;
};

} // namespace

void fiber::start(std::byte *stack_top, void (*body)(void *), void *argument) {
  stack_pointer_ = new (stack_top - sizeof(first_frame)) first_frame{.r13 = body, .r12 = argument};
}

void stack_set::reserve(std::size_t count, std::uint64_t bytes_each) {
  // One page for the guard, one for the offset of the top, and one to round up.
  const std::size_t stride = (bytes_each / page_bytes + 3) * page_bytes;
  if (count <= count_ && stride <= stride_)
    return;
  release();
  std::size_t bytes = 0;
  void *base = MAP_FAILED;
  if (!__builtin_mul_overflow(count, stride, &bytes))
    base = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (base == MAP_FAILED)
    fail("out of memory: a block needs ", count, count == 1 ? " stack" : " stacks", " of ",
         bytes_each, " bytes on the CPU");
  madvise(base, bytes, MADV_NOHUGEPAGE);
  base_ = static_cast<std::byte *>(base);
  count_ = count;
  stride_ = stride;
  for (std::size_t index = 0; index < count; ++index)
    guard(base_ + index * stride);
}

void stack_set::guard(std::byte *page) {
  if (madvise(page, page_bytes, madvise_guard_install) == 0)
    return;
  if (--protections_left >= 0 && mprotect(page, page_bytes, PROT_NONE) == 0)
    ++protected_pages_;
  else
    ++protections_left;
}

std::byte *stack_set::top(std::size_t index) const {
  return base_ + (index + 1) * stride_ - index % top_offsets * cache_line_bytes;
}

void stack_set::release() {
  if (base_)
    munmap(base_, reserved_bytes());
  protections_left += protected_pages_;
  base_ = nullptr;
  count_ = stride_ = protected_pages_ = 0;
}

} // namespace kcc::detail::cpu
