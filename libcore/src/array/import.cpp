// Makes an array of other code's memory.

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "array/view.hpp"
#include "curium/error.hpp"
#include "curium/sharing.hpp"
#include "graph/engine_guard.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// A buffer starts on such a boundary, as CUDA's do. Nothing touches what lies between there and the elements.
constexpr std::uintptr_t buffer_alignment = 256;

/// In elements. It keeps the positions of all axes together far from overflow.
constexpr std::int64_t max_reach = std::int64_t{1} << 50;

Layout checked_layout(const SharedElements& elements) {
  if (elements.strides.empty()) return Layout::contiguous(elements.shape);
  Layout layout{elements.shape, elements.strides};
  if (layout.strides.size() != layout.rank())
    fail<ArgumentError>("cannot import shape {} with strides {}", layout.shape, layout.strides);
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    std::int64_t& stride = layout.strides[axis];
    if (layout.shape[axis] == 1) stride = 1;
    const std::int64_t longest = max_reach / layout.shape[axis];
    if (stride > longest || stride < -longest)
      fail<ArgumentError>("cannot import shape {}: strides {} reach too far", layout.shape, elements.strides);
  }
  return layout;
}

/// Whether some axis fails to step over all that the axes with shorter strides reach.
bool may_overlap(const Layout& layout) {
  const Dims axes = layout.axes_by_stride();
  std::int64_t reach = 0;
  for (std::size_t i = axes.size(); i-- > 0;) {
    const std::int64_t steps = layout.shape[axes[i]] - 1;
    const std::int64_t stride = std::abs(layout.strides[axes[i]]);
    if (steps > 0 && stride <= reach) return true;
    reach += steps * stride;
  }
  return false;
}

}  // namespace

Array import_elements(SharedElements elements) {
  const DType dtype = elements.dtype;
  if (checked_size(elements.shape) == 0) return {elements.shape, dtype, elements.device};
  if (elements.first == nullptr) fail<ArgumentError>("cannot import shape {} from a null address", elements.shape);
  const auto first = reinterpret_cast<std::uintptr_t>(elements.first);
  if (first % size_of(dtype) != 0) {
    fail<ArgumentError>("cannot import {} elements at {:#x}, which is no multiple of their {} bytes; copy them first",
                        dtype, first, size_of(dtype));
  }

  Layout layout = checked_layout(elements);
  const std::uintptr_t lowest = first + bytes_of(layout.span().begin, dtype);
  layout.offset = static_cast<std::int64_t>(lowest % buffer_alignment / size_of(dtype)) - layout.span().begin;
  std::byte* const base = static_cast<std::byte*>(elements.first) - bytes_of(layout.offset, dtype);
  const bool is_read_only = elements.is_read_only || may_overlap(layout);

  Engine& engine = Engine::of(elements.device);
  const EngineGuard guard(engine);
  const auto node = std::make_shared<Node>(engine, Node::Kind::Stored, dtype, Dims{layout.span().end});
  node->store(Buffer(engine, base, node->bytes(), std::move(elements.owner)));
  return Array(std::make_shared<View>(
      View{.storage = Storage::holding(node), .layout = std::move(layout), .is_read_only = is_read_only}));
}

}  // namespace curium
