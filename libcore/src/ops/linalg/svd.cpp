// The singular value decomposition, and what follows from it.

#include "ops/linalg/svd.hpp"

#include <algorithm>

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "ops/derivatives.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/routines.hpp"
#include "ops/linalg/scaling.hpp"
#include "ops/linalg/task.hpp"
#include "types/promotion.hpp"

namespace curium::linalg {

using namespace detail;

namespace {

/// `a = u diag(s) vt`. Vectors that were not asked for are matrices with no elements.
struct Factors {
  Array s;
  Array u;
  Array vt;
};

Factors decompose(const Task& task, const Array& a, DType dtype, SvdJob job,
                  SvdDriver driver = SvdDriver::DivideAndConquer) {
  const std::int64_t m = rows_of(a);
  const std::int64_t n = columns_of(a);
  if (m < n) {
    const auto [s, u, vt] = decompose(task, transposed(a), dtype, job, driver);
    return {s, transposed(vt), transposed(u)};
  }
  if (job == SvdJob::Full) task.expect_square(m);

  const Dims batch = batch_of(a);
  const std::int64_t right_count = job == SvdJob::OnlyValues ? 0 : n;
  const std::int64_t left_count = job == SvdJob::Full ? m : right_count;
  if (a.size() == 0) {
    return {zeros(stacked(batch, {n}), real_type(dtype), a.device()),
            identity(stacked(batch, {m, left_count}), dtype, a.device()),
            identity(stacked(batch, {right_count, n}), dtype, a.device())};
  }
  const Scaling scaling = Scaling::for_squares(task, a.cast(dtype), {-2, -1});
  const auto [s, u, vt, info] =
      lapack::gesvd(task.require_finite(scaling.apply(a.cast(dtype))), dtype, left_count, right_count, driver);
  task.require_convergence(info);
  return {scaling.undo_for_vectors(s), u, vt};
}

void check_threshold(const Task& task, std::optional<double> threshold) {
  if (threshold && !(*threshold >= 0)) {
    task.fail<ArgumentError>("the threshold for singular values must be 0 or more, not {}", *threshold);
  }
}

/// In single precision the usual rule would drop true values of a tall matrix, and past 2^23 rows all of them.
double default_cutoff(const Array& a, DType precision) {
  constexpr std::int64_t long_side = 100;
  const std::int64_t shorter = std::min(rows_of(a), columns_of(a));
  const std::int64_t longer = std::max(rows_of(a), columns_of(a));
  return epsilon_of(precision) * (precision == DType::DFloat ? longer : std::clamp(long_side, shorter, longer));
}

/// Bit: which of the singular values of `a` do not count as 0.
Array significant(const Array& a, const Array& s, Cutoff cutoff) {
  const Array greatest = take_columns(s, 0, std::min<std::int64_t>(columns_of(s), 1));
  return s > greatest * cutoff.value_or(default_cutoff(a, s.dtype()));
}

/// Int64: the ones along the last axis.
Array count_ones(const Array& mask) {
  if (mask.size() == 0) return zeros(batch_of(as_column(mask)), DType::Int64, mask.device());
  return sum(mask.cast(DType::Int64), {.axes = {-1}});
}

/// The rows of `projections`, each divided by its singular value or, if that is not kept, made 0.
Array divide_rows(const Array& projections, const Array& s, const Array& kept) {
  return where(as_column(kept), projections / as_column(s), 0);
}

}  // namespace

Svd svd(const Array& a, SvdJob job, SvdDriver driver) {
  if (job == SvdJob::OnlyValues && is_taped(a)) return {taped_singular_values("svd", a, driver)};
  const Task task("svd", a, Form::Stack);
  const auto [s, u, vt] = decompose(task, a, lapack_type(a), job, driver);
  return job == SvdJob::OnlyValues ? Svd{s} : Svd{s, u.copy(), vt.copy()};
}

Array svdvals(const Array& a, SvdDriver driver) { return singular_values("svdvals", a, driver); }

Array pinv(const Array& a, Cutoff cutoff, SvdDriver driver) {
  const Task task("pinv", a, Form::Stack);
  check_threshold(task, cutoff);
  const auto [s, u, vt] = decompose(task, a, lapack_type(a), SvdJob::Economic, driver);
  return dot(adjoint(vt), divide_rows(adjoint(u), s, significant(a, s, cutoff)));
}

Array orth(const Array& a, Cutoff cutoff) {
  const Task task("orth", a, Form::Matrix);
  check_threshold(task, cutoff);
  const auto [s, u, vt] = decompose(task, a, lapack_type(a), SvdJob::Economic);
  return take_columns(u, 0, count_ones(significant(a, s, cutoff)).item<std::int64_t>()).copy();
}

Array null_space(const Array& a, Cutoff cutoff) {
  const Task task("null_space", a, Form::Matrix);
  check_threshold(task, cutoff);
  const SvdJob job = rows_of(a) < columns_of(a) ? SvdJob::Full : SvdJob::Economic;  // either way, all of `vt`
  const auto [s, u, vt] = decompose(task, a, lapack_type(a), job);
  return adjoint(take_rows(vt, count_ones(significant(a, s, cutoff)).item<std::int64_t>(), columns_of(a))).copy();
}

Array matrix_rank(const Array& a, std::optional<double> tolerance, SvdDriver driver) {
  const Array matrices = a.rank() < 2 ? as_row(flatten(a)) : a;
  const Task task("matrix_rank", matrices, Form::Stack);
  check_threshold(task, tolerance);
  const Array s = decompose(task, matrices, lapack_type(a), SvdJob::OnlyValues, driver).s;
  if (tolerance) return count_ones(s > *tolerance);
  return count_ones(a.rank() < 2 ? s > 0 : significant(a, s, {}));
}

LeastSquares lstsq(const Array& a, const Array& b, Cutoff cutoff) {
  const Task task("lstsq", a, Form::Matrix);
  const Array sides = task.right_side(a, b);
  check_threshold(task, cutoff);
  const DType dtype = lapack_type(a, b);
  const auto [s, u, vt] = decompose(task, a, dtype, SvdJob::Economic);
  const Array kept = significant(a, s, cutoff);
  const Array projections = dot(adjoint(u), sides.cast(dtype)).evaluate();
  const Array x = dot(adjoint(vt), divide_rows(projections, s, kept));
  const Array rank = count_ones(kept);

  Array residuals = zeros({0}, s.dtype(), a.device());
  if (rows_of(a) > columns_of(a) && sides.size() > 0 && rank.item<std::int64_t>() == columns_of(a)) {
    const Array squares = square(abs(sides - dot(u, projections)));
    residuals = b.rank() == 1 ? sum(squares) : sum(squares, {.axes = {0}});
  }
  return {solution(x, b.rank() == 1), residuals, rank, s};
}

}  // namespace curium::linalg

namespace curium::detail {

Array singular_values(std::string_view operation, const Array& a, linalg::SvdDriver driver) {
  if (is_taped(a)) return taped_singular_values(operation, a, driver);
  const Task task(operation, a, Form::Stack);
  return linalg::decompose(task, a, lapack_type(a), linalg::SvdJob::OnlyValues, driver).s;
}

}  // namespace curium::detail
