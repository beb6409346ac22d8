#include "ops/derivatives.hpp"

#include <array>

#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/svd.hpp"
#include "ops/shape/composing.hpp"

namespace curium::detail {
namespace {

using linalg::matmul;

Array checked_real(const Array& value) {
  if (is_complex(value.dtype())) fail_derivative("an operation on complex numbers");
  return value;
}

/// For a pullback of one input, which needs the result.
Array record_with_result(const Array& value, const Array& input,
                         const std::function<Array(const Array& cotangent, const Array& result)>& pullback) {
  const Operand operand = input;
  return record_result(value, {&operand, 1}, [&](const Array& result) -> Pullback {
    return [pullback, saved = Saved(result)](const Array& cotangent, const auto& /*wanted*/) {
      return Cotangents{pullback(cotangent, *saved)};
    };
  });
}

Array as_one_matrix(const Array& stack) {
  return in_shape(stack, {stack.size() / columns_of(stack), columns_of(stack)});
}

Array per_matrix(const Array& numbers) { return as_column(as_column(numbers)); }

/// A singular matrix has no inverse to take them from, but has its singular values.
Array cofactors(const Array& matrices, const Array& determinant) {
  try {
    const Array inverse = transposed(linalg::inv(matrices));
    // A determinant may leave the range of its type where the cofactors do not. Its root stays inside.
    const auto [signs, logarithms] = linalg::slogdet(matrices);
    const Array root = exp(logarithms * 0.5);
    const Array is_lost = is_inf(determinant) | is_inf(reciprocal(determinant));
    return inverse * per_matrix(where(is_lost, root * signs, determinant)) * per_matrix(where(is_lost, root, 1));
  } catch (const LinalgError&) {
    const linalg::Svd parts = linalg::svd(matrices);
    const Array& u = *parts.u;    // NOLINT(bugprone-unchecked-optional-access)
    const Array& vt = *parts.vt;  // NOLINT(bugprone-unchecked-optional-access)
    const Array signs = per_matrix(sign(linalg::det(u) * linalg::det(vt)));
    return signs * matmul(u * as_row(products_of_others(parts.s, {-1})), vt);
  }
}

/// With half of the diagonal.
Array lower_half(const Array& matrices) { return (tril(matrices) + tril(matrices, -1)) * 0.5; }

}  // namespace

Array record_product(const Array& value, const Array& left, const Array& right, const Dims& batch,
                     Precision precision) {
  const Dims shape = stacked(batch, {rows_of(left), columns_of(right)});
  Pullback pullback = [shape, precision, a = Saved(left), b = Saved(right)](const Array& cotangent,
                                                                            const std::vector<bool>& wanted) {
    const Array g = in_shape(cotangent, shape);
    Cotangents cotangents(2);
    if (wanted[0]) cotangents[0] = matmul(g, transposed(*b), precision);
    // One matrix for a whole stack takes one product, and no sum of many.
    if (wanted[1] && (*b).rank() == 2)
      cotangents[1] = matmul(transposed(as_one_matrix(*a)), as_one_matrix(g), precision);
    if (wanted[1] && (*b).rank() > 2) cotangents[1] = matmul(transposed(*a), g, precision);
    return cotangents;
  };
  return record_result(checked_real(value), std::array<Operand, 2>{left, right},
                       [&](const Array& /*result*/) { return pullback; });
}

Array taped_solve(const Array& a, const Array& b) {
  const Array value = checked_real(untaped([&] { return linalg::solve(a, b); }));
  const bool holds_vectors = b.rank() == 1;
  return record_result(value, std::array<Operand, 2>{a, b}, [&](const Array& result) -> Pullback {
    return
        [holds_vectors, matrix = Saved(a), x = Saved(result)](const Array& cotangent, const std::vector<bool>& wanted) {
          const auto columns = [&](const Array& sides) { return holds_vectors ? as_column(sides) : sides; };
          const Array of_b = linalg::solve(transposed(*matrix), columns(cotangent));
          Cotangents cotangents{std::nullopt, holds_vectors ? squeeze(of_b, {-1}) : of_b};
          if (wanted[0]) cotangents[0] = -matmul(of_b, transposed(columns(*x)));
          return cotangents;
        };
  });
}

Array taped_inv(const Array& a) {
  return record_with_result(untaped([&] { return linalg::inv(a); }), a,
                            [](const Array& cotangent, const Array& inverse) {
                              return -matmul(matmul(transposed(inverse), cotangent), transposed(inverse));
                            });
}

Array taped_det(const Array& a) {
  return record_with_result(untaped([&] { return linalg::det(a); }), a,
                            [matrix = Saved(a)](const Array& cotangent, const Array& determinant) {
                              return times_partial(per_matrix(cotangent), cofactors(*matrix, determinant));
                            });
}

linalg::LogDeterminant taped_slogdet(const Array& a) {
  const auto [sign, log_magnitude] = untaped([&] { return linalg::slogdet(a); });
  return {sign, record(log_magnitude, a, [matrix = Saved(a)](const Array& cotangent) {
            return times_partial(per_matrix(cotangent), transposed(linalg::inv(*matrix)));
          })};
}

/// Only one triangle is read, so that gets the cotangents of both.
Array taped_cholesky(const Array& a, linalg::Triangle triangle) {
  const auto pullback = [triangle](const Array& cotangent, const Array& factor) {
    const auto lower = [&](const Array& m) { return triangle == linalg::Triangle::Lower ? m : transposed(m); };
    const Array upper = transposed(lower(factor));
    const Array once = linalg::solve(upper, lower_half(matmul(upper, lower(cotangent))));
    const Array twice = linalg::solve(upper, transposed(once));
    return lower(lower_half(twice + transposed(twice)));
  };
  return record_with_result(untaped([&] { return linalg::cholesky(a, triangle); }), a, pullback);
}

Array taped_singular_values(std::string_view operation, const Array& a, linalg::SvdDriver driver) {
  const Array value = untaped([&] { return singular_values(operation, a, driver); });
  return record(value, a, [driver, matrix = Saved(a)](const Array& cotangent) {
    const linalg::Svd parts = linalg::svd(*matrix, linalg::SvdJob::Economic, driver);
    return matmul(*parts.u * as_row(cotangent), *parts.vt);  // NOLINT(bugprone-unchecked-optional-access)
  });
}

}  // namespace curium::detail
