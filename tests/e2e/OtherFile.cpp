// A second file, whose kernels have the same names and places as those of DeclarationsTest.cpp.
#include "OtherFile.h"

[[kernel]] static void mark(std::span<int> Out) { Out[0] = 2; }

[[kernel]] void negateElsewhere(std::span<int> Values) {
  for (auto I : kcc::grid(Values.size()))
    Values[I] = -Values[I];
}

void callPrivateKernelsElsewhere(std::span<int> Values) {
  fillInline(Values, 5);
  scaleAny(Values, 3);
  mark(Values);
}
