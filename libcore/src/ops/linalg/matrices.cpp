#include "ops/linalg/matrices.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium::detail {

Dims batch_of(const Array& a) { return Dims(std::span(a.shape().begin(), std::max<std::size_t>(a.rank(), 2) - 2)); }

Dims broadcast_batches(std::string_view operation, const Array& a, const Array& b) {
  try {
    return broadcast_shapes(operation, batch_of(a), batch_of(b));
  } catch (const ShapeError&) {
    fail<ShapeError>("{}: the leading axes of shapes {} and {} do not broadcast", operation, a.shape(), b.shape());
  }
}

Dims stacked(Dims batch, const Dims& lengths) {
  for (const std::int64_t length : lengths) batch.push_back(length);
  return batch;
}

DType lapack_type(DType dtype) { return is_float(dtype) || is_complex(dtype) ? wide_type(dtype) : DType::DFloat; }

double epsilon_of(DType precision) {
  return precision == DType::SFloat ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
}

Array transposed(const Array& a) {
  Layout layout = a.impl().layout;
  std::swap(layout.shape[a.rank() - 2], layout.shape.back());
  std::swap(layout.strides[a.rank() - 2], layout.strides.back());
  return with_layout(a, std::move(layout));
}

Array conjugated(const Array& a) { return is_complex(a.dtype()) ? conj(a) : a; }

Array take_columns(const Array& a, std::int64_t begin, std::int64_t end) {
  Layout layout = a.impl().layout;
  layout.shape.back() = end - begin;
  if (begin < end) layout.offset += begin * layout.strides.back();
  return with_layout(a, std::move(layout));
}

Array take_rows(const Array& a, std::int64_t begin, std::int64_t end) {
  return transposed(take_columns(transposed(a), begin, end));
}

Array as_column(const Array& vectors) {
  Layout layout = vectors.impl().layout;
  layout.add_axis(1, 0);
  return with_layout(vectors, std::move(layout));
}

Array heights_in(const Array& a) {
  return seq({columns_of(a)}, 0, 1, DType::Int32, a.device()) - seq({rows_of(a), 1}, 0, 1, DType::Int32, a.device());
}

Array identity(const Dims& shape, DType dtype, Device device) {
  const Array blank = zeros(shape, dtype, device);
  return where(heights_in(blank) == 0, 1, blank);
}

Array triangle_of(const Array& a, linalg::Triangle triangle, const Operand& other) {
  const Array heights = heights_in(a);
  return where(triangle == linalg::Triangle::Upper ? heights >= 0 : heights <= 0, a, other);
}

Array unit_lower(const Array& a) { return where(heights_in(a) < 0, a, (heights_in(a) == 0).cast(a.dtype())); }

Array hermitian_from(const Array& a, linalg::Triangle triangle) {
  const Array mirrored = triangle_of(a, triangle, adjoint(a));
  return is_complex(a.dtype()) ? where(heights_in(a) == 0, real(a), mirrored) : mirrored;
}

}  // namespace curium::detail
