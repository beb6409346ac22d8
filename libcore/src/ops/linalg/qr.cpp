#include <algorithm>

#include "curium/arranging.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/scaling.hpp"
#include "ops/linalg/task.hpp"

namespace curium::linalg {

using namespace detail;

namespace {

/// The first `width` columns of the product of the reflectors.
Array orthogonal_factor(const Task& task, const Array& packed, const Array& scales, std::int64_t width) {
  const std::int64_t reflectors = scales.size();
  if (reflectors == 0) return identity({rows_of(packed), width}, packed.dtype(), packed.device());
  const Array columns = take_columns(packed, 0, reflectors);
  const ColumnMajor q(width == reflectors ? columns : pad(columns, {0, 0}, {0, width - reflectors}), packed.dtype());
  task.run("orgqr", &Lapack::orgqr, q.matrices(), static_cast<int>(reflectors), address_of(scales));
  return q.array().copy();
}

}  // namespace

Qr qr(const Array& a, QrMode mode) {
  const Task task("qr", a, Form::Matrix);
  const std::int64_t m = rows_of(a);
  const std::int64_t k = std::min(m, columns_of(a));
  if (mode == QrMode::Full) task.expect_square(m);

  const Scaling scaling = Scaling::for_squares(task, a.cast(lapack_type(a)), {-2});
  const ColumnMajor packed(scaling.apply(a), lapack_type(a));
  const Array scales = task.allocate({k}, lapack_type(a));
  if (k > 0) task.run("geqrf", &Lapack::geqrf, packed.matrices(), address_of(scales));
  if (mode == QrMode::Raw) return {scales, triangle_of(scaling.undo(packed.array()), Triangle::Upper, packed.array())};

  const std::int64_t inner = mode == QrMode::Economic ? k : m;
  const Array r = triangle_of(scaling.undo(take_rows(packed.array(), 0, inner)), Triangle::Upper);
  if (mode == QrMode::OnlyR) return {std::nullopt, r};
  return {orthogonal_factor(task, packed.array(), scales, inner), r};
}

}  // namespace curium::linalg
