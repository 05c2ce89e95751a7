// Expression trees. On the host the leaves are shared views. For a launch they are exchanged for
// spans or plain views, which makes the same tree a kernel parameter.
#pragma once

#include <kcc/detail/array/promotion.hpp>
#include <kcc/detail/array/shape.hpp>

#include <memory>

namespace kcc {
template <class T, std::size_t Rank> class array;
} // namespace kcc

namespace kcc::detail::arrays {

/// A view that keeps its array's memory alive. The owner is null for a view that the user made.
template <class T, std::size_t Rank> struct shared_view : view<T, Rank> {
  std::shared_ptr<void> owner;

  template <class... Bounds> shared_view slice(std::size_t axis, Bounds... bounds) const {
    return {view<T, Rank>::slice(axis, bounds...), owner};
  }
  shared_view transpose() const { return {view<T, Rank>::transpose(), owner}; }
};

/// A scalar operand, or the state of an operation.
template <class T> struct constant {
  using value_type = T;
  T value;
};

template <std::size_t Position, class T> struct slot {
  T operand;
};
template <class Positions, class... T> struct slots;
template <std::size_t... Position, class... T>
struct slots<std::index_sequence<Position...>, T...> : slot<Position, T>... {
  template <class F> constexpr decltype(auto) unpack(F &&function) const {
    return function(static_cast<const slot<Position, T> &>(*this).operand...);
  }
};

/// Applies `operation` to its operands' elements.
template <class Operation, class... Operands> struct node {
  using value_type = std::remove_cvref_t<
      std::invoke_result_t<const Operation &, typename Operands::value_type...>>;

  Operation operation;
  slots<std::index_sequence_for<Operands...>, Operands...> operands;
};

template <class Operation, class... Operands>
node<Operation, Operands...> make_node(const Operation &operation, Operands... operands) {
  return {operation, {{std::move(operands)}...}};
}

/// The library's way into an array.
struct storage {
  template <class T, std::size_t Rank>
  static const shared_view<T, Rank> &of(const array<T, Rank> &values) {
    return values.elements_;
  }
  template <class T, std::size_t Rank> static array<T, Rank> adopt(shared_view<T, Rank> elements) {
    array<T, Rank> values;
    values.elements_ = std::move(elements);
    return values;
  }
};

// Each kind of operand as a tree.
template <class T, std::size_t Rank> shared_view<const T, Rank> tree_of(const view<T, Rank> &v) {
  return {v, nullptr};
}
template <class T, std::size_t Rank>
shared_view<const T, Rank> tree_of(const shared_view<T, Rank> &v) {
  return {v, v.owner};
}
template <class T, std::size_t Rank> shared_view<const T, Rank> tree_of(const array<T, Rank> &a) {
  return arrays::tree_of(storage::of(a));
}
template <class Operation, class... Operands>
node<Operation, Operands...> tree_of(const node<Operation, Operands...> &tree) {
  return tree;
}

/// An array, a view, or anything built from one.
template <class E>
concept expression = requires(const E &operand) { arrays::tree_of(operand); };
template <class E>
concept operand = number<E> || expression<E>;

template <class E> using tree_t = decltype(arrays::tree_of(std::declval<const E &>()));
template <class E> using value_t = tree_t<E>::value_type;

template <class E> struct operand_type : is<scalar_of<E>> {};
template <expression E> struct operand_type<E> : is<array_of<value_t<E>>> {};
template <class E> using operand_t = operand_type<E>::type;

template <class T> shape<0> shape_of(const constant<T> &) { return {}; }
template <class Operation, class... Operands>
auto shape_of(const node<Operation, Operands...> &tree) {
  return tree.operands.unpack([](const auto &...each) { return broadcast(shape_of(each)...); });
}
template <class Tree>
inline constexpr std::size_t rank_of = std::tuple_size_v<decltype(shape_of(std::declval<Tree>()))>;

template <class Tree> inline constexpr std::size_t leaf_count = 1;
template <class T> inline constexpr std::size_t leaf_count<constant<T>> = 0;
template <class Operation, class... Operands>
inline constexpr std::size_t leaf_count<node<Operation, Operands...>> =
    (leaf_count<Operands> + ...);

template <class T, std::size_t Rank, class F>
void for_each_leaf(const shared_view<T, Rank> &leaf, const F &visit) {
  visit(leaf);
}
template <class T, class F> void for_each_leaf(const constant<T> &, const F &) {}
template <class Operation, class... Operands, class F>
void for_each_leaf(const node<Operation, Operands...> &tree, const F &visit) {
  tree.operands.unpack([&](const auto &...each) { (for_each_leaf(each, visit), ...); });
}

template <class T, std::size_t Rank, class F>
auto exchange_leaves(const shared_view<T, Rank> &leaf, const F &exchange) {
  return exchange(leaf);
}
template <class T, class F> constant<T> exchange_leaves(const constant<T> &scalar, const F &) {
  return scalar;
}
template <class Operation, class... Operands, class F>
auto exchange_leaves(const node<Operation, Operands...> &tree, const F &exchange) {
  return tree.operands.unpack([&](const auto &...each) {
    return arrays::make_node(tree.operation, exchange_leaves(each, exchange)...);
  });
}

// One element of a tree, in a kernel.
template <class T> constexpr T &element_at(std::span<T> leaf, std::size_t index) {
  return leaf.data()[index];
}
template <class T, std::size_t Rank>
constexpr T &element_at(const view<T, Rank> &leaf, const shape<Rank> &index) {
  return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) -> T & {
    return leaf(index[Axis]...);
  }(std::make_index_sequence<Rank>());
}
template <class T, class Index> constexpr T element_at(const constant<T> &scalar, const Index &) {
  return scalar.value;
}
template <class Operation, class... Operands, class Index>
constexpr auto element_at(const node<Operation, Operands...> &tree, const Index &index) {
  return tree.operands.unpack([&](const Operands &...each) {
    return tree.operation(typename Operands::value_type(element_at(each, index))...);
  });
}

template <class To> struct cast_to {
  template <class From> constexpr To operator()(From value) const { return convert<To>(value); }
};

/// A tree of the operand's values as `To`.
template <class To, class E> auto tree_as(const E &operand) {
  if constexpr (!expression<E>)
    return constant<To>{convert_scalar<To>(operand)};
  else if constexpr (std::same_as<value_t<E>, To>)
    return arrays::tree_of(operand);
  else
    return arrays::make_node(cast_to<To>(), arrays::tree_of(operand));
}

/// Throws here, at the user's operator, if the shapes do not broadcast.
template <class Operation, class... Trees>
auto combine(const Operation &operation, Trees... trees) {
  broadcast(shape_of(trees)...);
  return arrays::make_node(operation, std::move(trees)...);
}

/// The types to which an operation converts its operands.
template <class... T> struct inputs {};

template <class Operation, class... Inputs, class... E>
constexpr auto apply_as(inputs<Inputs...>, const E &...operands) {
  static_assert(std::is_invocable_v<Operation, Inputs...>,
                "this operation does not take these element types; convert with kcc::cast");
  if constexpr (!std::is_invocable_v<Operation, Inputs...>)
    return;
  else if constexpr ((expression<E> || ...))
    return arrays::combine(Operation(), arrays::tree_as<Inputs>(operands)...);
  else
    return Operation()(convert_scalar<Inputs>(operands)...);
}

/// A value if all operands are scalars, else an expression.
template <class Operation, class... E> constexpr auto apply(const E &...operands) {
  return arrays::apply_as<Operation>(typename Operation::template inputs_for<operand_t<E>...>(),
                                     operands...);
}

} // namespace kcc::detail::arrays
