#include "array/view.hpp"

#include <utility>

#include "curium/error.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "graph/evaluate.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

template <class Change>
Array derive(const Array& array, Change change) {
  auto view = make_recycled<View>(array.impl());
  view->is_derived = true;
  change(*view);
  return Array(std::move(view));
}

/// If a view with offsets is all of a strided one in another shape, that one's layout; else null.
/// A copy of it is smaller than the table of offsets that a gather would store, and quicker.
const Layout* reshaped_layout(const View& view) {
  const Node& offsets = *view.offsets->node();
  if (offsets.kind != Node::Kind::Cast || offsets.operands.front().node->kind != Node::Kind::Position) return nullptr;
  const bool is_whole = view.layout.size() == offsets.size() && view.layout == Layout::contiguous(view.layout.shape);
  return is_whole ? &offsets.operands.front().layout : nullptr;
}

/// The uses in one expression share a copy, which would otherwise be stored for each. While it is pending and reads
/// the same node it is up to date, because a write would have redirected it.
NodePtr shared_copy(const NodeView& source, Node& offsets) {
  NodePtr copy = offsets.strided_copy.lock();
  if (copy && copy->is_expression() && copy->operands.front().node == source.node) return copy;
  offsets.strided_copy = copy = cast_node(source, source.node->dtype);
  return copy;
}

NodeView broadcast_view(const Array& array, DType dtype, const Dims& shape) {
  NodeView elements = node_view_as(array, dtype);
  if (elements.layout.shape != shape) elements.layout = elements.layout.broadcast_to(shape);
  return elements;
}

}  // namespace

void check_same_device(std::string_view operation, const Array& a, const Array& b) {
  if (&engine_of(a) == &engine_of(b)) return;
  fail<DeviceError>(R"({0}: one array is on {1} and another on {2}; move one with to("{1}"))", operation, a.device(),
                    b.device());
}

Array array_of(NodePtr node) {
  Layout layout = Layout::contiguous(node->shape);
  return Array(make_recycled<View>(View{Storage::holding(std::move(node)), std::move(layout)}));
}

Array with_layout(const Array& array, Layout layout) {
  return derive(array, [&](View& view) { view.layout = std::move(layout); });
}

Array read_only(const Array& array) {
  return derive(array, [](View& view) { view.is_read_only = true; });
}

Array pick(const Array& array, const Layout& picked) {
  if (auto layout = compose(picked, array.impl().layout)) return with_layout(array, std::move(*layout));
  const EngineGuard guard(engine_of(array));
  return derive(array, [&](View& view) {
    view.offsets = Storage::holding(cast_node(offsets_of(array), DType::Int64));
    view.layout = picked;
  });
}

Array with_positions(const Array& array, NodePtr positions, bool may_repeat) {
  return derive(array, [&](View& view) {
    view.layout = Layout::contiguous(positions->shape);
    view.offsets = Storage::holding(view.offsets ? gather_node(whole(positions), view.offsets->node()) : positions);
    view.offsets_may_repeat |= may_repeat;
  });
}

NodeView offsets_of(const Array& array) {
  const View& view = array.impl();
  return view.offsets ? NodeView{view.offsets->node(), view.layout} : positions(engine_of(array), view.layout);
}

std::int64_t position_of(const Array& array) {
  const View& view = array.impl();
  if (!view.offsets) return view.layout.offset;

  // One read computes its own offset. A second is taken for a loop, which is better served by all of them.
  const NodePtr& offsets = view.offsets->node();
  const auto as_position = [](const Element& offset) { return to_scalar(offset, DType::Int64).as<std::int64_t>(); };
  if (offsets->is_stored() || offsets->computations > 0) return as_position(view.offsets->element(view.layout.offset));

  const NodePtr own = stored_copy(offsets_of(array));
  offsets->computations = 0;  // the read may yet throw Retry, and the repeated call is no second one
  const Element offset = HostPages().read(*own, 0);
  offsets->computations = 1;
  return as_position(offset);
}

NodeView node_view(const Array& array) {
  const View& view = array.impl();
  if (!view.offsets) return {view.storage->node(), view.layout};
  if (const Layout* const strided = reshaped_layout(view))
    return {shared_copy({view.storage->node(), *strided}, *view.offsets->node()), view.layout};
  return whole(gather_node(offsets_of(array), view.storage->node()));
}

NodeView node_view_as(const Array& array, DType dtype) {
  if (array.dtype() == dtype) return node_view(array);
  if (is_complex(array.dtype()) && !is_complex(dtype)) {
    fail<CastError>("cannot cast {} to {}; take its real part, or its abs, first", array.dtype(), dtype);
  }
  return whole(cast_node(node_view(array), dtype));
}

NodeView node_view_as(const Operand& operand, DType dtype, const Dims& shape, Engine& engine) {
  if (const Scalar* const number = operand.scalar())
    return {constant_node(engine, to_element(*number, dtype), dtype, {}), Layout::still(shape)};
  return broadcast_view(*operand.array(), dtype, shape);
}

}  // namespace curium::detail
