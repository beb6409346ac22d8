#include "ops/linalg/task.hpp"

#include <algorithm>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "curium/selection.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/reduce/deferred_checks.hpp"

namespace curium::detail {
namespace {

/// Elements times the shorter side: about a millisecond of the slowest routines on a CPU.
constexpr double long_work = 1 << 16;

/// The copies, factors and work arrays of a call seldom come to more than this many of its matrix.
constexpr std::int64_t matrices_per_call = 8;

Engine& checked_engine(std::string_view operation, const Array& a, Form form) {
  check_form(operation, a, form);
  return engine_of(a);
}

/// The row-major position of the first 1, if there is one.
std::optional<std::int64_t> first_in(const Array& mask) {
  if (!any_of(mask).item<bool>()) return std::nullopt;
  return nonzero(mask)[{0}].item<std::int64_t>();
}

}  // namespace

void check_form(std::string_view operation, const Array& a, Form form) {
  const bool is_square = form == Form::Square || form == Form::SquareStack;
  const bool is_stack = form == Form::Stack || form == Form::SquareStack;
  if (a.rank() < 2 || (a.rank() > 2 && !is_stack) || (is_square && rows_of(a) != columns_of(a))) {
    fail<ShapeError>("{}: expected a {}matrix{}, but the shape is {}", operation, is_square ? "square " : "",
                     is_stack ? " or a stack of them" : "", a.shape());
  }
  const auto [shorter, longer] = std::minmax({rows_of(a), columns_of(a)});
  if (longer > max_blas_length || shorter * longer > max_blas_length) {
    fail<RangeError>("{}: a matrix of {} by {} is too large; the limit is {} elements", operation, rows_of(a),
                     columns_of(a), max_blas_length);
  }
}

Task::Task(std::string_view operation, const Array& a, Form form)
    : operation_(operation), engine_(checked_engine(operation, a, form)), guard_(engine_) {
  refuse_derivative(operation, a);
  const double work = static_cast<double>(a.size()) * std::min(rows_of(a), columns_of(a));
  // On a GPU, even a small problem waits for all the work before it.
  if (work > long_work || engine_.capabilities.is_asynchronous) before_blocking();
  if (work <= long_work) return;

  try {
    const double bytes = static_cast<double>(a.size()) * size_of(lapack_type(a)) * matrices_per_call;
    engine_.budget().admit(static_cast<std::int64_t>(std::min(bytes, 0x1p62)));
  } catch (const OutOfMemoryError&) {
    return;  // it was only an estimate; if memory does run out, that allocation will say so
  }
  if (caller().garbage != Cooperation::Garbage::Uncollected) past_retrying_.emplace();
}

void Task::expect_work(double work) {
  if (work > long_work) before_blocking();
}

void Task::expect_square(std::int64_t rows) const {
  if (rows * rows > max_blas_length) {
    fail<RangeError>("the full factor would be {0} by {0}, over the limit of {1} elements", rows, max_blas_length);
  }
  expect_work(static_cast<double>(rows * rows));
}

Array Task::right_side(const Array& a, const Array& b) const {
  check_same_device(operation_, a, b);
  if (b.rank() < 1 || b.rank() > 2 || b.shape()[0] != rows_of(a)) {
    fail<ShapeError>("a matrix of shape {} needs a right side of {} rows, with one or two axes, but its shape is {}",
                     a.shape(), rows_of(a), b.shape());
  }
  expect_work(static_cast<double>(b.size()) * columns_of(a));
  Array columns = b.rank() == 1 ? as_column(b) : b;
  check_form(operation_, columns, Form::Matrix);
  return columns;
}

void Task::fail_in_replay(const Array& mask, std::string_view text, ErrorKind kind) const {
  check_in_replay(mask, {kind, message("{}: {}", operation_, text)});
}

Array Task::require_finite(const Array& a, std::string_view name) const {
  if (is_tracing()) {
    fail_in_replay(~is_finite(a), message("{} contains NaN or infinity", name));
    return where(is_finite(a), a, 0);
  }
  if (const auto position = first_in(~is_finite(a))) {
    fail("{} contains NaN or infinity", matrix_name(a, *position / (rows_of(a) * columns_of(a)), name));
  }
  return a;
}

void Task::require_nonsingular(const Array& triangular) const {
  if (is_tracing()) return fail_in_replay(diagonal(triangular) == 0, "the matrix is singular");
  if (const auto position = first_in(diagonal(triangular) == 0)) {
    const std::int64_t n = rows_of(triangular);
    fail("{} is singular: the pivot in row {} is 0", matrix_name(triangular, *position / n), *position % n);
  }
}

void Task::require_convergence(const Array& info) const {
  if (is_tracing()) return fail_in_replay(info != 0, "the iteration did not converge");
  for (const std::int32_t status : info.to_vector<std::int32_t>()) {
    if (status != 0) fail("the iteration did not converge (LAPACK's info is {})", status);
  }
}

std::string matrix_name(const Array& a, std::int64_t index, std::string_view name) {
  if (a.rank() == 2) return std::string(name);
  Dims place = batch_of(a);
  for (std::size_t axis = place.size(); axis-- > 0;) {
    place[axis] = index % a.shape()[axis];
    index /= a.shape()[axis];
  }
  return message("matrix {} of the stack", place);
}

Array solution(const Array& x, bool as_vectors) { return (as_vectors ? squeeze(x, {-1}) : x).copy(); }

}  // namespace curium::detail
