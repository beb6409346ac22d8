#include "ops/linalg/careful_lu.hpp"

#include <algorithm>
#include <numeric>

#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/dot.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/routines.hpp"

namespace curium::detail {
namespace {

Array with_rows_exchanged(const Array& a, const std::vector<std::int32_t>& pivots) {
  std::vector<std::int32_t> order(rows_of(a));
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t row = 0; row < pivots.size(); ++row) std::swap(order[row], order[pivots[row] - 1]);
  return a[{array(order, {rows_of(a)}, a.device()), all}].copy().evaluate();
}

PackedLu eliminate_column(const Array& column) {
  const std::vector<std::int32_t> pivots{argmax(abs(real(column)) + abs(imag(column))).item<std::int32_t>() + 1};
  const Array ordered = with_rows_exchanged(column, pivots);
  const Array pivot = take_rows(ordered, 0, 1);
  return {where((heights_in(ordered) == 0) | (pivot == 0), ordered, ordered / pivot).evaluate(), pivots};
}

}  // namespace

PackedLu eliminate_carefully(const Array& a) {
  const std::int64_t m = rows_of(a);
  const std::int64_t n = columns_of(a);
  if (m == 1) return {a, {1}};
  if (n == 1) return eliminate_column(a);

  const std::int64_t half = std::min(m, n) / 2;
  auto [left, pivots] = eliminate_carefully(take_columns(a, 0, half));
  const Array right = with_rows_exchanged(take_columns(a, half, n), pivots);
  const Array top_left = take_rows(left, 0, half);
  const Array bottom_left = take_rows(left, half, m);
  const Array top_right =
      lapack::trsm(unit_lower(top_left), linalg::Triangle::Lower, take_rows(right, 0, half), a.dtype());
  const auto [bottom_right, later_pivots] =
      eliminate_carefully((take_rows(right, half, m) - dot(bottom_left, top_right)).evaluate());

  for (const std::int32_t pivot : later_pivots) pivots.push_back(static_cast<std::int32_t>(pivot + half));
  const Array bottom = concatenate({with_rows_exchanged(bottom_left, later_pivots), bottom_right}, 1);
  return {concatenate({concatenate({top_left, top_right}, 1), bottom}), pivots};
}

}  // namespace curium::detail
