// Kernels in a header that two files include, and that another header includes again.
#pragma once

#include <kcc/kcc.hpp>

[[kernel]] inline void fillInline(std::span<int> Out, int Value) {
  for (auto I : kcc::grid(Out.size()))
    Out[I] = Value;
}

template <class T> [[kernel]] void scaleAny(std::span<T> Values, T Factor) {
  for (auto I : kcc::grid(Values.size()))
    Values[I] *= Factor;
}
