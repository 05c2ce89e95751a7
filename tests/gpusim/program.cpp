#include "tests/gpusim/program.hpp"

#include <algorithm>

namespace gpusim {
namespace {

constexpr Address function_spacing = 16;

/// Each module has its own range, so that a pointer to another module's function faults.
Address next_function_range() {
  static Address modules = 0;
  return first_function_address + (++modules << window_bits);
}

} // namespace

Module::Module(std::string_view ptx, Memory &memory, int device)
    : text(ptx), memory_(memory), device_(device), first_function_(next_function_range()) {}

Module::~Module() {
  for (const Address address : allocations_)
    memory_.free(address);
}

Function &Module::add_function(std::string_view name) {
  const Address address = first_function_ + function_spacing * functions.size();
  Function &function = functions.emplace_back();
  function.name = name;
  function.address = address;
  return function;
}

const Function *Module::find_kernel(std::string_view name) const {
  for (const Function &function : functions)
    if (function.is_kernel && !function.code.empty() && function.name == name)
      return &function;
  return nullptr;
}

const Function *Module::function_at(Address address) const {
  const Address index = (address - first_function_) / function_spacing;
  if (index >= functions.size() || functions[index].address != address)
    return nullptr;
  return &functions[index];
}

const Allocation &Module::allocate(std::size_t size, std::size_t alignment, MemoryKind kind) {
  const Allocation &allocation =
      memory_.allocate(std::max<std::size_t>(size, 1), kind, device_, alignment);
  allocations_.push_back(allocation.address);
  std::fill_n(allocation.bytes, size, std::byte{0});
  return allocation;
}

const Allocation &Module::constant_bank() {
  if (!constant_bank_) {
    constant_bank_ = &allocate(constant_bank_size, space_origin, MemoryKind::constant_bank);
    constant_data = constant_bank_->bytes;
  }
  return *constant_bank_;
}

std::string Module::quote(std::size_t position) const {
  const auto line = 1 + std::count(text.begin(), text.begin() + position, '\n');
  const std::size_t start = text.find_first_not_of(" \t\n", text.rfind('\n', position) + 1);
  const std::size_t first = std::min(start, position);
  constexpr std::size_t longest = 160;
  return "line " + std::to_string(line) + ": " +
         text.substr(first, std::min(text.find('\n', first) - first, longest));
}

} // namespace gpusim
