#include "graph/siblings.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "curium/error.hpp"
#include "graph/claims.hpp"
#include "graph/evaluate.hpp"
#include "graph/exact_cost.hpp"
#include "graph/maps.hpp"
#include "graph/materialization.hpp"
#include "graph/nesting.hpp"
#include "graph/plan.hpp"
#include "ir/reduction_split.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

constexpr std::int64_t max_joint_state_bytes = 32;

/// As for any one expression, which keeps a kernel's arguments few and its compilation short.
constexpr int max_joint_values = 80;

constexpr std::size_t max_joint_maps = 8;
constexpr std::size_t max_joint_map_nodes = 160;
constexpr int max_joint_map_values = 320;

/// Finds the pending reductions that must be stored, and that stand on no other.
class Survey {
 public:
  explicit Survey(std::span<const NodePtr> wanted) : wanted_(wanted.begin(), wanted.end()) {}

  /// Returns whether the node is a pending reduction, or stands on one.
  bool visit(const NodePtr& node) {
    if (node->cost.reduction_levels == 0) return false;
    if (const auto found = seen_.find(node.get()); found != seen_.end()) return found->second;
    const bool reduces = node->kind == Node::Kind::Reduce;
    const bool waits = visit_operands(*node);
    if (reduces && !waits && (!may_nest(*node) || wanted_.contains(node))) ready.push_back(node);
    return seen_[node.get()] = reduces || waits;
  }

  bool visit_operands(const Node& node) {
    bool waits = false;
    for (const Edge& edge : node.operands) waits |= visit(edge.node);
    return waits;
  }

  std::vector<NodePtr> ready;

 private:
  std::unordered_set<NodePtr> wanted_;
  std::unordered_map<const Node*, bool> seen_;
};

/// In the order in which they are met, so that the same groups form each time.
using Sources = std::vector<const Node*>;

void collect_sources(const Node& node, Sources& sources) {
  for (const Edge& edge : node.operands) {
    if (edge.node->kind == Node::Kind::Constant || std::ranges::count(sources, edge.node.get()) > 0) continue;
    sources.push_back(edge.node.get());
    collect_sources(*edge.node, sources);
  }
}

/// The reductions of one pass.
class ReductionGroup {
 public:
  /// Takes the reduction in, if it is the first or can share the pass. It has a source in common with a member.
  bool adopt(const NodePtr& member) {
    const DType dtype = member->operands[0].node->dtype;
    const std::int64_t vector_width =
        is_exact(member->reduction.reducer, dtype) ? vector_width_ : vector_width_of(dtype);
    const std::int64_t states = state_bytes_ + state_bytes(member->reduction.reducer, dtype);
    const int values = values_ + member->cost.values;
    const bool fits = (vector_width_ == 0 || vector_width == vector_width_) && states <= max_joint_state_bytes &&
                      states * vector_width <= max_vector_state_bytes && values <= max_joint_values;
    if (!members_.empty() && !(fits && has_shape_of(*member))) return false;
    members_.push_back(member);
    vector_width_ = vector_width;
    state_bytes_ = states;
    values_ = values;
    return true;
  }

  void store() const {
    Node& leader = *members_.front();
    if (members_.size() == 1) return evaluate(leader);
    Plan plan(leader.operands[0]);
    std::vector<Buffer> buffers;
    buffers.emplace_back(leader.engine, leader.bytes());
    for (const NodePtr& sibling : std::span(members_).subspan(1)) {
      const std::uint16_t value = plan.add_value(sibling->operands[0]);
      plan.add_sibling(sibling->reduction.reducer, value,
                       buffers.emplace_back(sibling->engine, sibling->bytes()).start(), sibling->dtype);
    }
    plan.reduce(leader.reduction, buffers.front().start(), leader.dtype);
    for (std::size_t index = 0; index < members_.size(); ++index) members_[index]->store(std::move(buffers[index]));
  }

 private:
  bool has_shape_of(const Node& member) const {
    const Node& leader = *members_.front();
    return leader.operands[0].layout.shape == member.operands[0].layout.shape &&
           leader.reduction.kept_rank == member.reduction.kept_rank &&
           leader.reduction.reduced_axis_is_fastest == member.reduction.reduced_axis_is_fastest &&
           keeps_order_of(member);
  }

  /// The pass is cut for the leader's view.
  bool keeps_order_of(const Node& member) const {
    const DType dtype = member.operands[0].node->dtype;
    const auto spans_rows = [&](const ReduceSpec& reduction) {
      return split_reduction(member.size(), reduced_length(member), reduction, vector_width_of(dtype)).spans_rows;
    };
    return is_exact(member.reduction.reducer, dtype) ||
           spans_rows(members_.front()->reduction) == spans_rows(member.reduction);
  }

  std::vector<NodePtr> members_;
  std::int64_t vector_width_ = 0;  ///< that the members who round need, if there are any
  std::int64_t state_bytes_ = 0;
  int values_ = 0;
};

/// The maps of one pass.
class MapGroup {
 public:
  /// Takes the map in, if it is the first or can share the pass. It has a source in common with a member.
  bool adopt(const NodePtr& member) {
    if (!members_.empty() && (members_.size() == max_joint_maps || member->shape != members_.front()->shape))
      return false;
    std::vector<const Node*> fresh = nodes_beneath(*member);
    std::erase_if(fresh, [&](const Node* node) {
      return node->kind == Node::Kind::Constant || std::ranges::count(nodes_, node) > 0;
    });
    // Estimates overstate what the members share, and `nodes_` understates a node that is read through several layouts.
    const int values = std::min(member->cost.values, max_joint_values);
    const bool fits = nodes_.size() + fresh.size() <= max_joint_map_nodes && values_ + values <= max_joint_map_values;
    if (!members_.empty() && !fits) return false;
    members_.push_back(member);
    nodes_.insert(nodes_.end(), fresh.begin(), fresh.end());
    values_ += values;
    return true;
  }

  void store() const {
    std::vector<NodePtr> pending = members_;
    std::erase_if(pending, [](const NodePtr& member) { return member->is_stored(); });
    try {
      if (pending.size() > 1) store_maps(pending);
    } catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch): one by one, each may free its operands
    }
  }

 private:
  std::vector<NodePtr> members_;
  std::vector<const Node*> nodes_;
  int values_ = 0;
};

/// Returns whether there were any. Those that stood on them may then be ready.
template <class Group>
bool store_in_groups(const std::vector<NodePtr>& members) {
  // Of a source that many read, only the latest groups are asked, which keeps the time linear.
  constexpr std::ptrdiff_t most_asked = 8;
  std::vector<Group> groups;
  std::unordered_map<const Node*, std::vector<std::size_t>> by_source;
  for (const NodePtr& member : members) {
    Sources sources{member.get()};
    collect_sources(*member, sources);
    std::set<std::size_t> candidates;
    for (const Node* source : sources) {
      const std::vector<std::size_t>& readers = by_source[source];
      candidates.insert(readers.end() - std::min(std::ssize(readers), most_asked), readers.end());
    }
    const auto home = std::ranges::find_if(candidates, [&](std::size_t index) { return groups[index].adopt(member); });
    const std::size_t index = home != candidates.end() ? *home : groups.size();
    if (index == groups.size()) groups.emplace_back().adopt(member);
    for (const Node* source : sources) by_source[source].push_back(index);
  }
  for (const Group& group : groups) group.store();
  return !groups.empty();
}

}  // namespace

void store_siblings_beneath(Node& node) {
  const int own_levels = node.kind == Node::Kind::Reduce ? 1 : 0;
  for (bool more = node.cost.reduction_levels > own_levels && node.engine.capabilities.fuses_sibling_reductions;
       more;) {
    Survey survey({});
    survey.visit_operands(node);
    more = store_in_groups<ReductionGroup>(survey.ready);
  }
}

void evaluate_together(std::span<const NodePtr> nodes) {
  Engine& engine = nodes.front()->engine;
  const ClaimScope claims(nodes);
  for (const NodePtr& node : nodes) store_calls_beneath(*node);
  for (bool more = nodes.size() > 1 && engine.capabilities.fuses_sibling_reductions; more;) {
    Survey survey(nodes);
    for (const NodePtr& node : nodes) survey.visit(node);
    more = store_in_groups<ReductionGroup>(survey.ready);
  }
  if (nodes.size() > 1 && !is_eager()) {
    std::vector<NodePtr> maps;
    std::unordered_set<const Node*> listed;
    for (const NodePtr& node : nodes) {
      if (is_plain_map(*node) && listed.insert(node.get()).second) maps.push_back(node);
    }
    store_in_groups<MapGroup>(maps);
  }
  for (const NodePtr& node : nodes) evaluate(*node);
}

}  // namespace curium::detail
