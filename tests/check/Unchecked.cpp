// Built without --check, for a program whose other kernels have it.
#include <kcc/kcc.hpp>

[[kernel]] void readPastRow(kcc::view<int, 2> Rows) { Rows(0, 0) = Rows(0, Rows.extent(1)); }
