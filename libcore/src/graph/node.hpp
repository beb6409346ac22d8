// The expression graph. All of it is read and changed under its engine's lock.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "graph/bounds.hpp"
#include "graph/readers.hpp"
#include "ir/kernel.hpp"
#include "runtime/buffer.hpp"
#include "support/member_list.hpp"
#include "support/recycler.hpp"
#include "types/layout.hpp"

namespace curium::detail {

struct Call;
struct Node;
struct Piece;
using NodePtr = std::shared_ptr<Node>;

/// Some of a node's elements, as an n-d array.
struct NodeView {
  NodePtr node;
  Layout layout;
};

/// A view that is an operand of a pending node. The write barrier may point it at a copy.
struct Edge : NodeView {
  Edge(NodeView&& operand, Node* reader) : NodeView(std::move(operand)), consumer(reader) {}

  Node* consumer;
  Readers::Place place = {};

  void redirect(NodeView copy);
};

/// What a pending node stands on. It is summed up from its operands as the node is built, so it
/// overstates what they share and whatever has been stored since. A pending call counts as the buffer that it will be.
struct CostEstimate {
  int values = 1;                      ///< (node, layout) pairs that its kernels compute or load
  std::int64_t retained_bytes = 0;     ///< of the buffers that it keeps alive
  std::int64_t largest_bytes = 0;      ///< of any node beneath it, which it would retain if that were stored
  std::int64_t bytes_under_calls = 0;  ///< that pending calls beneath it, or it as a call, retain
  int values_under_calls = 0;          ///< likewise; 0 only if there is no such call
  int call_levels = 0;                 ///< in the longest chain of those calls
  int reduction_levels = 0;
  int reads_spanned = 0;        ///< how often the host read results between one node of a chain and the next
  bool costly = false;          ///< its kernel would run a costly operation
  bool costly_in_full = false;  ///< and would for each element, rather than beneath a broadcast
  bool expands = false;         ///< it is larger than what it is made from
  bool slices_pending = false;
  bool has_joins = false;  ///< its kernel would read a node that has pieces
};

/// A flat array of values, row-major over `shape`: stored in a buffer, or still an expression.
/// A pending node's values never change. A stored one's do, through the write barrier alone.
struct Node : std::enable_shared_from_this<Node>, ListMember {
  enum class Kind : std::uint8_t {
    Stored,
    Constant,  ///< `constant` everywhere
    Position,  ///< each element's own position
    Random,    ///< the start of the RandomStream in `constant`; in a trace, counted from the one in `buffer`
    Cast,      ///< operand 0 as `dtype`, which makes it a copy if that is the same
    Apply,     ///< `op` of the operands
    Gather,    ///< the elements of operand 1's node at the positions that operand 0 gives
    Reduce,    ///< `reduction` of operand 0
    Routine,   ///< `routine` of its inputs, and then of the arrays that it indexes
    Call,      ///< an output of the primitive in `call`
  };

  Node(Engine& owner, Kind initial_kind, DType element_type, const Dims& lengths);
  ~Node();
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  bool is_stored() const { return kind == Kind::Stored; }
  /// Whether it is pending, and a generated kernel computes it from other nodes.
  bool is_expression() const { return !operands.empty() && kind != Kind::Call; }
  /// Whether it is a pending copy of all of another node, with each element in the same place, as Ruby's `reshape`
  /// makes.
  bool is_mere_copy() const {
    if (kind != Kind::Cast) return false;
    const Edge& source = operands.front();
    return source.node->dtype == dtype && source.node->size() == size_ && source.layout.is_contiguous();
  }

  /// Whether a kernel can compute any one element from the same element of each operand.
  bool is_fusible(const Edge& operand) const {
    if (kind == Kind::Routine) return &operand < operands.data() + routine->input_count;
    return kind != Kind::Reduce && kind != Kind::Call && (kind != Kind::Gather || &operand == operands.data());
  }
  std::int64_t size() const { return size_; }
  std::int64_t bytes() const { return bytes_of(size_, dtype); }

  /// Called once. It takes the views.
  void set_operands(std::span<NodeView> views);
  void store(Buffer values);

  Engine& engine;
  Kind kind;
  DType dtype;
  Op op = {};
  bool owned = false;  ///< it is an array's storage, so a write may come to it
  /// It was made element by element from arrays whose axis 1 lies last in memory. This is a hint for speed, which
  /// writes and traces lose, so no value or layout may depend on it.
  bool reads_channels_last = false;
  std::uint8_t late_starts = 0;   ///< if it is stored: how often calls that read it were left pending for too long
  std::uint32_t claim = 0;        ///< see GraphLock::Claim
  std::int64_t computations = 0;  ///< how often kernels have computed it on the way to something else
  const Dims shape;
  Element constant;
  ReduceSpec reduction = {};
  std::shared_ptr<const Call> call;
  std::shared_ptr<const ScalarRoutine> routine;
  std::shared_ptr<const std::vector<Piece>> pieces;  ///< if it is a large join: see graph/joins.hpp
  RecycledVector<Edge> operands;
  Buffer buffer;
  Readers readers;
  CostEstimate cost;
  std::optional<Bounds> bounds;  ///< of its integers, if more is known than their type says
  std::unique_ptr<Findings> findings;
  /// If it is a view's offsets, the latest copy that `node_view` made in their place.
  std::weak_ptr<Node> strided_copy;
  std::uint64_t built_at_read = 0;  ///< the engine's `host_reads` then
  std::int64_t serial = 0;          ///< of a node with operands: how many such its engine, or its trace, had built
  std::uint64_t last_walk = 0;      ///< the latest of the engine's `walks` that met it
  std::int64_t origin = 0;          ///< in a trace, that of the call which built it

 private:
  void drop_operands();

  std::int64_t size_;
};

inline NodeView whole(NodePtr node) {
  const Dims& shape = node->shape;
  return {std::move(node), Layout::contiguous(shape)};
}

/// Whether its elements lie with axis 1 last in memory, or were computed from some that do.
inline bool has_channels_last(const NodeView& view) {
  const Node& node = *view.node;
  if (!node.reads_channels_last) return view.layout.lies_last(1);
  return view.layout.shape == node.shape && view.layout.is_contiguous();
}

/// The node must be stored.
inline BufferRef first_element(const NodeView& view) {
  return view.node->buffer.start() + bytes_of(view.layout.offset, view.node->dtype);
}

}  // namespace curium::detail
