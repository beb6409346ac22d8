// Views and expressions over the last two axes of an array.
#pragma once

#include <cstdint>
#include <string_view>

#include "curium/array.hpp"
#include "curium/linalg.hpp"

namespace curium::detail {

inline std::int64_t rows_of(const Array& a) { return a.shape()[a.rank() - 2]; }
inline std::int64_t columns_of(const Array& a) { return a.shape().back(); }

/// The axes before the last two.
Dims batch_of(const Array& a);

/// Throws ShapeError if the two batches do not broadcast.
Dims broadcast_batches(std::string_view operation, const Array& a, const Array& b);

/// `batch`, followed by `lengths`.
Dims stacked(Dims batch, const Dims& lengths);

/// The type in which LAPACK takes such elements.
DType lapack_type(DType dtype);
inline DType lapack_type(const Array& a) { return lapack_type(a.dtype()); }
inline DType lapack_type(const Array& a, const Array& b) { return lapack_type(promote(a.dtype(), b.dtype())); }

/// Of SFloat or DFloat.
double epsilon_of(DType precision);

Array transposed(const Array& a);
Array conjugated(const Array& a);
inline Array adjoint(const Array& a) { return conjugated(transposed(a)); }

/// Views from `begin` up to, but without, `end`. Unlike an index, they may be empty anywhere.
Array take_columns(const Array& a, std::int64_t begin, std::int64_t end);
Array take_rows(const Array& a, std::int64_t begin, std::int64_t end);

/// Each vector along the last axis as a matrix of one column, or of one row.
Array as_column(const Array& vectors);
inline Array as_row(const Array& vectors) { return transposed(as_column(vectors)); }

/// For each place in one of the array's matrices, how far it is above the diagonal.
Array heights_in(const Array& a);

Array identity(const Dims& shape, DType dtype, Device device);

inline linalg::Triangle opposite(linalg::Triangle triangle) {
  return triangle == linalg::Triangle::Upper ? linalg::Triangle::Lower : linalg::Triangle::Upper;
}

/// One triangle of `a`, with `other` in the rest.
Array triangle_of(const Array& a, linalg::Triangle triangle, const Operand& other = 0);

/// The lower triangle, with ones on the diagonal.
Array unit_lower(const Array& a);

/// The Hermitian matrices that have that triangle.
Array hermitian_from(const Array& a, linalg::Triangle triangle);

}  // namespace curium::detail
