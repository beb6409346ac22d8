#pragma once

#include <vector>

#include "curium/linalg.hpp"
#include "ops/linalg/routines.hpp"
#include "ops/linalg/scaling.hpp"
#include "ops/linalg/task.hpp"

namespace curium::detail {

/// The LU factors of a stack, with partial pivoting. They must not outlive the Task. Making them waits for the device.
/// A matrix with NaN or infinity has factors and solutions that are all NaN.
class Elimination {
 public:
  Elimination(const Task& task, const Array& a, DType dtype);
  /// From factors that the caller has kept.
  Elimination(const Task& task, const linalg::LuFactors& factors, DType dtype);

  Array factors() const;
  const Array& pivots() const { return pivots_; }
  /// Of square matrices that are not empty.
  linalg::LogDeterminant log_determinant() const;

  /// `b` has the factors' batch, unless they are of one matrix. A singular one gives infinities and NaN.
  Array solve_unchecked(const Array& b, linalg::Transform transform = linalg::Transform::None) const;
  Array solve(const Array& b, linalg::Transform transform = linalg::Transform::None) const;

  /// The right side whose solution is the inverse.
  Array identity() const;

 private:
  Elimination(const Task& task, const Array& a, const lapack::Factored& factored);

  /// cuSOLVER's getrf takes NaN for 0, and would give an answer that looks sound.
  Array unless_spoiled(const Array& result) const;

  /// For the matrices, by their row-major places, in which getrf met a pivot that it cannot take.
  void eliminate_again(const Array& a, const std::vector<std::int64_t>& matrices);
  void scale_pivots();

  const Task& task_;
  Scaling scaling_;
  Array is_spoiled_;
  Array lu_;  ///< of the matrices with their columns scaled
  Array pivots_;
  bool may_be_singular_ = true;
};

}  // namespace curium::detail
