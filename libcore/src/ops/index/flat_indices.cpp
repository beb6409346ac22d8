// Indices that count through a whole array, from operations that count along axes.
#include <utility>
#include <vector>

#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/sorting.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/shape/axis_group.hpp"
#include "ops/shape/composing.hpp"
#include "types/promotion.hpp"

namespace curium {

using namespace detail;

namespace {

/// Turns indices that count through a group of axes into ones that count through all of `shape`. They have that shape,
/// or else length 1 along the group.
Array flat_indices(const Array& indices, const Dims& shape, const AxisGroup& group) {
  const EngineGuard guard(engine_of(indices));
  const DType dtype = index_type(product(shape));
  Layout starts{indices.shape(), Layout::contiguous(shape).strides};
  std::vector<std::pair<std::int64_t, std::int64_t>> digits;  // lengths and strides, from the last axis
  for (auto axis = std::ssize(shape); axis-- > 0;) {
    if (group.contains(axis)) digits.emplace_back(shape[axis], std::exchange(starts.strides[axis], 0));
  }
  Array flat = array_of(cast_node(positions(engine_of(indices), starts), dtype));
  Array rest = indices.cast(dtype);
  for (const auto& [length, stride] : std::span(digits).first(digits.size() - 1)) {
    flat = flat + rest % length * stride;
    rest = rest / length;
  }
  return flat + rest * digits.back().second;
}

Array flat_extreme(Reduction reduction, const Array& array, const ReduceOptions& options) {
  if (options.axes.empty()) return reduce(reduction, array, options);
  const Array found = reduce(reduction, array, {.axes = options.axes, .keepdims = true, .nan = options.nan});
  const AxisGroup group(to_string(reduction), array.shape(), options.axes);
  return reshaped_copy(flat_indices(found, array.shape(), group), group.reduced_shape(options.keepdims));
}

}  // namespace

Array min_index(const Array& array, const ReduceOptions& options) {
  return flat_extreme(Reduction::ArgMin, array, options);
}
Array max_index(const Array& array, const ReduceOptions& options) {
  return flat_extreme(Reduction::ArgMax, array, options);
}

Array sort_index(const Array& array, const Dims& axes) {
  const AxisGroup group("sort_index", array.shape(), axes);
  const Array order = argsort(array, axes);
  return axes.empty() || array.size() == 0 ? order : flat_indices(order, array.shape(), group);
}

}  // namespace curium
