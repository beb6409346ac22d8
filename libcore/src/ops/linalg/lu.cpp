// Gaussian elimination, and what follows from it.

#include "ops/linalg/lu.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/reductions.hpp"
#include "curium/selection.hpp"
#include "curium/shaping.hpp"
#include "ops/derivatives.hpp"
#include "ops/linalg/careful_lu.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/routines.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

/// A caller's pivots as Int32, once it is sure that LAPACK can follow them without leaving the matrix.
Array checked_pivots(const Task& task, const linalg::LuFactors& factors) {
  const auto& [lu, pivots] = factors;
  const std::int64_t n = rows_of(lu);
  check_same_device(task.operation(), lu, pivots);
  if (pivots.shape() != Dims{n}) {
    task.fail<ShapeError>("factors of shape {} need {} pivots, but their shape is {}", lu.shape(), n, pivots.shape());
  }
  if (n == 0) return zeros({0}, DType::Int32, lu.device());
  if (!is_integer(pivots.dtype())) task.fail<TypeError>("the pivots must be integers, not {}", pivots.dtype());
  if (is_tracing()) {
    task.fail_in_replay((pivots < 1) | (pivots > n), message("a pivot is not a row from 1 to {}", n), ErrorKind::Index);
    return clip(pivots.cast(DType::Int32), 1, n);
  }
  for (const std::int64_t pivot : pivots.to_vector<std::int64_t>()) {
    if (pivot < 1 || pivot > n) task.fail<IndexError>("the pivot {} is not a row from 1 to {}", pivot, n);
  }
  return pivots.cast(DType::Int32);
}

/// Bit, and evaluated: for each matrix, with its axes kept, whether it has NaN or infinity.
Array find_spoiled(const Array& a) {
  if (a.size() == 0) return zeros({}, DType::Bit, a.device());
  return any_of(~is_finite(a), {.axes = {-2, -1}, .keepdims = true}).evaluate();
}

/// The diagonal of `u`, negated where rows were exchanged, so that its product is the determinant.
Array signed_pivots(const Array& factors, const Array& exchanges) {
  const Array values = diagonal(factors);
  const Array unmoved = seq({columns_of(values)}, 1, 1, DType::Int32, values.device());
  return where(exchanges == unmoved, values, -values);
}

/// For each row of a matrix, the row of `l u` that equals it.
Array places_of_rows(const Array& pivots, std::int64_t rows) {
  std::vector<std::int32_t> places(rows);
  std::iota(places.begin(), places.end(), 0);
  const std::vector<std::int32_t> exchanges = pivots.to_vector<std::int32_t>();
  for (std::size_t row = exchanges.size(); row-- > 0;) std::swap(places[row], places[exchanges[row] - 1]);
  return array(places, {rows}, pivots.device());
}

}  // namespace

Elimination::Elimination(const Task& task, const Array& a, DType dtype)
    : Elimination(task, a.cast(dtype), lapack::getrf(a, dtype)) {}

Elimination::Elimination(const Task& task, const Array& a, const lapack::Factored& factored)
    : task_(task), is_spoiled_(find_spoiled(a)), lu_(factored.matrices), pivots_(factored.extra) {
  if (a.size() == 0) return;
  const auto pivots = [&] { return as_row(diagonal(lu_)); };
  if (is_tracing()) {
    refuse_unsafe_pivots(is_unsafe_pivot(pivots()) & ~is_spoiled_);
    may_be_singular_ = true;
    return;
  }
  may_be_singular_ = any_of(is_unsafe_pivot(pivots()) | (pivots() == 0)).item<bool>();
  if (!may_be_singular_) return;
  const Array is_unsafe = any_of(is_unsafe_pivot(pivots()) & ~is_spoiled_, {.axes = {-2, -1}});
  if (any_of(is_unsafe).item<bool>()) eliminate_again(a, nonzero(is_unsafe).to_vector<std::int64_t>());
}

Elimination::Elimination(const Task& task, const linalg::LuFactors& factors, DType dtype)
    : task_(task),
      is_spoiled_(find_spoiled(factors.lu.cast(dtype))),
      lu_(factors.lu.cast(dtype)),
      pivots_(checked_pivots(task, factors)) {
  scale_pivots();
}

void Elimination::eliminate_again(const Array& a, const std::vector<std::int64_t>& matrices) {
  const auto one_of = [](const Array& stack, std::int64_t index, const Dims& shape) {
    return reshape(stack, stacked({-1}, shape))[{index, rest}];
  };
  const Dims shape{rows_of(a), columns_of(a)};
  scaling_ = Scaling::for_elimination(a);
  const Array scaled = scaling_.apply(a).evaluate();
  const Array factors = triangle_of(scaling_.apply(lu_), linalg::Triangle::Upper, lu_).evaluate();
  for (const std::int64_t index : matrices) {
    const auto [lu, pivots] = eliminate_carefully(one_of(scaled, index, shape));
    one_of(factors, index, shape).assign(lu);
    one_of(pivots_, index, {columns_of(pivots_)}).assign(array(pivots, {std::ssize(pivots)}, a.device()));
  }
  lu_ = factors;
  if (rows_of(a) == columns_of(a)) scale_pivots();
}

void Elimination::scale_pivots() {
  const Scaling further = Scaling::for_substitution(lu_);
  if (further.is_none()) return;
  lu_ = triangle_of(further.apply(lu_), linalg::Triangle::Upper, lu_).evaluate();
  scaling_ = scaling_ * further;
}

Array Elimination::factors() const {
  return unless_spoiled(scaling_.is_none() ? lu_ : triangle_of(scaling_.undo(lu_), linalg::Triangle::Upper, lu_));
}

linalg::LogDeterminant Elimination::log_determinant() const {
  const ReduceOptions along{.axes = {-1}};
  const Array values = signed_pivots(unless_spoiled(lu_), pivots_);
  const Array signs = is_complex(values.dtype()) ? values / abs(values) : where(is_nan(values), values, sign(values));
  const Array logarithm = sum(log(abs(values)), along);
  return {where(any_of(values == 0, along), 0, prod(signs, along)),
          scaling_.is_none() ? logarithm : logarithm - scaling_.logarithm()};
}

Array Elimination::unless_spoiled(const Array& result) const {
  return where(is_spoiled_, std::numeric_limits<double>::quiet_NaN(), result);
}

Array Elimination::solve_unchecked(const Array& b, linalg::Transform transform) const {
  const bool is_transposed = transform != linalg::Transform::None;
  Array x = lapack::getrs(lu_, pivots_, is_transposed ? scaling_.apply_to_rows(b) : b, transform);
  if (x.size() == 0) return x;
  return unless_spoiled(is_transposed ? x : scaling_.apply_to_rows(x));
}

Array Elimination::solve(const Array& b, linalg::Transform transform) const {
  Array x = solve_unchecked(b, transform);
  if (may_be_singular_) task_.require_nonsingular(factors());
  return x;
}

Array Elimination::identity() const { return detail::identity(lu_.shape(), lu_.dtype(), lu_.device()); }

}  // namespace curium::detail

namespace curium::linalg {

using namespace detail;

Array solve(const Array& a, const Array& b) {
  if (is_taped(a) || is_taped(b)) return taped_solve(a, b);
  const Task task("solve", a, Form::SquareStack);
  check_same_device("solve", a, b);
  const std::int64_t n = rows_of(a);
  const bool holds_vectors = b.rank() == 1;
  const Array sides = holds_vectors ? as_column(b) : b;
  if (sides.rank() < 2 || rows_of(sides) != n) {
    task.fail<ShapeError>("a matrix of shape {} needs a right side of {} rows, but its shape is {}", a.shape(), n,
                          b.shape());
  }
  check_form("solve", sides, Form::Stack);
  const Dims batch = broadcast_batches("solve", a, sides);
  Task::expect_work(static_cast<double>(product(batch)) * n * n * columns_of(sides));

  const bool is_one_matrix = product(batch_of(a)) == 1;
  const Elimination elimination(task, is_one_matrix ? a : broadcast_to(a, stacked(batch, {n, n})), lapack_type(a, b));
  return solution(elimination.solve(broadcast_to(sides, stacked(batch, {n, columns_of(sides)}))), holds_vectors);
}

Array inv(const Array& a) {
  if (is_taped(a)) return taped_inv(a);
  const Task task("inv", a, Form::SquareStack);
  const Elimination elimination(task, a, lapack_type(a));
  return elimination.solve(elimination.identity()).copy();
}

Array det(const Array& a) {
  if (is_taped(a)) return taped_det(a);
  const Task task("det", a, Form::SquareStack);
  const Elimination elimination(task, a, lapack_type(a));
  if (a.size() == 0) return ones(batch_of(a), lapack_type(a), a.device());
  const Array pivots = signed_pivots(elimination.factors(), elimination.pivots());
  // The plain product is the more accurate, unless on the way it overflows, or loses digits among the subnormals.
  const Array plain = prod(pivots, {.axes = {-1}});
  const auto [signs, log_magnitudes] = elimination.log_determinant();
  const Array from_logs = signs * exp(log_magnitudes);
  const Array log_error = sum(abs(log(abs(pivots))) + 1, {.axes = {-1}}) * (8 * epsilon_of(log_magnitudes.dtype()));
  const Array strays = abs(plain - from_logs) > abs(from_logs) * log_error;
  return where(is_finite(plain) & (plain != 0) & ~strays, plain, from_logs);
}

LogDeterminant slogdet(const Array& a) {
  if (is_taped(a)) return taped_slogdet(a);
  const Task task("slogdet", a, Form::SquareStack);
  const DType dtype = lapack_type(a);
  const Elimination elimination(task, a, dtype);
  if (a.size() == 0) return {ones(batch_of(a), dtype, a.device()), zeros(batch_of(a), real_type(dtype), a.device())};
  return elimination.log_determinant();
}

Lu lu(const Array& a, bool permute_l) {
  const Task task("lu", a, Form::Matrix);
  const Elimination elimination(task, a, lapack_type(a));
  const std::int64_t m = rows_of(a);
  const std::int64_t k = std::min(m, columns_of(a));
  const Array l = unit_lower(take_columns(elimination.factors(), 0, k));
  const Array u = triangle_of(take_rows(elimination.factors(), 0, k), Triangle::Upper);
  const Array places = places_of_rows(elimination.pivots(), m);
  if (permute_l) return {std::nullopt, k == 0 ? l : l[{places, all}].copy(), u};
  return {(as_column(places) == seq({m}, 0, 1, DType::Int32, a.device())).cast(u.dtype()), l, u};
}

LuFactors lu_fact(const Array& a) {
  const Task task("lu_fact", a, Form::Matrix);
  const Elimination elimination(task, a, lapack_type(a));
  return {elimination.factors().copy(), elimination.pivots()};
}

Array lu_solve(const LuFactors& factors, const Array& b, Transform transform) {
  refuse_derivative("lu_solve", b);
  const Task task("lu_solve", factors.lu, Form::Square);
  const Array sides = task.right_side(factors.lu, b);
  return solution(Elimination(task, factors, lapack_type(factors.lu, b)).solve(sides, transform), b.rank() == 1);
}

Array lu_inv(const LuFactors& factors) {
  const Task task("lu_inv", factors.lu, Form::Square);
  const Elimination elimination(task, factors, lapack_type(factors.lu));
  return elimination.solve(elimination.identity()).copy();
}

}  // namespace curium::linalg
