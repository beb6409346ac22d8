#include "curium/shaping.hpp"

#include <algorithm>
#include <numeric>

#include "array/view.hpp"
#include "curium/error.hpp"
#include "ops/shape/composing.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

Dims fitted_shape(const Array& array, const Dims& shape) {
  if (std::ranges::count(shape, -1) > 1)
    fail<ArgumentError>("reshape: shape {} leaves more than one length open", shape);
  Dims lengths = shape;
  if (auto* const wildcard = std::ranges::find(lengths, -1); wildcard != lengths.end()) {
    *wildcard = 1;
    *wildcard = array.size() / std::max<std::int64_t>(checked_size(lengths), 1);
  }
  if (checked_size(lengths) != array.size()) {
    fail<ArgumentError>("reshape: the {} elements of shape {} do not fit shape {}", array.size(), array.shape(), shape);
  }
  return lengths;
}

}  // namespace

Array transpose(const Array& array, const Dims& axes) {
  Dims in_order = array.shape();
  std::iota(in_order.begin(), in_order.end(), 0);
  Dims order;
  for (const std::int64_t axis : axes) {
    order.push_back(static_cast<std::int64_t>(checked_axis("transpose", axis, array.rank())));
  }
  if (axes.empty()) std::ranges::reverse(order = in_order);
  if (!std::ranges::is_permutation(order, in_order)) {
    fail<ArgumentError>("transpose: axes {} do not name each axis of shape {} once", axes, array.shape());
  }
  return with_layout(array, array.impl().layout.permuted(order));
}

Array reshape(const Array& array, const Dims& shape) {
  return pick(array, Layout::contiguous(fitted_shape(array, shape)));
}

Array reshape_copy(const Array& array, const Dims& shape) { return reshaped_copy(array, fitted_shape(array, shape)); }

}  // namespace curium
