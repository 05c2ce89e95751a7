#include "tests/gpusim/ptx/assembly.hpp"

#include "tests/gpusim/ptx/order.hpp"
#include <algorithm>

namespace gpusim {
namespace {

/// Every call costs at least a return address, so endless recursion overflows the stack.
constexpr std::size_t call_overhead = 8;

} // namespace

void Assembly::declare(std::string_view name, const Symbol &symbol) {
  if (!scopes_[scope_].symbols.emplace(name, symbol).second)
    reject_ptx("second definition of", name);
}

Symbol Assembly::new_register(unsigned bits) {
  const Symbol symbol{Symbol::reg, static_cast<Word>(function->register_count), bits};
  function->register_count += bits > 64 ? 2 : 1;
  return symbol;
}

void Assembly::declare_register(std::string_view name, unsigned bits) {
  declare(name, new_register(bits));
}

void Assembly::declare_registers(std::string_view prefix, std::size_t count, unsigned bits) {
  scopes_[scope_].register_ranges[prefix] = {Symbol::reg, count, bits};
}

Slot Assembly::declare_in_frame(const Declaration &declaration) {
  std::size_t &end = scopes_[scope_].frame_offset;
  const Slot slot{round_up(end, declaration.alignment), declaration.size()};
  end = slot.offset + slot.size;
  function->frame_bytes = std::max(function->frame_bytes, end);
  function->frame_alignment = std::max(function->frame_alignment, declaration.alignment);
  declare(declaration.name, {Symbol::variable, slot.offset, slot.size, Space::local});
  return slot;
}

void Assembly::declare_shared(const Declaration &declaration) {
  declare(declaration.name,
          {Symbol::variable, module.shared_variables.size(), declaration.size(), Space::shared});
  module.shared_variables.push_back({declaration.size(), declaration.alignment});
}

const Symbol *Assembly::find_from(std::size_t index, std::string_view name) {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  for (;; index = scopes_[index].parent) {
    Scope &scope = scopes_[index];
    if (const auto found = scope.symbols.find(name); found != scope.symbols.end())
      return &found->second;
    const auto range = scope.register_ranges.find(name.substr(0, digits));
    if (range != scope.register_ranges.end() && digits < name.size() &&
        parse_integer(name.substr(digits)) < range->second.value)
      return &(scope.symbols[name] = new_register(range->second.size));
    if (index == 0)
      return nullptr;
  }
}

const Symbol *Assembly::find(std::string_view name) { return find_from(scope_, name); }

const Symbol &Assembly::get(std::string_view name, Symbol::Kind kind) {
  const Symbol *symbol = find(name);
  if (!symbol || symbol->kind != kind)
    reject_ptx(symbol ? "wrong kind of symbol" : "unknown symbol", name);
  return *symbol;
}

void Assembly::begin_function(Function &defined) {
  function = &defined;
  scratch_.clear();
  label_uses_.clear();
  open_scope();
}

void Assembly::end_function(std::size_t position) {
  Instruction &last = function->code.emplace_back();
  last.flow = Flow::ret;
  last.position = position;
  function->frame_bytes += function->is_kernel ? 0 : call_overhead;

  for (const auto &[scope, name] : label_uses_) {
    const Symbol *label = find_from(scope, name);
    if (!label || label->kind != Symbol::label)
      reject_ptx("unknown label", name);
    function->branch_targets.push_back(label->value);
  }
  for (std::size_t i = 0; i < function->code.size(); ++i)
    if (Instruction &branch = function->code[i]; branch.flow == Flow::branch)
      branch.offset = static_cast<std::int64_t>(function->branch_targets[branch.offset] - i);
  number_turns(*function);

  scopes_.resize(1);
  scope_ = 0;
  function = nullptr;
}

void Assembly::open_scope() {
  scopes_.push_back({scope_, scopes_[scope_].frame_offset});
  scope_ = scopes_.size() - 1;
}

void Assembly::close_scope() { scope_ = scopes_[scope_].parent; }

std::size_t Assembly::use_label(std::string_view name) {
  label_uses_.emplace_back(scope_, name);
  return label_uses_.size() - 1;
}

Operand Assembly::constant(Word value) {
  const auto [entry, added] =
      constants_.emplace(value, ~static_cast<Operand>(module.constants.size()));
  if (added)
    module.constants.emplace_back().fill(value);
  return entry->second;
}

Operand Assembly::scratch() {
  if (scratch_used_ == scratch_.size())
    scratch_.push_back(function->register_count++);
  return scratch_[scratch_used_++];
}

} // namespace gpusim
