#include "empty_kernel.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {
namespace {

[[kernel]] void nothing() {}

} // namespace

void launch_empty(unsigned blocks) { kcc::launch({.grid = blocks, .block = empty_block}, nothing); }

} // namespace bench::with_kcc
