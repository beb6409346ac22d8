#include "graph/maps.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "graph/exact_cost.hpp"
#include "graph/joins.hpp"
#include "graph/nesting.hpp"
#include "graph/plan.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

/// A box of the maps' elements, and the kernel for it.
struct Region {
  Layout layout;
  Plan plan;
};

/// None, if the regions would be too many for their size.
std::vector<Region> plan_regions(std::span<const NodePtr> nodes, Plan::Joins joins) {
  const Node& first = *nodes.front();
  const auto most = std::min<std::size_t>(max_pieces, first.size() / first.engine.capabilities.points_per_launch);
  std::vector<Region> regions;
  for (std::vector<Layout> left{Layout::contiguous(first.shape)}; !left.empty();) {
    const Layout layout = std::move(left.back());
    left.pop_back();
    Plan plan({nodes.front(), layout}, Nesting::Mode::None, joins);
    for (const NodePtr& node : nodes.subspan(1)) plan.add_value({node, layout});
    const std::optional<Cut> cut = plan.cut();
    if (!cut) {
      regions.push_back({layout, std::move(plan)});
      continue;
    }
    if (regions.size() + left.size() + 2 > most) return {};
    Layout& after = left.emplace_back(layout);
    after.shape[cut->axis] -= cut->index;
    after.offset += cut->index * layout.strides[cut->axis];
    left.emplace_back(layout).shape[cut->axis] = cut->index;
  }
  return regions;
}

}  // namespace

bool is_plain_map(const Node& node) {
  if (!node.is_expression() || node.kind == Node::Kind::Reduce) return false;
  if (Nesting::mode_for(node) == Nesting::Mode::None) return true;
  return std::ranges::none_of(nodes_beneath(node),
                              [](const Node* each) { return each->kind == Node::Kind::Reduce && may_nest(*each); });
}

void store_maps(std::span<const NodePtr> nodes) {
  std::vector<Region> regions;
  if (std::ranges::any_of(nodes, [](const NodePtr& node) { return node->cost.has_joins; })) {
    regions = plan_regions(nodes, Plan::Joins::FusedParts);
    if (regions.empty()) regions = plan_regions(nodes, Plan::Joins::StoredParts);
  }
  if (regions.empty()) regions = plan_regions(nodes, Plan::Joins::Whole);

  // The largest is the one that may have to wait for the compiler, after which the call starts again.
  std::vector<Region*> order;
  order.reserve(regions.size());
  for (Region& region : regions) order.push_back(&region);
  std::ranges::stable_sort(order, std::greater(), [](const Region* region) { return region->layout.size(); });
  std::vector<Buffer> buffers;
  buffers.reserve(nodes.size());
  for (const NodePtr& node : nodes) buffers.emplace_back(node->engine, node->bytes());
  for (Region* region : order) {
    auto& [layout, plan] = *region;
    for (std::size_t index = 1; index < nodes.size(); ++index)
      plan.add_output({nodes[index], layout}, buffers[index].start(), layout);
    plan.write(buffers.front().start(), layout);
  }
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (!nodes[index]->is_stored())
      nodes[index]->store(std::move(buffers[index]));  // planning another may have stored it
  }
}

}  // namespace curium::detail
