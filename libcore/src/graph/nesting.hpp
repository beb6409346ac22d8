#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "graph/node.hpp"

namespace curium::detail {

/// Decides which pending reductions one kernel computes for itself, so that they need not be stored first.
///
/// The layouts here are over the kernel's loop nest, which ends in the inner axis.
class Nesting {
 public:
  enum class Mode : std::uint8_t {
    None,
    PerRow,    ///< for a map: the threads of a row reduce it together, as a softmax needs
    PerPoint,  ///< for a reduction: a thread runs a short reduction at each point, in place of a large table
  };

  /// The mode for a kernel that evaluates the node.
  static Mode mode_for(const Node& node);

  explicit Nesting(Mode mode = Mode::None) : mode_(mode) {}

  Mode mode() const { return mode_; }
  std::optional<std::size_t> row_rank() const { return row_rank_; }

  /// Whether the kernel would compute a reduction beneath the node, once for each row or point. It can then compute the
  /// node too.
  bool nests_beneath(const Node& node, const Layout& layout) const;

  /// If the kernel is to compute the reduction, the layout of its operand, with its length on the inner axis.
  std::optional<Layout> admit(const Node& inner, const Layout& layout);

 private:
  bool admits(const Node& inner, const Layout& layout) const;

  Mode mode_;
  int reductions_ = 0;
  std::optional<std::size_t> row_rank_;
  std::int64_t threads_per_output_ = 0;
};

/// As many as each of a reduction's outputs takes.
std::int64_t reduced_length(const Node& inner);

/// Whether there are kernels that would compute the reduction for themselves.
bool may_nest(const Node& inner);

}  // namespace curium::detail
