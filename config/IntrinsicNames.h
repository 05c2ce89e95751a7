// How the intrinsic table spells its enumerations, in the order of their values.
#pragma once

#include <array>
#include <string_view>

namespace kcc::detail {

inline constexpr std::array<std::string_view, 4> IntrinsicKindNames{"elemental", "pure", "inquiry",
                                                                    "impure"};
inline constexpr std::array<std::string_view, 8> MathProviderNames{
    "none", "instruction", "kcc", "libm", "libmvec", "libdevice", "libclc", "header"};

} // namespace kcc::detail
