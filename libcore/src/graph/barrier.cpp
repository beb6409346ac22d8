#include "graph/barrier.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "curium/error.hpp"
#include "device/caller.hpp"
#include "device/counters.hpp"
#include "graph/build.hpp"
#include "graph/claims.hpp"
#include "graph/evaluate.hpp"
#include "graph/plan.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/recorder.hpp"

namespace curium::detail {
namespace {

/// What starting a copy costs, in the bytes that could be moved meanwhile.
constexpr std::int64_t launch_cost = std::int64_t{1} << 14;
constexpr std::int64_t least_collected_bytes = std::int64_t{1} << 21;

void count_copy(std::int64_t bytes) {
  if (Recorder::active() == nullptr) counters().copied_bytes += bytes;
}

Plan plan_write(const Destination& destination, const NodePtr& source) {
  Plan plan(whole(source));
  if (destination.offsets) plan.scatter_by(*destination.offsets, destination.collision);
  return plan;
}

bool is_gathered(const Edge& edge) {
  const Node& reader = *edge.consumer;
  return (reader.kind == Node::Kind::Gather || reader.kind == Node::Kind::Routine) && !reader.is_fusible(edge);
}

std::vector<Edge*> endangered_readers(const Destination& destination, const std::vector<const Node*>& writers) {
  Node& node = *destination.node;
  const GraphLock& lock = node.engine.lock();
  lock.check_unclaimed(node.claim);
  std::vector<Edge*> readers =
      node.readers.overlapping(destination.offsets ? Span{0, node.size()} : destination.layout.span());
  for (const Edge* edge : readers) lock.check_unclaimed(edge->consumer->claim);
  if (destination.offsets) return readers;
  // The write may read each element just before replacing it, as in `a.inplace + 1`.
  std::erase_if(readers, [&](const Edge* edge) {
    return edge->layout == destination.layout && std::ranges::find(writers, edge->consumer) != writers.end();
  });
  return readers;
}

std::int64_t bytes_read(const Edge& edge) { return bytes_of(edge.layout.distinct_size(), edge.node->dtype); }

/// A copy would have other strides, for which a library may choose an algorithm that rounds otherwise.
bool is_called_on(const Edge& edge) { return edge.consumer->kind == Node::Kind::Call; }

/// Whether a reader is saved by storing its result: a call's, a gather's, which could read anywhere, or a much smaller
/// one.
bool saves_result(const Edge& edge) {
  return is_called_on(edge) || is_gathered(edge) || 2 * edge.consumer->bytes() < bytes_read(edge);
}

std::int64_t cost_of_saving(const Edge& edge) {
  if (is_gathered(edge)) return launch_cost + edge.consumer->bytes();
  return launch_cost + bytes_read(edge) + (is_called_on(edge) ? edge.consumer->bytes() : 0);
}

void copy_out(Edge& edge) {
  Layout distinct = edge.layout;
  for (std::size_t axis = 0; axis < distinct.rank(); ++axis) {
    if (distinct.strides[axis] == 0) distinct.shape[axis] = 1;
  }
  NodeView copy = whole(stored_copy({edge.node, distinct}));
  copy.layout = copy.layout.broadcast_to(edge.layout.shape);
  count_copy(copy.node->bytes());
  edge.redirect(std::move(copy));
}

void save_readers(const std::vector<Edge*>& readers) {
  std::vector<NodePtr> results;  // evaluating one destroys edges, so they come last
  for (Edge* edge : readers) {
    if (saves_result(*edge)) {
      results.push_back(edge->consumer->shared_from_this());
    } else {
      copy_out(*edge);
    }
  }
  for (const NodePtr& result : results) {
    if (result->is_stored()) continue;
    evaluate(*result);
    count_copy(result->bytes());
  }
}

std::vector<Layout> all_of(const Node& node) { return {Layout::contiguous({node.size()})}; }

std::vector<Layout> untouched_by(const Destination& destination) {
  return destination.offsets ? all_of(*destination.node) : complement(destination.layout, destination.node->size());
}

std::int64_t cost_of_copying(const std::vector<Layout>& parts, DType dtype) {
  std::int64_t cost = 0;
  for (const Layout& part : parts) cost += launch_cost + bytes_of(part.size(), dtype);
  return cost;
}

/// The readers' own nodes, if the write computes them all on its way and had best store them as it goes. That is so of
/// the sum in `a[part] += x`, which Ruby may still hold.
std::vector<NodePtr> readers_to_store_in_pass(const Destination& destination, const Plan& plan,
                                              const std::vector<Edge*>& readers) {
  if (destination.offsets || !plan.reads_only_in_place({destination.node, destination.layout})) return {};
  std::vector<NodePtr> results;
  std::int64_t bytes = 0;
  for (const Edge* edge : readers) {
    NodePtr result = edge->consumer->shared_from_this();
    if (edge->layout != destination.layout || !result->is_fusible(*edge) || !plan.computes(whole(result))) return {};
    if (std::ranges::count(results, result) > 0) continue;
    bytes += result->bytes();
    results.push_back(std::move(result));
  }
  // A copy both reads and writes its bytes.
  const std::int64_t other_ways =
      std::min(cost_of_saving(*readers.front()), cost_of_copying(untouched_by(destination), destination.node->dtype));
  return bytes <= 2 * other_ways ? results : std::vector<NodePtr>();
}

void write_and_store(const Destination& destination, Plan& plan, const std::vector<NodePtr>& results) {
  std::vector<Buffer> buffers;
  for (const NodePtr& result : results) {
    const NodeView view = whole(result);
    plan.add_output(view, buffers.emplace_back(result->engine, result->bytes()).start(), view.layout);
  }
  plan.write(destination.node->buffer.start(), destination.layout);
  for (std::size_t index = 0; index < results.size(); ++index) {
    results[index]->store(std::move(buffers[index]));
    count_copy(results[index]->bytes());
  }
}

/// Most readers are temporaries that the caller's collector has not found yet. If keeping their values would take
/// longer than a collection, this asks for one. Where that has not helped, it asks ever less often.
void collect_before_large_copy(const Node& node, const std::vector<Layout>& untouched,
                               const std::vector<Edge*>& readers) {
  constexpr std::int64_t launches_per_collection = 512;
  constexpr int longest_backoff = 64;
  Engine& engine = node.engine;
  std::int64_t cost = 0;
  for (const Edge* edge : readers) cost += cost_of_saving(*edge);
  if (!node.buffer.must_stay()) cost = std::min(cost, cost_of_copying(untouched, node.dtype));
  if (cost < std::max(least_collected_bytes, launches_per_collection * engine.capabilities.points_per_launch)) return;
  if (caller().garbage == Cooperation::Garbage::Uncollected) {
    if (engine.collections_to_skip == 0) throw Retry(Retry::After::Collecting);
    --engine.collections_to_skip;
  } else {
    engine.collections_to_skip = engine.collection_backoff;
    engine.collection_backoff = std::min(2 * engine.collection_backoff + 1, longest_backoff);
  }
}

NodePtr copy_to_fresh_buffer(const NodePtr& old, const std::vector<Layout>& parts) {
  NodePtr fresh = allocate_node(old->engine, old->dtype, old->shape);
  for (const Layout& part : parts) {
    Plan({old, part}).write(fresh->buffer.start(), part);
    count_copy(bytes_of(part.size(), old->dtype));
  }
  return fresh;
}

/// A fresh node with those parts of the old one, or null if saving the readers is cheaper, or is all that there
/// may be room for.
NodePtr move_to_fresh_buffer(const NodePtr& old, const std::vector<Layout>& untouched,
                             const std::vector<Edge*>& readers) {
  if (old->buffer.must_stay()) return nullptr;
  std::int64_t gain = 0;
  for (const Edge* edge : readers) gain += cost_of_saving(*edge);
  if (gain < cost_of_copying(untouched, old->dtype)) return nullptr;

  try {
    return copy_to_fresh_buffer(old, untouched);
  } catch (const OutOfMemoryError&) {
    return nullptr;
  }
}

/// In a trace, what saves a dead reader is dropped later, and so costs nothing. Only the write's own operands count.
NodePtr write_in_trace(const Destination& destination, const NodePtr& source, Plan& plan,
                       const std::vector<Edge*>& readers) {
  Node& node = *destination.node;
  if (!destination.offsets && plan.reads_only_in_place({destination.node, destination.layout})) {
    save_readers(readers);
    plan.write(node.buffer.start(), destination.layout);
    return destination.node;
  }

  // A stencil that is written over its operand goes to a fresh buffer, or through a temporary one.
  const std::vector<Layout> untouched = untouched_by(destination);
  const std::int64_t launches = std::ssize(untouched) * node.engine.capabilities.points_per_launch;
  if (!destination.offsets && !node.buffer.must_stay() && node.size() + launches < 2 * destination.layout.size()) {
    NodePtr fresh = copy_to_fresh_buffer(destination.node, untouched);
    plan.write(fresh->buffer.start(), destination.layout);
    return fresh;
  }
  if (!destination.offsets) evaluate(*source);
  save_readers(endangered_readers(destination, {}));
  plan_write(destination, source).write(node.buffer.start(), destination.layout);
  return destination.node;
}

}  // namespace

std::vector<const Node*> private_nodes(const Node& source) {
  std::vector<const Node*> nodes{&source};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    for (const Edge& edge : nodes[next]->operands) {
      const bool is_elementwise = edge.node->kind == Node::Kind::Apply || edge.node->kind == Node::Kind::Cast;
      if (is_elementwise && edge.node.use_count() == 1 && edge.layout == Layout::contiguous(edge.node->shape)) {
        nodes.push_back(edge.node.get());
      }
    }
  }
  return nodes;
}

NodePtr write_through_barrier(const Destination& destination, const NodePtr& source) {
  const std::vector<const Node*> writers = private_nodes(*source);  // before the plan refers to them too
  Plan plan = plan_write(destination, source);                      // what it stores stops being a reader
  const std::vector<Edge*> readers = endangered_readers(destination, writers);

  Node& node = *destination.node;
  const bool is_copy = !destination.offsets || destination.collision < Scatter::Collision::Add;
  forget_bounds(node, is_copy ? source.get() : nullptr);
  if (readers.empty()) {
    if (caller().garbage == Cooperation::Garbage::MinorCollected) node.engine.collection_backoff = 0;
    const ClaimScope claims(node, ClaimScope::Writes::AnArray);
    plan.write(node.buffer.start(), destination.layout);
    return destination.node;
  }
  const ClaimScope exclusive(ClaimScope::Exclusive{});
  if (Recorder::active() != nullptr) return write_in_trace(destination, source, plan, readers);
  if (const auto results = readers_to_store_in_pass(destination, plan, readers); !results.empty()) {
    write_and_store(destination, plan, results);
    return destination.node;
  }
  const std::vector<Layout> untouched = untouched_by(destination);
  collect_before_large_copy(node, untouched, readers);
  if (NodePtr fresh = move_to_fresh_buffer(destination.node, untouched, readers)) {
    fresh->bounds = node.bounds;
    plan.write(fresh->buffer.start(), destination.layout);
    return fresh;
  }
  save_readers(readers);
  plan_write(destination, source).write(node.buffer.start(), destination.layout);
  return destination.node;
}

NodePtr open_for_writing(const Destination& destination) {
  const std::vector<Edge*> readers = endangered_readers(destination, {});
  forget_bounds(*destination.node, nullptr);
  if (readers.empty()) return destination.node;
  const ClaimScope exclusive(ClaimScope::Exclusive{});
  if (Recorder::active() == nullptr) {
    collect_before_large_copy(*destination.node, all_of(*destination.node), readers);
    if (NodePtr fresh = move_to_fresh_buffer(destination.node, all_of(*destination.node), readers)) {
      std::swap(fresh->buffer,
                destination.node->buffer);  // the readers get the copy, since a graph may have the address
      return fresh;
    }
  }
  save_readers(readers);
  return destination.node;
}

}  // namespace curium::detail
