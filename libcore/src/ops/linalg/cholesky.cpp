// Triangular systems, and the factorisation that turns a positive definite one into two of them.

#include "ops/linalg/cholesky.hpp"

#include <algorithm>
#include <vector>

#include "curium/elementwise.hpp"
#include "ops/derivatives.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/routines.hpp"
#include "ops/linalg/scaling.hpp"
#include "ops/reduce/deferred_checks.hpp"

namespace curium::detail {

using linalg::Triangle;

/// Conjugating the right side instead of `a` saves a copy of the matrix.
Array substitute_adjoint(const Array& a, Triangle triangle, const Array& b, DType dtype) {
  return conjugated(lapack::trsm(transposed(a), opposite(triangle), conjugated(b), dtype));
}

Array lower_factor(const Task& task, const Array& a, Triangle triangle, DType dtype, std::string_view name) {
  Array whole = hermitian_from(a.cast(dtype), triangle);
  if (a.size() == 0) return whole;
  const auto [factor, info] = lapack::potrf(task.require_finite(whole, name), dtype);
  if (is_tracing()) {
    task.fail_in_replay(info != 0, message("{} is not positive definite", name));
    return factor;
  }
  const std::vector<std::int32_t> orders = info.to_vector<std::int32_t>();
  const auto failed = std::ranges::find_if(orders, [](std::int32_t order) { return order != 0; });
  if (failed != orders.end()) {
    task.fail("{} is not positive definite: its leading minor of order {} is not positive",
              matrix_name(a, failed - orders.begin(), name), *failed);
  }
  return factor;
}

}  // namespace curium::detail

namespace curium::linalg {

using namespace detail;

namespace {

/// The factor in its triangle, and `other` in the rest.
Array factor_beside(std::string_view operation, const Array& a, Triangle triangle, const Operand& other) {
  const Task task(operation, a, Form::SquareStack);
  const Array lower = lower_factor(task, a, triangle, lapack_type(a));
  return triangle_of(triangle == Triangle::Lower ? lower : adjoint(lower), triangle, other);
}

Array solve_with_factor(const Task& task, const Array& factor, Triangle triangle, const Array& b, DType dtype) {
  task.require_nonsingular(factor);
  if (triangle == Triangle::Upper) {
    return lapack::trsm(factor, triangle, substitute_adjoint(factor, triangle, b, dtype), dtype);
  }
  return substitute_adjoint(factor, triangle, lapack::trsm(factor, triangle, b, dtype), dtype);
}

}  // namespace

Array solve_triangular(const Array& a, const Array& b, Triangle triangle) {
  if (is_taped(a) || is_taped(b)) {
    const Array value = untaped([&] { return solve_triangular(a, b, triangle); });
    return record_as(value, solve(triangle_of(a, triangle), b));
  }
  const Task task("solve_triangular", a, Form::Square);
  const Array sides = task.right_side(a, b);
  const DType dtype = lapack_type(a, b);
  const Scaling scaling = Scaling::for_substitution(a.cast(dtype));
  const Array x = scaling.apply_to_rows(lapack::trsm(scaling.apply(a), triangle, sides, dtype));
  task.require_nonsingular(a);
  return solution(x, b.rank() == 1);
}

Array cholesky(const Array& a, Triangle triangle) {
  return is_taped(a) ? taped_cholesky(a, triangle) : factor_beside("cholesky", a, triangle, 0);
}

Array cho_fact(const Array& a, Triangle triangle) { return factor_beside("cho_fact", a, triangle, a); }

Array cho_solve(const Array& factor, const Array& b, Triangle triangle) {
  refuse_derivative("cho_solve", b);
  const Task task("cho_solve", factor, Form::Square);
  const Array sides = task.right_side(factor, b);
  return solution(solve_with_factor(task, factor, triangle, sides, lapack_type(factor, b)), b.rank() == 1);
}

Array cho_inv(const Array& factor, Triangle triangle) {
  const Task task("cho_inv", factor, Form::Square);
  const DType dtype = lapack_type(factor);
  const Array sides = identity(factor.shape(), dtype, factor.device());
  return hermitian_from(solve_with_factor(task, factor, triangle, sides, dtype), triangle);
}

}  // namespace curium::linalg
