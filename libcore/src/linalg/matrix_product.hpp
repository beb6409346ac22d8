#pragma once

#include "curium/array.hpp"

namespace curium::detail {

/// The products of two stacks of matrices, by the device's BLAS, in a float or complex type. The stacks
/// broadcast to `batch`; no length is 0, or of a matrix, past `max_blas_length`. The result is a new array
/// whose `shape` is `batch` and the matrix axes, give or take axes of length 1. It needs an Entry.
Array matrix_product(const Array& a, const Array& b, DType dtype, const Dims& batch, const Dims& shape);

}  // namespace curium::detail
