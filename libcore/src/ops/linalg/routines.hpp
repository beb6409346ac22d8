// LAPACK's routines as primitives: see device/lapack.hpp. Each works on a copy, so no operand changes, and runs at its
// call, since the library may fail. The matrices that they give are views of column-major memory. They need a Task.
#pragma once

#include <cstdint>

#include "curium/array.hpp"
#include "curium/linalg_options.hpp"

namespace curium::detail::lapack {

struct Factored {
  Array matrices;
  /// Int32 pivots from getrf and sytrf, an Int32 `info` for each matrix from potrf, or the scales from geqrf.
  Array extra;
};

Factored getrf(const Array& a, DType dtype);
Factored potrf(const Array& a, DType dtype);
Factored sytrf(const Array& a, bool hermitian);
Factored geqrf(const Array& a, DType dtype);

/// `b` has the batch of `lu`, unless that is one matrix.
Array getrs(const Array& lu, const Array& pivots, const Array& b, linalg::Transform transform);
/// For one matrix of each. It reads `a` where it lies, if BLAS can.
Array trsm(const Array& a, linalg::Triangle triangle, const Array& b, DType dtype);
Array orgqr(const Array& reflectors, const Array& scales);

/// Vectors that were not asked for are matrices with no elements.
struct Decomposed {
  Array values;
  Array left;
  Array right;
  Array info;  ///< Int32, for each matrix
};

/// `a` is not wide. It gives that many left and right vectors, the second as rows.
Decomposed gesvd(const Array& a, DType dtype, std::int64_t left_count, std::int64_t right_count,
                 linalg::SvdDriver driver);
/// The vectors are both `left` and `right`, and mean nothing unless they are wanted.
Decomposed syevd(const Array& a, bool wants_vectors);
Decomposed geev(const Array& a, DType dtype, bool wants_left, bool wants_right);

}  // namespace curium::detail::lapack
