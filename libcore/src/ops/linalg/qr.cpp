#include <algorithm>

#include "curium/arranging.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/routines.hpp"
#include "ops/linalg/scaling.hpp"
#include "ops/linalg/task.hpp"

namespace curium::linalg {

using namespace detail;

namespace {

/// The first `width` columns of the product of the reflectors.
Array orthogonal_factor(const Array& packed, const Array& scales, std::int64_t width) {
  const std::int64_t reflectors = scales.size();
  if (reflectors == 0) return identity({rows_of(packed), width}, packed.dtype(), packed.device());
  const Array columns = take_columns(packed, 0, reflectors);
  return lapack::orgqr(width == reflectors ? columns : pad(columns, {0, 0}, {0, width - reflectors}), scales).copy();
}

}  // namespace

Qr qr(const Array& a, QrMode mode) {
  const Task task("qr", a, Form::Matrix);
  const std::int64_t m = rows_of(a);
  const std::int64_t k = std::min(m, columns_of(a));
  if (mode == QrMode::Full) task.expect_square(m);

  const Scaling scaling = Scaling::for_squares(task, a.cast(lapack_type(a)), {-2});
  const auto [packed, scales] = lapack::geqrf(scaling.apply(a), lapack_type(a));
  if (mode == QrMode::Raw) return {scales, triangle_of(scaling.undo(packed), Triangle::Upper, packed)};

  const std::int64_t inner = mode == QrMode::Economic ? k : m;
  const Array r = triangle_of(scaling.undo(take_rows(packed, 0, inner)), Triangle::Upper);
  if (mode == QrMode::OnlyR) return {std::nullopt, r};
  return {orthogonal_factor(packed, scales, inner), r};
}

}  // namespace curium::linalg
