#include "graph/materialization.hpp"

#include <algorithm>
#include <unordered_set>

#include "curium/error.hpp"
#include "graph/claims.hpp"
#include "graph/evaluate.hpp"
#include "graph/exact_cost.hpp"
#include "graph/loops.hpp"
#include "graph/retained_buffers.hpp"
#include "graph/siblings.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/recorder.hpp"
#include "support/environment.hpp"

namespace curium::detail {
namespace {

constexpr int max_values = 80;
/// A call that stands on more, as a join of many arrays does, runs at once.
constexpr int max_call_values = 3 * max_values;
/// A longer chain of calls on so many bytes is started, so that a GPU works while the host builds the rest.
constexpr int short_call_chain = 2;
constexpr std::int64_t long_work_bytes = std::int64_t{1} << 24;
constexpr int late_starts_of_a_loop = 3;
constexpr int max_reduction_levels = 2;
constexpr int join_search_depth = 4;

/// An expression of more buffers than this is held to `retained_share`, apart from its largest buffer.
constexpr int few_buffers = 4;

/// An array that is larger than its sources is stored unasked only after so many uses, and up to this share of the
/// device.
constexpr int grid_computations = 3;
constexpr std::int64_t grid_share = 64;

bool is_slice(const Edge& edge) { return edge.layout.distinct_size() < edge.node->size(); }

/// A trace must not depend on what other threads do meanwhile.
std::uint64_t reads_so_far(const Engine& engine) {
  const Recorder* const recorder = Recorder::active();
  return recorder != nullptr ? recorder->numbers_taken : engine.host_reads;
}

int reads_spanned_through(const Node& operand) {
  if (!operand.is_expression()) return 0;
  return operand.cost.reads_spanned + (operand.built_at_read != reads_so_far(operand.engine) ? 1 : 0);
}

/// Whether a loop has carried it past a read by the host with a call still pending. The GPU has been idle since.
bool carries_calls_over_read(const Node& node) {
  return node.cost.values_under_calls > 0 && node.built_at_read != reads_so_far(node.engine);
}

/// Marks the large arrays that the pending calls in and beneath a node read.
void note_late_start(const Node& node) {
  if (node.cost.bytes_under_calls < long_work_bytes) return;
  std::unordered_set<Node*> operands;
  for (const Node* each : nodes_beneath(node)) {
    if (each->kind != Node::Kind::Call) continue;
    for (const Edge& edge : each->operands) {
      if (edge.node->is_stored() && edge.node->bytes() >= long_work_bytes) operands.insert(edge.node.get());
    }
  }
  for (Node* operand : operands) operand->late_starts += operand->late_starts < late_starts_of_a_loop ? 1 : 0;
}

/// Such as a model's table of features. A call on it starts at once, so that a GPU works while the host goes on.
bool is_loop_input(const Edge& edge) { return edge.node->late_starts == late_starts_of_a_loop; }

void start_calls(Node& node) {
  note_late_start(node);
  if (node.kind == Node::Kind::Call) return store_if_room(node);
  try {
    store_calls_beneath(node, false);
  } catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch): they can stay pending
  }
}

/// Whether a costly function of broadcasts is read, for the most part, yet again.
bool is_grid_in_a_loop(const Edge& edge) {
  const Node& grid = *edge.node;
  return grid.computations >= grid_computations && grid.cost.costly_in_full &&
         2 * edge.layout.distinct_size() > grid.size() && grid.bytes() <= grid.engine.budget().capacity() / grid_share;
}

/// A kernel reads such a copy's source as fast as it would read the copy.
bool copies_long_rows(const Node& node) {
  constexpr std::int64_t least_row = 256;
  if (node.kind != Node::Kind::Cast) return false;
  const Edge& source = node.operands.front();
  if (node.is_mere_copy() && source.node->is_expression()) return copies_long_rows(*source.node);
  if (source.node->is_expression() || source.node->dtype != node.dtype) return false;
  const Layout rows = source.layout.collapsed();
  return rows.rank() > 0 && rows.strides.back() == 1 && rows.shape.back() >= least_row &&
         2 * node.size() > source.node->size();
}

bool should_store(const Edge& edge) {
  const Node& operand = *edge.node;
  if (!operand.is_expression()) return false;
  const CostEstimate& cost = operand.cost;
  if (cost.expands) return is_grid_in_a_loop(edge);

  // Slices of slices multiply: two steps of a stencil would compute the first at every neighbour.
  if (cost.slices_pending && is_slice(edge)) return true;
  // A variable that a loop carries from one iteration to the next.
  if (reads_spanned_through(operand) >= 2) return true;
  // Computed once and wanted again.
  return operand.computations > 0 && (cost.costly || operand.bytes() <= cost.retained_bytes) &&
         !copies_long_rows(operand);
}

/// The planner would store these anyway; doing it now lets a loop without host reads reach a steady state.
void store_reductions_under(const Node& node) {
  for (const Edge& edge : node.operands) {
    Node& operand = *edge.node;
    if (operand.cost.reduction_levels == 0) continue;
    if (operand.kind == Node::Kind::Reduce) {
      evaluate(operand);
    } else {
      store_reductions_under(operand);
      operand.cost.reduction_levels = 0;
    }
  }
}

CostEstimate estimate_cost(const Node& node) {
  const bool reduces = node.kind == Node::Kind::Reduce;
  const bool loops = node.routine && node.routine->has_loop;  // which is worth storing, however small its operands
  const bool is_costly = node.kind == Node::Kind::Gather || (node.routine && node.routine->is_costly) ||
                         (node.kind == Node::Kind::Apply && rule_of(node.op).cost == Cost::Costly);
  CostEstimate sum{.costly = is_costly, .costly_in_full = is_costly, .expands = !reduces && !loops};
  for (const Edge& edge : node.operands) {
    const CostEstimate& part = edge.node->cost;
    sum.values += part.values;
    sum.retained_bytes += part.retained_bytes;
    sum.values_under_calls += part.values_under_calls;
    sum.bytes_under_calls += part.bytes_under_calls;
    sum.call_levels = std::max(sum.call_levels, part.call_levels);
    sum.largest_bytes = std::max({sum.largest_bytes, part.largest_bytes, edge.node->bytes()});
    sum.reduction_levels = std::max(sum.reduction_levels, part.reduction_levels + (reduces ? 1 : 0));
    sum.reads_spanned = std::max(sum.reads_spanned, reads_spanned_through(*edge.node));
    if (!node.is_fusible(edge)) continue;
    sum.costly |= part.costly;
    sum.has_joins |= part.has_joins;
    sum.costly_in_full |= part.costly_in_full && !edge.layout.repeats();
    sum.expands &= part.expands || edge.layout.repeats();
    sum.slices_pending |= part.slices_pending || (edge.node->is_expression() && is_slice(edge));
  }
  return sum;
}

/// This corrects the estimate if it seems too large.
bool stands_on_too_many_calls(Node& node) {
  CostEstimate& cost = node.cost;
  if (!has_too_many_calls(cost, node.engine)) return false;
  if (node.operands.size() > max_values) return true;

  cost.values_under_calls = 0;
  cost.bytes_under_calls = 0;
  const std::vector<const Node*> nodes = nodes_beneath(node);
  const auto is_call = [&](const Node* each) { return each != &node && each->kind == Node::Kind::Call; };
  if (std::ranges::none_of(nodes, is_call)) {
    cost.call_levels = 0;
    return false;
  }
  cost.values_under_calls = static_cast<int>(nodes.size());
  for (const Node* each : nodes) cost.bytes_under_calls += each->is_stored() ? each->bytes() : 0;
  return has_too_many_calls(cost, node.engine);
}

/// To the kernels that read it, a call is one more buffer.
CostEstimate as_call(const Node& node) {
  const CostEstimate& cost = node.cost;
  return {.retained_bytes = node.bytes(),

          .bytes_under_calls = cost.retained_bytes + cost.bytes_under_calls,
          .values_under_calls = cost.values + cost.values_under_calls,
          .call_levels = cost.call_levels + 1};
}

/// Corrects the cost estimate if it seems too large.
bool is_too_large(Node& node) {
  CostEstimate& cost = node.cost;
  const std::int64_t retained_limit = node.engine.budget().capacity() / retained_share;
  if (cost.values <= max_values && cost.retained_bytes <= retained_limit) return false;
  const ExactCost exact = exact_cost(node);
  cost.values = exact.values;
  cost.retained_bytes = exact.retained_bytes;
  return exact.values > max_values ||
         (exact.buffers > few_buffers && exact.retained_bytes - exact.largest_buffer_bytes > retained_limit);
}

/// The operand that stands on the most, or null if none is an expression.
Node* heaviest_operand(const Node& node) {
  Node* heaviest = nullptr;
  for (const Edge& edge : node.operands) {
    if (!edge.node->is_expression()) continue;
    if (heaviest == nullptr || edge.node->cost.values > heaviest->cost.values) heaviest = edge.node.get();
  }
  return heaviest;
}

bool joins_expressions(const Node& node) {
  return std::ranges::count_if(node.operands, [](const Edge& edge) { return edge.node->is_expression(); }) > 1;
}

/// Where to cut a graph that has grown too large: high, but if possible below a broadcast. A join near the
/// top is likely a loop's variable, and cutting there gives the same kernels wherever the limit fell.
Node* cut_point(const Node& node) {
  Node* const top = heaviest_operand(node);
  Node* near = top;
  for (int depth = 0; near != nullptr && depth < join_search_depth; ++depth, near = heaviest_operand(*near)) {
    if (joins_expressions(*near) && !near->cost.expands) return near;
  }
  for (Node* cut = top; cut != nullptr; cut = heaviest_operand(*cut)) {
    if (!cut->cost.expands) return cut;
  }
  return top;
}

/// Stores enough of what is under the node for the rest to make one kernel.
void bound_kernel(Node& node) {
  if (node.cost.reduction_levels > max_reduction_levels) {
    store_reductions_under(node);
    node.cost = estimate_cost(node);
  }
  if (!is_too_large(node)) return;
  if (const std::vector<NodePtr> variables = loop_variables_beneath(node); !variables.empty()) {
    evaluate_together(variables);
    node.cost = estimate_cost(node);
  }
  while (is_too_large(node)) {
    Node* const cut = cut_point(node);
    if (cut == nullptr) break;
    evaluate(*cut);
    node.cost = estimate_cost(node);
  }
}

}  // namespace

bool is_eager() {
  static const bool eager = environment_switch("CURIUM_EAGER");
  return eager;
}

bool has_too_many_calls(const CostEstimate& cost, Engine& engine) {
  const std::int64_t limit = engine.budget().capacity() / retained_share;
  return cost.values_under_calls > max_values ||
         cost.bytes_under_calls > (cost.call_levels > short_call_chain ? std::min(limit, long_work_bytes) : limit);
}

void apply_fusion_limits(Node& node) {
  const ClaimScope claims(node);
  Recorder* const recorder = Recorder::active();
  node.serial = recorder != nullptr ? ++recorder->nodes_built : ++node.engine.nodes_built;
  for (const Edge& edge : node.operands) {
    if (is_eager() && edge.node->is_expression()) evaluate(*edge.node);
    if (should_store(edge)) store_if_room(*edge.node);
    if (carries_calls_over_read(*edge.node)) start_calls(*edge.node);
  }
  node.cost = estimate_cost(node);
  if (stands_on_too_many_calls(node)) {
    if (node.operands.size() <= max_values) note_late_start(node);
    store_calls_beneath(node, false);
    node.cost = estimate_cost(node);
  }
  if (node.kind != Node::Kind::Call) {
    bound_kernel(node);
  } else if (node.cost.values > max_call_values || std::ranges::any_of(node.operands, is_loop_input)) {
    return evaluate(node);
  } else {
    node.cost = as_call(node);
  }
  node.built_at_read = reads_so_far(node.engine);
  if (recorder != nullptr) return;
  const std::int64_t most_retained =
      std::max({node.cost.retained_bytes, node.cost.bytes_under_calls, node.cost.largest_bytes});
  if (most_retained > std::max(node.bytes(), least_retained_bytes)) node.engine.retaining_nodes.add(node);
}

}  // namespace curium::detail
