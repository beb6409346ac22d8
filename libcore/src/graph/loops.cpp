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

/// Beyond this, a trace is given up.
constexpr std::size_t max_traced_nodes = 320;

/// Pending element-wise nodes of one shape, by serial number.
using Trace = std::map<std::int64_t, Node*>;

/// Those that operands and readers connect to the node.
Trace trace_around(Node& newest) {
  Trace trace{{newest.serial, &newest}};
  for (std::vector<Node*> left{&newest}; !left.empty();) {
    Node& node = *left.back();
    left.pop_back();
    const auto meet = [&](Node& other) {
      const bool belongs = other.is_expression() && other.kind != Node::Kind::Reduce && other.shape == newest.shape;
      if (belongs && trace.emplace(other.serial, &other).second) left.push_back(&other);
    };
    for (const Edge& edge : node.operands) meet(*edge.node);
    for (const Edge* edge : node.readers.overlapping({0, node.size()})) meet(*edge->consumer);
    if (trace.size() > max_traced_nodes) return {};
  }
  return trace;
}

/// The least distance at which the later half of the trace repeats earlier operations.
std::optional<std::int64_t> period_of(const Trace& trace) {
  if (trace.empty()) return std::nullopt;
  const auto middle = std::next(trace.begin(), std::ssize(trace) / 2);
  for (auto twin = std::next(trace.rbegin()); twin != trace.rend(); ++twin) {
    const std::int64_t period = trace.rbegin()->first - twin->first;
    const auto repeats = [&](const Trace::value_type& entry) {
      const auto found = trace.find(entry.first - period);
      const Node& node = *entry.second;
      return found != trace.end() && found->second->kind == node.kind && found->second->op == node.op &&
             found->second->dtype == node.dtype;
    };
    if (std::all_of(middle, trace.end(), repeats)) return period;
  }
  return std::nullopt;
}

/// For each node that is read, the serial number of its last reader, counting those of one more iteration.
std::map<std::int64_t, std::int64_t> last_uses_in(const Trace& trace, std::int64_t period) {
  std::map<std::int64_t, std::int64_t> last_uses;
  const auto note = [&](std::int64_t operand, std::int64_t reader) {
    if (trace.contains(operand)) last_uses[operand] = std::max(last_uses[operand], reader);
  };
  for (const auto& [serial, node] : trace) {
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
  const Trace trace = trace_around(newest);
  const std::optional<std::int64_t> period = period_of(trace);
  if (!period) return {};
  const std::map<std::int64_t, std::int64_t> last_uses = last_uses_in(trace, *period);

  // The place in the last iteration at which the fewest bytes are live is the same in each, so kernels repeat.
  std::vector<NodePtr> best;
  std::int64_t least_bytes = std::numeric_limits<std::int64_t>::max();
  for (auto end = trace.upper_bound(newest.serial - *period); end != trace.end(); ++end) {
    std::vector<NodePtr> live;
    std::int64_t bytes = 0;
    for (const auto& [serial, last_use] : last_uses) {
      if (serial >= end->first || last_use < end->first) continue;
      bytes += live.emplace_back(trace.at(serial)->shared_from_this())->bytes();
    }
    if (bytes > least_bytes || std::ranges::any_of(live, [](const NodePtr& node) { return node->cost.expands; }))
      continue;
    least_bytes = bytes;
    best = std::move(live);
  }
  return best;
}

}  // namespace curium::detail
