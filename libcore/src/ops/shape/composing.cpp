#include "ops/shape/composing.hpp"

#include <algorithm>
#include <utility>

#include "array/call.hpp"
#include "array/tape.hpp"
#include "graph/engine_guard.hpp"

namespace curium::detail {

Dims with_leading_ones(const Dims& lengths, std::size_t rank) {
  Dims result = Dims::filled(rank, 1);
  std::ranges::copy_backward(lengths, result.end());
  return result;
}

Array with_axis(const Array& array, std::size_t trailing) {
  Layout layout = array.impl().layout;
  layout.add_axis(1, 0);
  for (Dims* dims : {&layout.shape, &layout.strides})
    std::rotate(dims->end() - 1 - trailing, dims->end() - 1, dims->end());
  return with_layout(array, std::move(layout));
}

std::vector<Index> along_axis(std::size_t axis, Index index) {
  std::vector<Index> indices(axis, all);
  indices.push_back(std::move(index));
  indices.emplace_back(rest);
  return indices;
}

Array reshaped_copy(const Array& array, const Dims& shape) {
  if (is_taped(array)) {
    return record(untaped([&] { return reshaped_copy(array, shape); }), array,
                  [own = array.shape()](const Array& cotangent) { return in_shape(cotangent, own); });
  }
  const EngineGuard guard(engine_of(array));
  return Array(make_recycled<View>(View{Storage::holding(copy_of(node_view(array)).node), Layout::contiguous(shape)}));
}

Array in_shape(const Array& array, const Dims& shape) {
  if (array.shape() == shape) return array;
  std::optional<Layout> layout = compose(Layout::contiguous(shape), array.impl().layout);
  return layout ? with_layout(array, std::move(*layout)) : reshaped_copy(array, shape);
}

}  // namespace curium::detail
