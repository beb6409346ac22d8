#include "graph/loops.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// Beyond this, the search is given up.
constexpr std::size_t max_neighbours = 320;

/// Pending element-wise nodes of one shape, by serial number.
using Neighbours = std::map<std::int64_t, Node*>;

/// Those that operands and readers connect to the node.
Neighbours neighbours_of(Node& newest) {
  Neighbours nodes{{newest.serial, &newest}};
  for (std::vector<Node*> left{&newest}; !left.empty();) {
    Node& node = *left.back();
    left.pop_back();
    const auto meet = [&](Node& other) {
      const bool belongs = other.is_expression() && other.kind != Node::Kind::Reduce && other.shape == newest.shape;
      if (belongs && nodes.emplace(other.serial, &other).second) left.push_back(&other);
    };
    for (const Edge& edge : node.operands) meet(*edge.node);
    for (const Edge* edge : node.readers.overlapping({0, node.size()})) meet(*edge->consumer);
    if (nodes.size() > max_neighbours) return {};
  }
  return nodes;
}

/// The least distance at which the later half of the nodes repeats earlier operations.
std::optional<std::int64_t> period_of(const Neighbours& nodes) {
  if (nodes.empty()) return std::nullopt;
  const auto middle = std::next(nodes.begin(), std::ssize(nodes) / 2);
  for (auto twin = std::next(nodes.rbegin()); twin != nodes.rend(); ++twin) {
    const std::int64_t period = nodes.rbegin()->first - twin->first;
    const auto repeats = [&](const Neighbours::value_type& entry) {
      const auto found = nodes.find(entry.first - period);
      const Node& node = *entry.second;
      return found != nodes.end() && found->second->kind == node.kind && found->second->op == node.op &&
             found->second->dtype == node.dtype;
    };
    if (std::all_of(middle, nodes.end(), repeats)) return period;
  }
  return std::nullopt;
}

/// For each node that is read, the serial number of its last reader, counting those of one more iteration.
std::map<std::int64_t, std::int64_t> last_uses_in(const Neighbours& nodes, std::int64_t period) {
  std::map<std::int64_t, std::int64_t> last_uses;
  const auto note = [&](std::int64_t operand, std::int64_t reader) {
    if (nodes.contains(operand)) last_uses[operand] = std::max(last_uses[operand], reader);
  };
  for (const auto& [serial, node] : nodes) {
    for (const Edge& edge : node->operands) {
      if (!edge.node->is_expression()) continue;
      note(edge.node->serial, serial);
      note(edge.node->serial + period, serial + period);
    }
  }
  return last_uses;
}

}  // namespace

std::vector<NodePtr> loop_variables_beneath(Node& newest) {
  if (newest.size() < newest.engine.capabilities.points_per_launch || newest.kind == Node::Kind::Reduce) return {};
  const Neighbours nodes = neighbours_of(newest);
  const std::optional<std::int64_t> period = period_of(nodes);
  if (!period) return {};
  const std::map<std::int64_t, std::int64_t> last_uses = last_uses_in(nodes, *period);

  // The place in the last iteration at which the fewest bytes are live is the same in each, so kernels repeat.
  std::vector<NodePtr> best;
  std::int64_t least_bytes = std::numeric_limits<std::int64_t>::max();
  for (auto end = nodes.upper_bound(newest.serial - *period); end != nodes.end(); ++end) {
    std::vector<NodePtr> live;
    std::int64_t bytes = 0;
    for (const auto& [serial, last_use] : last_uses) {
      if (serial >= end->first || last_use < end->first) continue;
      bytes += live.emplace_back(nodes.at(serial)->shared_from_this())->bytes();
    }
    if (bytes > least_bytes || std::ranges::any_of(live, [](const NodePtr& node) { return node->cost.expands; }))
      continue;
    least_bytes = bytes;
    best = std::move(live);
  }
  return best;
}

}  // namespace curium::detail
