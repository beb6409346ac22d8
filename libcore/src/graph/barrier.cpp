#include "graph/barrier.hpp"

#include <algorithm>
#include <vector>

#include "graph/build.hpp"
#include "graph/evaluate.hpp"
#include "graph/plan.hpp"
#include "runtime/counters.hpp"

namespace curium::detail {
namespace {

/// What starting a copy costs, in the bytes that could be moved meanwhile.
constexpr std::int64_t launch_cost = std::int64_t{1} << 14;

Plan plan_write(const Destination& destination, const NodePtr& source) {
  Plan plan(whole(source));
  if (destination.offsets) plan.scatter_by(*destination.offsets, destination.collision);
  return plan;
}

bool is_gathered(const Edge& edge) {
  return edge.consumer->kind == Node::Kind::Gather && !edge.consumer->is_fusible(edge);
}

std::vector<Edge*> endangered_readers(const Destination& destination, const Node& source) {
  Node& node = *destination.node;
  if (destination.offsets) return node.readers.overlapping({0, node.size()});
  std::vector<Edge*> readers = node.readers.overlapping(destination.layout.span());
  // The source may read each element just before replacing it, as in `a.inplace + 1`.
  std::erase_if(readers,
                [&](const Edge* edge) { return edge->consumer == &source && edge->layout == destination.layout; });
  return readers;
}

/// What saving a reader copies. A gather could read anywhere, so its result is saved instead.
std::int64_t bytes_to_save(const Edge& edge) {
  return is_gathered(edge) ? edge.consumer->bytes() : bytes_of(edge.layout.distinct_size(), edge.node->dtype);
}

void copy_out(Edge& edge) {
  Layout distinct = edge.layout;
  for (std::size_t axis = 0; axis < distinct.rank(); ++axis) {
    if (distinct.strides[axis] == 0) distinct.shape[axis] = 1;
  }
  Window copy = whole(stored_copy({edge.node, distinct}));
  copy.layout = copy.layout.broadcast_to(edge.layout.shape);
  counters().copied_bytes += copy.node->bytes();
  edge.redirect(std::move(copy));
}

void save_readers(const std::vector<Edge*>& readers) {
  std::vector<NodePtr> gathers;  // evaluating one destroys edges, so they come last
  for (Edge* edge : readers) {
    if (is_gathered(*edge)) {
      gathers.push_back(edge->consumer->shared_from_this());
    } else {
      copy_out(*edge);
    }
  }
  for (const NodePtr& gather : gathers) {
    evaluate(*gather);
    counters().copied_bytes += gather->bytes();
  }
}

/// A fresh node with the parts of `old` that a write will leave.
NodePtr move_to_fresh_block(const NodePtr& old, const std::vector<Layout>& untouched) {
  NodePtr fresh = allocate_node(old->engine, old->dtype, old->shape);
  for (const Layout& part : untouched) {
    Plan({old, part}).write(fresh->block, part);
    counters().copied_bytes += bytes_of(part.size(), old->dtype);
  }
  return fresh;
}

}  // namespace

NodePtr write_through_barrier(const Destination& destination, const NodePtr& source) {
  NodePtr target = destination.node;
  Plan plan = plan_write(destination, source);  // first, since what it stores stops being a reader

  if (const std::vector<Edge*> readers = endangered_readers(destination, *source); !readers.empty()) {
    const std::vector<Layout> untouched = destination.offsets ? std::vector{Layout::contiguous({target->size()})}
                                                              : complement(destination.layout, target->size());
    std::int64_t cost_of_saving = 0;
    std::int64_t cost_of_moving = 0;
    for (const Edge* edge : readers) cost_of_saving += launch_cost + bytes_to_save(*edge);
    for (const Layout& part : untouched) cost_of_moving += launch_cost + bytes_of(part.size(), target->dtype);

    if (cost_of_saving < cost_of_moving) {
      save_readers(readers);
      plan_write(destination, source).write(target->block, destination.layout);
      return target;
    }
    target = move_to_fresh_block(target, untouched);
  }
  plan.write(target->block, destination.layout);
  return target;
}

}  // namespace curium::detail
