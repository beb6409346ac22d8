#include "array/view.hpp"

#include <utility>

#include "curium/error.hpp"
#include "graph/build.hpp"
#include "graph/entry.hpp"
#include "support/message.hpp"

namespace curium::detail {

void check_same_device(std::string_view operation, const Array& a, const Array& b) {
  if (a.device() == b.device()) return;
  fail<DeviceError>(R"({0}: one array is on {1} and another on {2}; move one with to("{1}"))", operation, a.device(),
                    b.device());
}

Array array_of(NodePtr node) {
  Layout layout = Layout::contiguous(node->shape);
  return Array(std::make_shared<View>(View{Storage::holding(std::move(node)), std::move(layout)}));
}

Array with_layout(const Array& array, Layout layout) {
  const View& view = array.view();
  return Array(std::make_shared<View>(View{view.storage, std::move(layout), view.offsets, true, view.is_read_only}));
}

Array read_only(const Array& array) {
  const View& view = array.view();
  return Array(std::make_shared<View>(View{view.storage, view.layout, view.offsets, true, true}));
}

Array pick(const Array& array, const Layout& picked) {
  const View& view = array.view();
  if (auto layout = compose(picked, view.layout)) return with_layout(array, std::move(*layout));

  const Entry entry(engine_of(array));
  Window offsets = view.offsets ? Window{view.offsets->node(), view.layout} : positions(engine_of(array), view.layout);
  auto in_order = Storage::holding(cast_node(std::move(offsets), DType::Int64));
  return Array(std::make_shared<View>(View{view.storage, picked, std::move(in_order), true, view.is_read_only}));
}

Window window_of(const Array& array) {
  const View& view = array.view();
  if (!view.offsets) return {view.storage->node(), view.layout};
  return whole(gather_node({view.offsets->node(), view.layout}, view.storage->node()));
}

Window window_as(const Array& array, DType dtype) {
  if (array.dtype() == dtype) return window_of(array);
  if (is_complex(array.dtype()) && !is_complex(dtype)) {
    fail<CastError>("cannot cast {} to {}; take its real part, or its abs, first", array.dtype(), dtype);
  }
  return whole(cast_node(window_of(array), dtype));
}

Window window_as(const Operand& operand, DType dtype, const Dims& shape, Engine& engine) {
  Window window = operand.array() != nullptr
                      ? window_as(*operand.array(), dtype)
                      : whole(constant_node(engine, to_element(*operand.scalar(), dtype), dtype, {}));
  if (window.layout.shape != shape) window.layout = window.layout.broadcast_to(shape);
  return window;
}

}  // namespace curium::detail
