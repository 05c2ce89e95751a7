#include "tests/gpusim/ptx/order.hpp"

#include <queue>
#include <utility>

namespace gpusim {
namespace {

struct Node {
  std::vector<std::size_t> next, before;
  /// The instructions that go back to this one.
  std::vector<std::size_t> latches;
  int depth = 0; ///< The number of loops that hold it.
};

std::vector<std::size_t> successors(const Function &function, std::size_t at) {
  const Instruction &instruction = function.code[at];
  std::vector<std::size_t> next;
  if (instruction.flow == Flow::branch)
    next.push_back(at + instruction.offset);
  for (std::uint32_t k = 0; instruction.flow == Flow::table_branch && k < instruction.count; ++k)
    next.push_back(function.branch_targets[instruction.offset + k]);
  const bool ends = instruction.flow == Flow::ret || instruction.flow == Flow::exit;
  if (instruction.guarded || (next.empty() && !ends))
    next.push_back(at + 1);
  return next;
}

/// Without the edges that close a loop, `next` and `before` have no cycle.
std::vector<Node> graph_of(const Function &function) {
  enum State : std::uint8_t { unseen, open, closed };
  std::vector<Node> nodes(function.code.size());
  std::vector<State> states(nodes.size(), unseen);
  std::vector<std::pair<std::size_t, std::vector<std::size_t>>> path{{0, successors(function, 0)}};
  states[0] = open;
  while (!path.empty()) {
    auto &[from, rest] = path.back();
    if (rest.empty()) {
      states[from] = closed;
      path.pop_back();
      continue;
    }
    const std::size_t to = rest.back();
    rest.pop_back();
    if (states[to] == open) {
      nodes[to].latches.push_back(from);
      continue;
    }
    nodes[from].next.push_back(to);
    nodes[to].before.push_back(from);
    if (states[to] == unseen) {
      states[to] = open;
      path.emplace_back(to, successors(function, to));
    }
  }
  return nodes;
}

void measure_depths(std::vector<Node> &nodes) {
  std::vector<std::size_t> last_loop(nodes.size(), SIZE_MAX);
  for (std::size_t header = 0; header < nodes.size(); ++header)
    for (std::vector pending = nodes[header].latches; !pending.empty();) {
      const std::size_t at = pending.back();
      pending.pop_back();
      if (std::exchange(last_loop[at], header) == header)
        continue;
      ++nodes[at].depth;
      if (at != header)
        pending.insert(pending.end(), nodes[at].before.begin(), nodes[at].before.end());
    }
}

} // namespace

void number_turns(Function &function) {
  std::vector<Node> nodes = graph_of(function);
  measure_depths(nodes);
  const auto goes_later = [&](std::size_t a, std::size_t b) {
    return std::pair(nodes[a].depth, b) < std::pair(nodes[b].depth, a);
  };
  std::priority_queue<std::size_t, std::vector<std::size_t>, decltype(goes_later)> ready(
      goes_later);
  ready.push(0);
  for (std::uint32_t turn = 0; !ready.empty(); ++turn) {
    const std::size_t at = ready.top();
    ready.pop();
    function.code[at].turn = turn;
    for (const std::size_t next : nodes[at].next)
      if (nodes[next].before.pop_back(); nodes[next].before.empty())
        ready.push(next);
  }
}

} // namespace gpusim
