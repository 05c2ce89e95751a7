#include "runtime/cpu/features.hpp"

#include "runtime/core/text.hpp"

#include <cpuid.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <span>

namespace kcc::detail::cpu {
namespace {

struct registers {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

struct feature {
  const char *name;
  unsigned leaf, subleaf;
  unsigned registers::*word;
  unsigned bit, saved_state;
};

constexpr feature features[] = {
#define KCC_CPU_FEATURE(name, leaf, subleaf, word, bit, state)                                     \
  {name, leaf, subleaf, &registers::word, bit, state},
#include "runtime/abi/cpu_features.def"
};

/// All zero where the processor has no such leaf.
registers cpuid(unsigned leaf, unsigned subleaf = 0) {
  registers result;
  __get_cpuid_count(leaf, subleaf, &result.eax, &result.ebx, &result.ecx, &result.edx);
  return result;
}

/// XCR0: the registers that the system saves when it switches threads.
unsigned saved_state() {
  unsigned low = 0, high = 0;
  if (cpuid(1).ecx & bit_OSXSAVE)
    asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

std::uint64_t detect_features() {
  const unsigned state = saved_state();
  std::uint64_t found = 0, mask = 1;
  for (const feature &row : features) {
    const bool present = (cpuid(row.leaf, row.subleaf).*row.word >> row.bit) & 1;
    if (present && (state & row.saved_state) == row.saved_state)
      found |= mask;
    mask <<= 1;
  }
  return found;
}

} // namespace

std::uint64_t available_features() {
  static const std::uint64_t found = detect_features();
  return found;
}

std::string feature_names(std::uint64_t set) {
  std::string names;
  for (const feature &row : features) {
    if (set & 1)
      names += concat(" ", row.name);
    set >>= 1;
  }
  if (set != 0)
    names += " (features newer than this libkcc)";
  return names.empty() ? "none" : names.substr(1);
}

std::string processor_name() {
  const std::array<registers, 4> brand{cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004), {}};
  std::string name = reinterpret_cast<const char *>(brand.data());
  name.erase(0, name.find_first_not_of(' '));
  name.erase(name.find_last_not_of(' ') + 1);
  return name.empty() ? "x86-64 processor" : name;
}

std::uint64_t cache_bytes() {
  // On AMD processors sysconf adds up the caches of all chiplets.
  static const std::uint64_t bytes = [] {
    constexpr std::uint64_t usual_kibibytes = 32 << 10;
    std::uint64_t largest = 0, kibibytes = 0;
    for (int index = 0;
         std::ifstream(concat("/sys/devices/system/cpu/cpu0/cache/index", index, "/size")) >>
         kibibytes;
         ++index)
      largest = std::max(largest, kibibytes);
    return (largest != 0 ? largest : usual_kibibytes) << 10;
  }();
  return bytes;
}

const abi::cpu_variant &choose_variant(const abi::kernel &kernel) {
  const std::string_view forced = environment("KCC_CPU_ARCH");
  std::string embedded;
  for (const auto &variant : std::span(kernel.cpu_variants, kernel.cpu_variant_count)) {
    const std::uint64_t missing = variant.features & ~available_features();
    if (missing == 0 && (forced.empty() || forced == variant.name))
      return variant;
    embedded += concat(embedded.empty() ? "" : ", ", variant.name);
    if (missing != 0)
      embedded += concat(" (this CPU lacks ", feature_names(missing), ")");
  }
  if (embedded.empty())
    embedded = "no CPU code";
  if (!forced.empty())
    fail("KCC_CPU_ARCH is '", forced, "', but the kernel has ", embedded);
  fail("this CPU can run none of its code: ", embedded, "; add x86-64 to --cpu-arch");
}

} // namespace kcc::detail::cpu
