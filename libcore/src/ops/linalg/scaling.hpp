#pragma once

// Libraries square elements and take the reciprocals of pivots, which overflow and underflow where the results would
// not. Multiplying by a power of two is exact, and moves a matrix away from those ends.

#include <optional>

#include "curium/array.hpp"
#include "ops/linalg/task.hpp"

namespace curium::detail {

/// Powers of two for the matrices of a stack, or for their columns; or none.
class Scaling {
 public:
  Scaling() = default;

  /// Brings the greatest element along the axes to where its square is safe, unless the device's LAPACK does that
  /// itself.
  static Scaling for_squares(const Task& task, const Array& a, const Dims& axes);

  /// Leaves each column room to grow during elimination.
  static Scaling for_elimination(const Array& a);

  /// For each column of a triangular matrix, makes the reciprocal of its diagonal element finite. It waits for the
  /// device.
  static Scaling for_substitution(const Array& a);

  bool is_none() const { return !factors_; }
  Scaling operator*(const Scaling& other) const;

  Array apply(const Array& matrices) const;
  Array undo(const Array& matrices) const;
  /// Multiplies each row by the factor of the column with its number.
  Array apply_to_rows(const Array& matrices) const;
  /// For a vector from each matrix.
  Array undo_for_vectors(const Array& vectors) const;
  /// The logarithm of the product of each matrix's factors. There must be some.
  Array logarithm() const;

 private:
  explicit Scaling(const Array& factors) : factors_(factors.evaluate()) {}

  std::optional<Array> factors_;
};

/// Bit: whether the reciprocal of each element, if it is not 0, overflows or loses digits.
Array is_unsafe_pivot(const Array& pivots);

/// For a trace, which takes the usual way: has each replay fail where the mask has a 1.
void refuse_unsafe_pivots(const Array& is_unsafe);

}  // namespace curium::detail
