#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "graph/joins.hpp"
#include "graph/nesting.hpp"
#include "graph/node.hpp"
#include "ir/kernel.hpp"
#include "runtime/command.hpp"

namespace curium::detail {

/// One kernel that computes a view of a node. Making the plan stores whatever under the node
/// cannot be fused into that kernel. A plan runs once.
class Plan {
 public:
  /// What a plan makes of a join: see graph/joins.hpp.
  enum class Joins : std::uint8_t {
    Whole,        ///< it is gathered or stored, as any other node of its kind
    StoredParts,  ///< a piece is read from its operand, which is stored first
    FusedParts,   ///< and the operand is fused, where that repeats no costly work
  };

  /// A plan that nests reductions must be run by `reduce`, or by `write` to a new buffer with a contiguous layout.
  explicit Plan(const NodeView& source, Nesting::Mode nesting = Nesting::Mode::None, Joins joins = Joins::Whole);

  /// If set, the plan reads several pieces of a join and cannot run. Each side of the cut needs a plan of its own.
  const std::optional<Cut>& cut() const { return cut_; }

  /// As it stands so far.
  const Kernel& kernel() const { return kernel_; }

  /// Sends each value to the position that `offsets` gives it, in place of a layout's.
  void scatter_by(const NodeView& offsets, Scatter::Collision collision);

  /// Writes the values to `target`, as `layout` arranges them unless they are scattered.
  void write(BufferRef target, const Layout& layout);

  /// Makes `write` also write a view of the loop nest's shape to a new buffer.
  void add_output(const NodeView& view, BufferRef target, const Layout& layout);

  /// Whether it computes that view on the way.
  bool computes(const NodeView& view) const;
  /// Whether it reads the elements of that view of a stored node only at the points that the view maps them to.
  bool reads_only_in_place(const NodeView& view) const;

  /// Makes `reduce` also reduce a value, from `add_value`, into `output`.
  void add_sibling(Reducer reducer, std::uint16_t value, BufferRef output, DType dtype);

  /// Reduces the values into `output`.
  void reduce(const ReduceSpec& reduction, BufferRef output, DType dtype,
              std::shared_ptr<const Snippet> snippet = nullptr);

  // A user's snippet has any number of inputs and outputs. These add them, and give their places in the kernel.

  Plan(Engine& engine, const Dims& shape);
  std::uint16_t add_value(const NodeView& view);
  std::uint16_t add_memory(BufferUse use, DType dtype, const Dims& strides);
  std::uint16_t add_indices(const Dims& strides);
  std::uint16_t add_load(std::uint16_t access);
  std::uint16_t add_constant(const Element& value);
  void map(std::shared_ptr<const Snippet> snippet);

  /// Adds a step for a scalar routine. The operands are its inputs, in the loop nest's shape, and then its memories.
  std::uint16_t add_routine(const std::shared_ptr<const ScalarRoutine>& routine, std::span<const NodeView> operands);
  /// Runs that step, and writes each of its outputs to a new buffer.
  void run_routine(std::uint16_t step, std::span<const BufferRef> targets);

 private:
  struct Visit {
    NodePtr node;
    Layout layout;
    std::uint16_t step;
  };

  std::uint16_t lower(const NodePtr& node, const Layout& layout);
  std::uint16_t lower_new(Node& node, const Layout& layout);
  std::uint16_t lower_expression(Node& node, const Layout& layout);
  std::uint16_t lower_routine(Node& node, const Layout& layout);
  std::uint16_t add_call(ScalarCall call, std::span<const NodeView> memories);
  std::uint16_t lower_random(const Node& node, const Layout& layout);
  std::optional<std::uint16_t> lower_reduction(Node& node, const Layout& layout);
  std::optional<std::uint16_t> lower_piece(Node& join, const Layout& layout);
  bool is_worth_fusing(const Node& node, const Layout& layout) const;
  bool is_inside_reduction(const Layout& layout) const;
  Layout outside_reduction(const Layout& layout) const;
  std::uint16_t add_access(const Node& node, const Layout& layout);
  std::uint16_t add_access(const Access& access, BufferUse use = {});
  std::uint16_t add_step(const Step& step);
  void run();

  Engine& engine_;
  Nesting nesting_;
  Joins joins_ = Joins::Whole;
  std::int64_t origin_ = 0;
  std::optional<Cut> cut_;
  Kernel kernel_;
  BufferUses buffers_;  ///< for each access

  // These also keep alive the buffers that the kernel reads.
  std::vector<Visit> visits_;
  std::vector<NodePtr> gathered_;
};

}  // namespace curium::detail
