#pragma once

#include <cstdint>
#include <vector>

#include "backend/kernel.hpp"
#include "graph/node.hpp"

namespace curium::detail {

/// One kernel that computes a window of a node. Making the plan stores whatever under the node
/// cannot be fused into that kernel. A plan runs once.
class Plan {
 public:
  explicit Plan(const Window& source);

  /// Sends each value to the position that `offsets` gives it, in place of a layout's.
  void scatter_by(const Window& offsets, Scatter::Collision collision);

  /// Writes the values to `target`, as `layout` arranges them unless they are scattered.
  void write(const Block& target, const Layout& layout);

  /// Folds the values into `output`.
  void reduce(const Fold& fold, const Block& output, DType dtype);

 private:
  struct Visit {
    NodePtr node;
    Layout layout;
    std::uint16_t step;
  };

  std::uint16_t trace(const NodePtr& node, const Layout& layout);
  std::uint16_t trace_new(Node& node, const Layout& layout);
  std::uint16_t trace_expression(Node& node, const Layout& layout);
  std::uint16_t add_access(const Node& node, const Layout& layout);
  std::uint16_t add_constant(const Node& node);
  std::uint16_t add_step(const Step& step);
  void run();

  Engine& engine_;
  Kernel kernel_;

  // These also keep alive the blocks that the kernel reads.
  std::vector<Visit> visits_;
  std::vector<NodePtr> gathered_;
};

}  // namespace curium::detail
