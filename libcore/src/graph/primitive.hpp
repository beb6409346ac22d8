#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "graph/node.hpp"
#include "runtime/command.hpp"

namespace curium::detail {

class Invocation;

/// An operation that no generated kernel can fuse, such as a product, a sort or an FFT.
struct Primitive {
  std::string_view name;

  /// Submits the commands that compute the outputs. It may run long after the call, and again after a Retry.
  /// So it captures the settings of the call by value, reads nothing on the host, and changes no operand.
  /// Every check belongs to the call, before the node is made.
  std::function<void(Invocation&)> run;

  /// A digest of whatever it does that does not follow from its name, its operands' layouts and its outputs' shapes.
  std::uint64_t settings = 0;
  bool is_capturable = true;  ///< as its LibraryCalls are
};

/// One result of a primitive, row-major over `shape`.
struct Output {
  DType dtype;
  Dims shape;
  std::int64_t spare_elements = 0;    ///< that a library may read past the end
  std::optional<Bounds> bounds = {};  ///< of its integers
};

/// What the pending nodes of one call of a primitive share. Evaluating any of them stores them all.
struct Call {
  Primitive primitive;
  std::vector<Output> outputs;
  std::vector<std::weak_ptr<Node>> nodes;  ///< for each output
};

/// One run of a primitive.
class Invocation {
 public:
  /// Runs the primitive of a node of Kind::Call, and stores its outputs.
  static void run(Node& node);

  Engine& engine() const { return node_.engine; }
  std::size_t operand_count() const { return node_.operands.size(); }

  /// As it is, which may be pending: a Plan then fuses it into the primitive's own pass.
  const NodeView& operand(std::size_t index) const { return node_.operands[index]; }
  /// Stores an operand, and gives the place of its first element. It has the layout that it had at the call.
  BufferRef input(std::size_t index) const;
  /// Allocated at first use, with no elements set.
  BufferRef output(std::size_t index = 0);

  /// Submits a LibraryCall that a profile lists under the primitive's name.
  void submit(BufferUses buffers, std::function<void(CallContext&)> issue) const;
  void submit(BufferUses buffers, std::function<Work()> describe, std::function<void(CallContext&)> issue) const;

 private:
  explicit Invocation(const Node& node) : node_(node), buffers_(node.call->outputs.size()) {}

  const Node& node_;
  RecycledVector<Buffer> buffers_;
};

}  // namespace curium::detail
