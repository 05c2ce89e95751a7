// The right values for the cases in Cases.h.
#pragma once

#include "tests/math/Cases.h"

#include <functional>

namespace kcc::detail::test {

template <class T> using Reference = std::function<Results<long double>(Arguments<T>)>;

/// MPFR for an inexact real function, the host's C library for an exact one, and the host's long
/// double version for a complex one. Empty if there is no such case.
template <class T> Reference<T> referenceFor(std::string_view Case);

} // namespace kcc::detail::test
