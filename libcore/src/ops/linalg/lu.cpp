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
#include "curium/reductions.hpp"
#include "curium/selection.hpp"
#include "curium/shaping.hpp"
#include "ops/linalg/careful_lu.hpp"
#include "ops/linalg/matrices.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

/// A copy of a caller's pivots that LAPACK can follow without leaving the matrix.
Array checked_pivots(const Task& task, const linalg::LuFactors& factors) {
  const auto& [lu, pivots] = factors;
  const std::int64_t n = rows_of(lu);
  check_same_device(task.operation(), lu, pivots);
  if (pivots.shape() != Dims{n}) {
    task.fail<ShapeError>("factors of shape {} need {} pivots, but their shape is {}", lu.shape(), n, pivots.shape());
  }
  Array copy = task.allocate({n}, DType::Int32);
  if (n == 0) return copy;
  if (!is_integer(pivots.dtype())) task.fail<TypeError>("the pivots must be integers, not {}", pivots.dtype());
  for (const std::int64_t pivot : pivots.to_vector<std::int64_t>()) {
    if (pivot < 1 || pivot > n) task.fail<IndexError>("the pivot {} is not a row from 1 to {}", pivot, n);
  }
  return copy.assign(pivots).evaluate();
}

/// Bit, and evaluated: for each matrix, with its axes kept, whether it has NaN or infinity.
Array find_spoiled(const ColumnMajor& matrices) {
  const Array a = matrices.array();
  if (matrices.empty()) return zeros({}, DType::Bit, a.device());
  return any_of(~is_finite(transposed(a)), {.axes = {-2, -1}, .keepdims = true}).evaluate();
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
    : task_(task),
      lu_(a, dtype),
      is_spoiled_(find_spoiled(lu_)),
      pivots_(task.allocate(stacked(batch_of(a), {std::min(rows_of(a), columns_of(a))}), DType::Int32)) {
  if (lu_.empty()) return;
  task.run("getrf", &Lapack::getrf, lu_.matrices(), address_of<std::int32_t>(pivots_));
  const Array is_unsafe = any_of(is_unsafe_pivot(as_row(diagonal(lu_.array()))) & ~is_spoiled_, {.axes = {-2, -1}});
  if (any_of(is_unsafe).item<bool>()) eliminate_again(a.cast(dtype), nonzero(is_unsafe).to_vector<std::int64_t>());
}

Elimination::Elimination(const Task& task, const linalg::LuFactors& factors, DType dtype)
    : task_(task), lu_(factors.lu, dtype), is_spoiled_(find_spoiled(lu_)), pivots_(checked_pivots(task, factors)) {
  scale_pivots();
}

void Elimination::eliminate_again(const Array& a, const std::vector<std::int64_t>& matrices) {
  const auto one_of = [](const Array& stack, std::int64_t index, const Dims& shape) {
    return reshape(stack, stacked({-1}, shape))[{index, rest}];
  };
  const Dims shape{rows_of(a), columns_of(a)};
  scaling_ = Scaling::for_elimination(a);
  const Array scaled = scaling_.apply(a).evaluate();
  const Array factors = triangle_of(scaling_.apply(lu_.array()), linalg::Triangle::Upper, lu_.array()).evaluate();
  for (const std::int64_t index : matrices) {
    const auto [lu, pivots] = eliminate_carefully(task_, one_of(scaled, index, shape));
    one_of(factors, index, shape).assign(lu);
    one_of(pivots_, index, {columns_of(pivots_)}).assign(array(pivots, {std::ssize(pivots)}, a.device()));
  }
  lu_ = ColumnMajor(factors, a.dtype());
  if (rows_of(a) == columns_of(a)) scale_pivots();
}

void Elimination::scale_pivots() {
  const Array lu = lu_.array();
  const Scaling further = Scaling::for_substitution(lu);
  if (further.is_none()) return;
  lu_ = ColumnMajor(triangle_of(further.apply(lu), linalg::Triangle::Upper, lu), lu.dtype());
  scaling_ = scaling_ * further;
}

Array Elimination::factors() const {
  const Array lu = lu_.array();
  return unless_spoiled(scaling_.is_none() ? lu : triangle_of(scaling_.undo(lu), linalg::Triangle::Upper, lu));
}

linalg::LogDeterminant Elimination::log_determinant() const {
  const ReduceOptions along{.axes = {-1}};
  const Array values = signed_pivots(unless_spoiled(lu_.array()), pivots_);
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
  const ColumnMajor x(is_transposed ? scaling_.apply_to_rows(b) : b, lu_.array().dtype());
  if (x.empty()) return x.array();
  const Matrices lu = lu_.matrices();
  Matrices sides = x.matrices();
  // To one matrix, a stack of right sides is one wide right side.
  if (lu.count == 1 && b.size() <= max_blas_length) sides.columns *= std::exchange(sides.count, 1);
  for (std::int64_t first = 0; first < sides.count; first += lu.count) {
    Matrices part = sides[first];
    part.count = lu.count;
    task_.run("getrs", &Lapack::getrs, transform, lu, address_of<std::int32_t>(pivots_), part);
  }
  return unless_spoiled(is_transposed ? x.array() : scaling_.apply_to_rows(x.array()));
}

Array Elimination::solve(const Array& b, linalg::Transform transform) const {
  Array x = solve_unchecked(b, transform);
  task_.require_nonsingular(factors());
  return x;
}

Array Elimination::identity() const {
  const Array lu = lu_.array();
  return detail::identity(lu.shape(), lu.dtype(), lu.device());
}

}  // namespace curium::detail

namespace curium::linalg {

using namespace detail;

Array solve(const Array& a, const Array& b) {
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
  const Task task("inv", a, Form::SquareStack);
  const Elimination elimination(task, a, lapack_type(a));
  return elimination.solve(elimination.identity()).copy();
}

Array det(const Array& a) {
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
