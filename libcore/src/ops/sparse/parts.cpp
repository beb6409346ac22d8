#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "curium/scatter.hpp"
#include "curium/selection.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/sparse/pattern.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium::sparse {

using namespace detail;

Array to_dense(const Matrix& a) {
  Array dense = zeros(dims_of(a), a.dtype(), a.device());
  if (a.nnz() > 0) gathered(flatten(dense), a.pattern()->keys()).assign(a.data());
  return dense;
}

Array diagonal(const Matrix& a, std::int64_t offset) {
  const Shape shape = a.pattern()->shape();
  const std::int64_t length = diagonal_length(shape, offset);
  if (length == 0 || a.nnz() == 0) return zeros({length}, a.dtype(), a.device());
  const Array rows = counting_to(length, a.device()) + std::max<std::int64_t>(-offset, 0);
  const auto [places, is_there] = a.pattern()->find(keys_of(rows, rows + offset, shape));
  return where(is_there, gathered(a.data(), places), 0);
}

Array sum(const Matrix& a, std::optional<std::int64_t> axis) {
  if (!axis) return a.nnz() > 0 ? curium::sum(a.data()) : zeros({}, a.dtype(), a.device());
  const bool of_columns = checked_axis("sum", *axis, 2) == 0;
  Array sums = zeros({of_columns ? a.columns() : a.rows()}, a.dtype(), a.device());
  if (a.nnz() > 0) scatter_add(gathered(sums, of_columns ? a.indices() : a.row_indices()), {rest}, a.data());
  return sums;
}

Array at_entries(const Matrix& a, const Array& dense) {
  check_same_device("a sparse matrix's entries", a.data(), dense);
  if (dense.rank() > 2 || broadcast_shapes("a sparse matrix's entries", dims_of(a), dense.shape()) != dims_of(a))
    fail<ShapeError>("shape {} does not broadcast to the sparse matrix's, {}", dense.shape(), dims_of(a));
  const Array elements = flatten(dense);
  if (dense.size() == 1) return broadcast_to(elements, {a.nnz()}).copy();
  if (dense.rank() == 1 || rows_of(dense) == 1) return gathered(elements, a.indices()).copy();
  return gathered(elements, columns_of(dense) == 1 ? a.row_indices() : a.pattern()->keys()).copy();
}

Matrix transpose(const Matrix& a) {
  const auto [pattern, sources] = a.pattern()->transposition();
  return {pattern, gathered(a.data(), sources).copy()};
}

namespace {

/// An Int64 vector. It takes no memory for the places that the index leaves out.
Array selected_places(const Index& index, std::int64_t length, Device device) {
  if (std::holds_alternative<NewAxis>(index)) throw IndexError("a sparse matrix cannot take a new axis");
  const Array* const listed = std::get_if<Array>(&index);
  if (listed == nullptr || listed->dtype() == DType::Bit) return flatten(counting_to(length, device)[{index}].copy());
  if (listed->rank() > 1) fail<IndexError>("an index of shape {} cannot select from a matrix's axis", listed->shape());
  broadcast_to(zeros({}, DType::Bit, device), {length})[{index}];  // which checks the bounds
  const Array places = flatten(listed->cast(DType::Int64));
  return where(places < 0, places + length, places);
}

}  // namespace

Matrix take_rows(const Matrix& a, const Index& rows) {
  const NewPattern finding("taking rows", a.device());
  const Array selected = selected_places(rows, a.rows(), a.device());
  const Pattern& pattern = *a.pattern();
  const auto [offsets, owners, entries] = pattern.expand(selected);
  const Shape shape{selected.size(), a.columns()};
  check_shape("taking rows", shape);
  return {std::make_shared<Pattern>(shape, offsets, gathered(pattern.indices(), entries).copy(), pattern.is_wide()),
          gathered(a.data(), entries).copy().evaluate()};
}

/// A transpose has an offset for each column, so the columns that are not wanted are dropped first.
Matrix take_columns(const Matrix& a, const Index& columns) {
  const NewPattern finding("taking columns", a.device());
  const Array selected = selected_places(columns, a.columns(), a.device());
  const Array distinct = unique(selected).values;
  const Array indices = a.indices().cast(DType::Int64);
  const Array places = searchsorted(distinct, indices, Side::Left);
  const Array kept = nonzero(searchsorted(distinct, indices, Side::Right) > places);
  const Shape shape{a.rows(), distinct.size()};
  const Matrix narrow = matrix_of({keys_of(gathered(a.row_indices(), kept), gathered(places, kept), shape),
                                   gathered(a.data(), kept).copy().evaluate()},
                                  shape, a.pattern()->is_wide());
  return transpose(take_rows(transpose(narrow), searchsorted(distinct, selected, Side::Left)));
}

Matrix eliminate_zeros(const Matrix& a) {
  refuse_derivative("eliminate_zeros", a.data());
  const NewPattern finding("eliminate_zeros", a.device());
  const Array kept = nonzero(a.data());
  return matrix_of({gathered(a.pattern()->keys(), kept), gathered(a.data(), kept).copy().evaluate()},
                   a.pattern()->shape(), a.pattern()->is_wide());
}

}  // namespace curium::sparse
