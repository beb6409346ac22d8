#include "graph/siblings.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "graph/compile_ahead.hpp"
#include "graph/evaluate.hpp"
#include "graph/nesting.hpp"
#include "graph/plan.hpp"
#include "ir/reduction_split.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

constexpr std::int64_t max_joint_state_bytes = 32;

/// As for any one expression, which keeps a kernel's arguments few and its compilation short.
constexpr int max_joint_values = 80;

/// Finds the pending reductions that must be stored, and that stand on no other.
class Survey {
 public:
  explicit Survey(std::span<const NodePtr> wanted) : wanted_(wanted.begin(), wanted.end()) {}

  /// Returns whether the node is a pending reduction, or stands on one.
  bool visit(const NodePtr& node) {
    if (node->footprint.reduction_levels == 0) return false;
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

/// In the order in which they are met, so that the same families form each time.
using Sources = std::vector<const Node*>;

void collect_sources(const Node& node, Sources& sources) {
  for (const Edge& edge : node.operands) {
    if (edge.node->kind == Node::Kind::Constant || std::ranges::count(sources, edge.node.get()) > 0) continue;
    sources.push_back(edge.node.get());
    collect_sources(*edge.node, sources);
  }
}

/// The reductions of one pass.
class Family {
 public:
  /// Takes the reduction in, if it is the first or can share the pass. It has a source in common with a member.
  bool adopt(const NodePtr& reduction) {
    const DType dtype = reduction->operands[0].node->dtype;
    const std::int64_t lanes = is_exact(reduction->fold.reducer, dtype) ? lanes_ : lanes_of(dtype);
    const std::int64_t states = state_bytes_ + state_bytes(reduction->fold.reducer, dtype);
    const int values = values_ + reduction->footprint.values;
    const bool fits = (lanes_ == 0 || lanes == lanes_) && states <= max_joint_state_bytes &&
                      states * lanes <= max_pack_state_bytes && values <= max_joint_values;
    if (!members_.empty() && !(fits && has_shape_of(*reduction))) return false;
    members_.push_back(reduction);
    lanes_ = lanes;
    state_bytes_ = states;
    values_ = values;
    return true;
  }

  void store() const {
    Node& eldest = *members_.front();
    if (members_.size() == 1) return evaluate(eldest);
    Plan plan(eldest.operands[0]);
    std::vector<Block> blocks;
    blocks.emplace_back(eldest.engine, eldest.bytes());
    for (const NodePtr& sibling : std::span(members_).subspan(1)) {
      const std::uint16_t value = plan.add_value(sibling->operands[0]);
      plan.add_sibling(sibling->fold.reducer, value, blocks.emplace_back(sibling->engine, sibling->bytes()),
                       sibling->dtype);
    }
    plan.reduce(eldest.fold, blocks.front(), eldest.dtype);
    for (std::size_t index = 0; index < members_.size(); ++index) members_[index]->store(std::move(blocks[index]));
  }

 private:
  bool has_shape_of(const Node& reduction) const {
    const Node& eldest = *members_.front();
    return eldest.operands[0].layout.shape == reduction.operands[0].layout.shape &&
           eldest.fold.kept_rank == reduction.fold.kept_rank &&
           eldest.fold.reduced_axis_is_fastest == reduction.fold.reduced_axis_is_fastest && keeps_order_of(reduction);
  }

  /// The pass is cut for the eldest's view.
  bool keeps_order_of(const Node& reduction) const {
    const DType dtype = reduction.operands[0].node->dtype;
    const auto spans_rows = [&](const Fold& fold) {
      return cut_fold(reduction.size(), reduced_length(reduction), fold, lanes_of(dtype)).spans_rows;
    };
    return is_exact(reduction.fold.reducer, dtype) || spans_rows(members_.front()->fold) == spans_rows(reduction.fold);
  }

  std::vector<NodePtr> members_;
  std::int64_t lanes_ = 0;  ///< that the members who round need, if there are any
  std::int64_t state_bytes_ = 0;
  int values_ = 0;
};

/// Returns whether there were any. Those that stood on them may then be ready.
bool store_in_families(const std::vector<NodePtr>& reductions) {
  // Of a source that many reductions read, only the latest families are asked, which keeps the time linear.
  constexpr std::ptrdiff_t most_asked = 8;
  std::vector<Family> families;
  std::unordered_map<const Node*, std::vector<std::size_t>> by_source;
  for (const NodePtr& reduction : reductions) {
    Sources sources;
    collect_sources(*reduction, sources);
    std::set<std::size_t> candidates;
    for (const Node* source : sources) {
      const std::vector<std::size_t>& readers = by_source[source];
      candidates.insert(readers.end() - std::min(std::ssize(readers), most_asked), readers.end());
    }
    const auto home =
        std::ranges::find_if(candidates, [&](std::size_t index) { return families[index].adopt(reduction); });
    const std::size_t index = home != candidates.end() ? *home : families.size();
    if (index == families.size()) families.emplace_back().adopt(reduction);
    for (const Node* source : sources) by_source[source].push_back(index);
  }
  for (const Family& family : families) family.store();
  return !families.empty();
}

}  // namespace

void store_siblings_beneath(Node& node) {
  const int own_levels = node.kind == Node::Kind::Reduce ? 1 : 0;
  for (bool more = node.footprint.reduction_levels > own_levels && !node.engine.device().is_cpu(); more;) {
    Survey survey({});
    survey.visit_operands(node);
    more = store_in_families(survey.ready);
  }
}

void evaluate_together(std::span<const NodePtr> nodes) {
  Engine& engine = nodes.front()->engine;
  const Goal goal(engine, nodes);
  for (bool more = nodes.size() > 1 && !engine.device().is_cpu(); more;) {
    Survey survey(nodes);
    for (const NodePtr& node : nodes) survey.visit(node);
    more = store_in_families(survey.ready);
  }
  for (const NodePtr& node : nodes) evaluate(*node);
}

}  // namespace curium::detail
