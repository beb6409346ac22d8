#pragma once

#include "ops/linalg/task.hpp"

namespace curium::detail {

/// The `x` of `a' x = b`.
Array substitute_adjoint(const Array& a, linalg::Triangle triangle, const Array& b, DType dtype);

/// The `l` of `a = l l'`, in the lower triangle of a view, from one triangle of `a`. Throws LinalgError, which
/// calls a single matrix `name`, unless it is positive definite.
Array lower_factor(const Task& task, const Array& a, linalg::Triangle triangle, DType dtype,
                   std::string_view name = the_matrix);

}  // namespace curium::detail
