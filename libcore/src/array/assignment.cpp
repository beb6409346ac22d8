#include "array/shape.hpp"
#include "array/view.hpp"
#include "curium/error.hpp"
#include "graph/barrier.hpp"
#include "graph/build.hpp"
#include "graph/entry.hpp"
#include "graph/evaluate.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

bool has_memory(const Storage& storage) { return storage.is_allocated() && storage.node()->is_stored(); }

/// The stored node that a write goes to. Where a new array has not been written, it reads as zeros.
NodePtr node_to_write(const Storage& storage, bool replaces_all) {
  if (replaces_all && !has_memory(storage)) {
    return allocate_node(storage.engine(), storage.dtype(), {storage.size()});
  }
  NodePtr node = storage.is_allocated() || storage.was_freed()
                     ? storage.node()
                     : constant_node(storage.engine(), {}, storage.dtype(), {storage.size()});
  evaluate(*node);
  return node;
}

}  // namespace

void detail::write(const Array& target, const NodePtr& source) {
  const View& view = target.view();
  if (view.is_read_only) throw ArgumentError("cannot write through a broadcast view; copy it first");
  if (target.size() == 0) return;
  Storage& storage = *view.storage;
  const bool replaces_all = !view.offsets && target.size() == storage.size();

  // With no memory to write to, the expression itself becomes the array, and fuses with what follows.
  if (replaces_all && !has_memory(storage) && target.is_contiguous()) {
    storage.bind(source);
    return;
  }

  Destination destination{node_to_write(storage, replaces_all), view.layout, std::nullopt};
  if (view.offsets) destination.offsets = Window{view.offsets->node(), view.layout};
  storage.bind(write_through_barrier(destination, source));
}

const Array& Array::assign(const Operand& source) const {
  if (const Array* array = source.array()) {
    check_same_device("store", *this, *array);
    if (!fills(array->shape(), shape())) {
      fail<ShapeError>("store: shape {} does not broadcast to {}", array->shape(), shape());
    }
  }
  const Entry entry(engine_of(*this));
  write(*this, cast_node(window_as(source, dtype(), shape(), engine_of(*this)), dtype()));
  return *this;
}

}  // namespace curium
