// Bunch and Kaufman's factorisation of a symmetric or Hermitian matrix that need not be definite.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>
#include <vector>

#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/linalg/routines.hpp"
#include "ops/linalg/scaling.hpp"
#include "ops/linalg/task.hpp"

namespace curium::linalg {

using namespace detail;

namespace {

/// As LAPACK's sytrf leaves the lower triangle. Both pivots of a block of two rows are negative.
struct Packed {
  Array matrix;
  std::vector<std::int32_t> pivots;
};

std::vector<std::int32_t> in_order(std::int64_t count) {
  std::vector<std::int32_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

/// The next block of `d` has `size` rows, the last of which is exchanged with `row`.
struct Pivot {
  std::int32_t size;
  std::int32_t row;
};

Pivot choose_pivot(const Array& remainder) {
  const double threshold = (1 + std::sqrt(17.0)) / 8;  // minimises the bound on growth
  const auto magnitudes_in = [&](std::int64_t column) { return abs(remainder[{all, column}]).to_vector<double>(); };

  const std::vector<double> first = magnitudes_in(0);
  const auto largest = std::max_element(first.begin() + 1, first.end());
  if (largest == first.end() || first[0] >= threshold * *largest) return {1, 0};

  const auto row = static_cast<std::int32_t>(largest - first.begin());
  std::vector<double> other = magnitudes_in(row);
  const double other_diagonal = std::exchange(other[row], 0);
  const double other_largest = std::ranges::max(other);
  if (first[0] >= threshold * *largest * (*largest / other_largest)) return {1, 0};
  return {other_diagonal >= threshold * other_largest ? 1 : 2, row};
}

Array mirrored(const Array& a, Triangle triangle, bool hermitian) {
  return hermitian ? hermitian_from(a, triangle) : triangle_of(a, triangle, transposed(a));
}

/// The `x` of `x block = below`, for a block of one or two rows.
Array multipliers(const Array& block, const Array& below) {
  if (rows_of(block) == 1) return where(block == 0, 0, below / block);
  // The corner is the largest element, so dividing by it keeps the determinant in range.
  const Array scale = abs(block[{1, 0}]);
  const Array scaled = block / scale;
  const Array adjugate = where(heights_in(block) == 0, scaled[{reversed, reversed}], -scaled);
  return dot(below / scale, adjugate / (scaled[{0, 0}] * scaled[{1, 1}] - scaled[{0, 1}] * scaled[{1, 0}]));
}

/// What sytrf and hetrf do, in array operations and with no reciprocal. Only two columns a step go to the host.
Packed factorise_by_steps(Array remainder, bool hermitian) {
  const std::int64_t n = rows_of(remainder);
  Packed packed{zeros({n, n}, remainder.dtype(), remainder.device()), {}};
  for (std::int32_t done = 0; done < n;) {
    const auto [size, row] = choose_pivot(remainder);
    const std::int64_t left = n - done;
    if (row != size - 1) {
      std::vector<std::int32_t> rows = in_order(left);
      std::swap(rows[size - 1], rows[row]);
      const Array order = array(rows, {left}, remainder.device());
      remainder = remainder[{order, order}].copy().evaluate();
    }
    const Array block = take_rows(take_columns(remainder, 0, size), 0, size);
    const Array target = take_rows(take_columns(packed.matrix, done, done + size), done, n);
    take_rows(target, 0, size).assign(block);
    if (left > size) {
      const Array lower_rows = take_rows(remainder, size, left);
      const Array below = take_columns(lower_rows, 0, size);
      const Array factors = multipliers(block, below).evaluate();
      take_rows(target, size, left).assign(factors);
      remainder =
          mirrored(take_columns(lower_rows, size, left) - dot(factors, hermitian ? adjoint(below) : transposed(below)),
                   Triangle::Lower, hermitian);
      remainder.evaluate();
    }
    packed.pivots.insert(packed.pivots.end(), size, (size == 1 ? 1 : -1) * (done + row + 1));
    done += size;
  }
  return packed;
}

Packed factorise(const Task& task, const Array& a, bool hermitian) {
  task.require_finite(a.evaluate());
  if (hermitian && !task.lapack().has_hetrf()) return factorise_by_steps(a, hermitian);
  const auto [matrix, pivots] = lapack::sytrf(a, hermitian);
  const Array is_unsafe = any_of(is_unsafe_pivot(diagonal(matrix))) | any_of(~is_finite(matrix));
  if (is_unsafe.item<bool>()) return factorise_by_steps(a, hermitian);
  return {matrix, pivots.to_vector<std::int32_t>()};
}

/// Each packed column has had only the exchanges up to its own, so each is gathered through another order.
Ldl unpack(const Packed& packed, bool hermitian) {
  const auto n = static_cast<std::int32_t>(packed.pivots.size());
  const Device device = packed.matrix.device();
  std::vector<std::int32_t> order = in_order(n);
  std::vector<std::int32_t> sources(static_cast<std::size_t>(n) * n);  // the transpose of `outer`, as positions
  std::vector<std::int32_t> block_sizes(n);                            // at each block's first column
  for (std::int32_t column = 0; column < n;) {
    const std::int32_t pivot = packed.pivots[column];
    block_sizes[column] = pivot > 0 ? 1 : 2;
    const std::int32_t end = column + block_sizes[column];
    std::swap(order[end - 1], order[std::abs(pivot) - 1]);
    for (; column < end; ++column) {
      for (std::int32_t row = 0; row < n; ++row) sources[(column * n) + order[row]] = (row * n) + column;
    }
  }

  const Array heights = heights_in(packed.matrix);
  const Array is_corner = (heights == -1) & (array(block_sizes, {n}, device) == 2);
  const Array lower = unit_lower(where(is_corner, 0, packed.matrix)).evaluate();
  return {lower[{transposed(array(sources, {n, n}, device))}],
          mirrored(where(is_corner | (heights == 0), packed.matrix, 0), Triangle::Lower, hermitian),
          array(order, {n}, device)};
}

}  // namespace

Ldl ldl(const Array& a, Triangle triangle, bool hermitian) {
  const Task task("ldl", a, Form::Square);
  const DType dtype = lapack_type(a);
  if (a.size() == 0)
    return {zeros({0, 0}, dtype, a.device()), zeros({0, 0}, dtype, a.device()), zeros({0}, DType::Int32, a.device())};
  hermitian = hermitian && is_complex(dtype);

  // The upper factor is the lower one of the matrix with its rows and columns reversed.
  const Range walk = triangle == Triangle::Upper ? reversed : all;
  const Array whole = mirrored(a.cast(dtype)[{walk, walk}], Triangle::Lower, hermitian);
  const auto [outer, d, order] = unpack(factorise(task, whole, hermitian), hermitian);
  return {outer[{walk, walk}].copy(), d[{walk, walk}].copy(),
          triangle == Triangle::Upper ? rows_of(a) - 1 - order[{reversed}] : order};
}

}  // namespace curium::linalg
