#pragma once

#include <optional>
#include <span>
#include <vector>

#include "graph/engine_guard.hpp"
#include "graph/plan.hpp"
#include "ir/snippet.hpp"
#include "ops/custom/borrowed_buffer.hpp"

namespace curium::detail {

/// The shape that the arrays that are not raw broadcast to, if there are any. Throws unless all are on one device.
std::optional<Dims> broadcast_arguments(const Snippet& snippet, std::span<const Operand> arguments);

/// The first of them that is an array, or null.
const Array* first_array(std::span<const Operand> arguments);

/// One launch of a snippet, over the points of a shape that is not empty.
class SnippetCall {
 public:
  /// The arguments have been checked. The kernel's loops take the axes in that `order`.
  /// Throws DeviceError on the CPU.
  SnippetCall(Snippet snippet, std::span<const Operand> arguments, Engine& engine, const Dims& shape,
              const Dims& order);

  /// Writes the outputs that were not given to new arrays, and returns those.
  std::vector<Array> map();

  /// `positions` gives each point's `i`.
  Array reduce(const ReduceSpec& reduction, const Layout& positions, const Dims& result_shape);

 private:
  struct Source {
    std::optional<NodeView> view;
    std::optional<BorrowedBuffer> borrowed;
  };

  Operand apart_from_outputs(std::size_t index) const;
  void take_input(std::size_t index);
  /// The outputs past those that were `given` start as zeros.
  void add_arguments(Plan& plan, std::size_t given);

  EngineGuard guard_;
  Engine& engine_;
  Snippet snippet_;
  std::vector<Operand> arguments_;
  Dims shape_;
  Dims order_;
  std::vector<Source> sources_;
};

}  // namespace curium::detail
