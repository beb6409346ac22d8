#pragma once

#include "linalg/task.hpp"

namespace curium::detail {

/// The LU factors of a stack, with partial pivoting. They must not outlive the Task.
/// A matrix with NaN or infinity has factors and solutions that are all NaN.
class Elimination {
 public:
  Elimination(const Task& task, const Array& a, DType dtype);
  /// From factors that the caller has kept.
  Elimination(const Task& task, const linalg::LuFactors& factors, DType dtype);

  Array factors() const { return unless_spoiled(lu_.array()); }
  const Array& pivots() const { return pivots_; }

  /// `b` has the factors' batch, unless they are of one matrix. A singular one gives infinities and NaN.
  Array solve_unchecked(const Array& b, linalg::Transform transform = linalg::Transform::None) const;
  Array solve(const Array& b, linalg::Transform transform = linalg::Transform::None) const;

  /// The right side whose solution is the inverse.
  Array identity() const;

 private:
  /// cuSOLVER's getrf takes NaN for 0, and would give an answer that looks sound.
  Array unless_spoiled(const Array& result) const;

  const Task& task_;
  ColumnMajor lu_;
  Array is_spoiled_;
  Array pivots_;
};

}  // namespace curium::detail
