#pragma once

#include "curium/array.hpp"
#include "curium/dot.hpp"
#include "device/blas.hpp"
#include "graph/node.hpp"

namespace curium::detail {

/// An operand in a layout that BLAS can read: its own if possible, else that of a pending copy. It needs an
/// EngineGuard.
struct BlasOperand {
  BlasOperand(const Array& array, DType dtype, const Dims& batch = {});

  NodeView view;
  BlasMatrices form = {};  ///< with no address
  Dims strides;            ///< for each axis of the batch, and then of a matrix
};

/// They differ only as Gemm::result_type allows.
struct ProductTypes {
  DType factors;
  DType result;
};

/// The products of two stacks of matrices, by the device's BLAS, in a type that it takes. The stacks
/// broadcast to `batch`; no length is 0, or of a matrix, past `max_blas_length`. The result is a new array
/// whose `shape` is `batch` and the matrix axes, give or take axes of length 1. It needs an EngineGuard.
Array matrix_product(const Array& a, const Array& b, ProductTypes types, const Dims& batch, const Dims& shape,
                     Precision precision);

}  // namespace curium::detail
