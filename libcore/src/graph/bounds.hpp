// The bounds of a node's integers follow from how it was made, or are measured once, and hold until it is written to.
// They let an index or a divisor be checked with no wait for the device.
#pragma once

#include <memory>
#include <optional>

#include "types/bounds.hpp"
#include "types/layout.hpp"

namespace curium::detail {

struct Memo;
struct Node;
struct NodeView;

/// What has been worked out from a node's elements. Checks measure floats as the positions that they would give.
struct Findings {
  std::optional<Layout> layout;  ///< of the last view, if strides express it
  std::optional<Bounds> of_view;
  std::optional<Bounds> of_all;
  std::optional<Bounds> deferred;  ///< what a trace has its replays check the last view against
  std::uint8_t asked_of_all = 0;   ///< a bit for each kind of question
  std::shared_ptr<Memo> memo;      ///< the latest that it is a source of
};

Findings& findings_of(Node& node);

/// The view has integers or bits.
Bounds bounds_of(const NodeView& view);

/// Sets those of a new pending node from its operands'.
void infer_bounds(Node& node);

/// Precedes a write to a stored node, of the source's elements or, with no source, of any.
void forget_bounds(Node& node, const Node* source);

}  // namespace curium::detail
