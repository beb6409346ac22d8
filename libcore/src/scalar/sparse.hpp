// A sparse matrix in compressed rows, times a dense one.
#pragma once

#include "scalar/elements.hpp"

namespace curium::scalar {

/// The factor and the result are row-major, with `width` columns. No length is 0.
struct SparsePass {
  /// A GPU sums each aligned run of so many entries by itself, if one row has them all.
  static constexpr i64 segment = 256;

  const void* values;
  const void* indices;
  const void* offsets;  ///< where each row starts, and where the last ends
  const void* factor;
  void* result;
  void* scratch;
  i64 rows;
  i64 columns;
  i64 entries;
  i64 width;
  i64 longest_row;
};

template <Float Sum, Float T>
void add_product(Sum& sum, T a, T b) {
  sum += static_cast<Sum>(a) * b;
}

template <Float Sum, Float T>
void add_product(Complex<Sum>& sum, Complex<T> a, Complex<T> b) {
  sum.re += (static_cast<Sum>(a.re) * b.re) - (static_cast<Sum>(a.im) * b.im);
  sum.im += (static_cast<Sum>(a.re) * b.im) + (static_cast<Sum>(a.im) * b.re);
}

}  // namespace curium::scalar
