// A batch of integer matrix products, for the host that starts it and for the kernel.
#pragma once

#include "scalar/elements.hpp"

namespace curium::device {

/// A block computes a square of the result with this many elements on a side.
inline constexpr int product_tile = 64;

/// The rows of a left factor or the columns of a right one. Distances are in elements.
struct ProductLines {
  const void* data;
  scalar::i64 count;
  scalar::i64 line_stride;
  scalar::i64 term_stride;
  scalar::i64 matrix_stride;

  constexpr scalar::i64 tiles() const { return (count + product_tile - 1) / product_tile; }
};

struct ProductPass {
  ProductLines rows;
  ProductLines columns;
  scalar::i64 terms;
  void* result;
  scalar::i64 result_row_stride;
  scalar::i64 result_matrix_stride;
};

}  // namespace curium::device
