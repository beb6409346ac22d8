// Arrangements that add axes.
#include <utility>

#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/arranging.hpp"
#include "curium/functions.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/composing.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// Fused, an element would be computed again for each window that has it.
void store_if_costly(const Array& array) {
  const Untaped only_stores;
  const EngineGuard guard(engine_of(array));
  if (!array.is_allocated()) return;
  const Node& node = *array.impl().storage->node();
  if (node.is_expression() && node.cost.costly) array.evaluate();
}

}  // namespace

Array stack(const std::vector<Array>& arrays, std::int64_t axis) {
  if (arrays.empty()) throw ArgumentError("stack needs at least one array");
  const Dims& shape = arrays.front().shape();
  checked_size(with_leading_ones(shape, shape.size() + 1));
  const std::size_t added = checked_axis("stack", axis, shape.size() + 1);
  std::vector<Array> layers;
  layers.reserve(arrays.size());
  for (const Array& array : arrays) {
    if (array.shape() != shape) fail<ShapeError>("stack: shapes {} and {} differ", shape, array.shape());
    check_same_device("stack", arrays.front(), array);
    layers.push_back(with_axis(array, shape.size() - added));
  }
  return concatenate(layers, static_cast<std::int64_t>(added));
}

Array meshgrid(const std::vector<Array>& vectors, std::int64_t which, bool is_cartesian) {
  Dims shape;
  for (const Array& vector : vectors) {
    check_same_device("meshgrid", vectors.front(), vector);
    shape.push_back(vector.size());
  }
  checked_size(shape);
  const std::size_t own = checked_axis("meshgrid", which, shape.size());
  Dims lengths = Dims::filled(shape.size(), 1);
  lengths[own] = shape[own];
  if (is_cartesian && shape.size() > 1) {
    std::swap(shape[0], shape[1]);
    std::swap(lengths[0], lengths[1]);
  }
  return broadcast_to(in_shape(vectors[own], lengths), shape).copy();
}

Array sliding_window(const Array& array, std::int64_t length, std::int64_t axis, std::int64_t step) {
  const std::size_t along = checked_axis("sliding_window", axis, array.rank());
  if (step < 1) fail<ArgumentError>("sliding_window: the step must be 1 or more, not {}", step);
  if (length < 0 || length > array.shape()[along])
    fail<ArgumentError>("sliding_window: a length of {} does not fit axis {} of shape {}", length, along,
                        array.shape());
  Layout windows = array.impl().layout;
  windows.add_axis(length, windows.strides[along]);
  windows.shape[along] = (windows.shape[along] - length) / step + 1;
  windows.strides[along] *= windows.shape[along] > 1 ? step : 1;
  checked_size(windows.shape);

  const bool overlaps = length > step && windows.shape[along] > 1;
  if (overlaps) store_if_costly(array);
  View view = read_only(with_layout(array, std::move(windows))).impl();
  view.offsets_may_repeat |= overlaps;
  return Array(std::make_shared<View>(std::move(view)));
}

}  // namespace curium
