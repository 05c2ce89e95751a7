// What this processor can run.
#pragma once

#include "runtime/abi/descriptor.hpp"

#include <cstdint>
#include <string>

namespace kcc::detail::cpu {

/// One bit for each row of cpu_features.def that both the processor and the system support.
std::uint64_t available_features();
std::string feature_names(std::uint64_t features);
std::string processor_name();
/// The size of the largest cache that one core can use.
std::uint64_t cache_bytes();

/// The first variant that this processor can run, or the one that KCC_CPU_ARCH names.
const abi::cpu_variant &choose_variant(const abi::kernel &kernel);

} // namespace kcc::detail::cpu
