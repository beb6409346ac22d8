#include <vector>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "curium/selection.hpp"
#include "curium/shaping.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/reduce/measuring.hpp"
#include "ops/sparse/pattern.hpp"
#include "support/message.hpp"

namespace curium::sparse {

using namespace detail;

namespace {

void check_indices(std::string_view operation, std::string_view name, const Array& indices) {
  if (indices.size() > 0 && !is_integer(indices.dtype()))
    fail<TypeError>("{}: the {} must be integers, not {}", operation, name, indices.dtype());
  if (indices.rank() != 1) fail<ShapeError>("{}: the {} have shape {}, not one axis", operation, name, indices.shape());
}

/// The length that holds the indices: `length`, if that is given.
std::int64_t checked_length(std::string_view operation, std::string_view name, const Array& indices,
                            std::optional<std::int64_t> length) {
  if (indices.size() == 0) return length.value_or(0);
  const Bounds found = extremes_of(indices);
  if (found.least < 0) fail<IndexError>("{}: {} {} is negative", operation, name, found.least);
  if (found.greatest >= length.value_or(INT64_MAX))
    fail<IndexError>("{}: {} {} is out of range for {} {}s", operation, name, found.greatest,
                     length.value_or(INT64_MAX), name);
  return length.value_or(static_cast<std::int64_t>(found.greatest) + 1);
}

Array values_for(std::string_view operation, const Operand& given, const Array& indices) {
  if (const Scalar* const number = given.scalar())
    return full(indices.shape(), *number, number->is_complex() ? DType::DComplex : DType::DFloat, indices.device());
  const Array& values = *given.array();
  check_same_device(operation, values, indices);
  if (values.rank() > 1 || (values.size() != 1 && values.size() != indices.size()))
    fail<ShapeError>("{}: there are values of shape {} for {} entries", operation, values.shape(), indices.size());
  return broadcast_to(values.cast(lapack_type(values)), indices.shape());
}

Matrix from_compressed_rows(const Array& data, const Array& indices, const Array& indptr, Shape shape) {
  constexpr std::string_view operation = "Sparse";
  const NewPattern finding("making a sparse matrix", data.device());
  check_shape(operation, shape);
  check_indices(operation, "indices", indices);
  check_indices(operation, "row pointers", indptr);
  check_same_device(operation, data, indices);
  check_same_device(operation, data, indptr);
  if (data.shape() != indices.shape() || indptr.size() != shape.rows + 1) {
    fail<ShapeError>("{}: data, indices and indptr have shapes {}, {} and {}, but {} rows need [n], [n] and [{}]",
                     operation, data.shape(), indices.shape(), indptr.shape(), shape.rows, shape.rows + 1);
  }
  const Array offsets = indptr.cast(DType::Int64);
  const bool descends =
      any_of(detail::take_columns(offsets, 0, shape.rows) > detail::take_columns(offsets, 1, shape.rows + 1))
          .item<bool>();
  if (descends || offsets[{0}].item<std::int64_t>() != 0 || offsets[{-1}].item<std::int64_t>() != data.size())
    fail<IndexError>("{}: indptr must rise from 0 to the number of entries, {}", operation, data.size());
  checked_length(operation, "column", indices, shape.columns);
  const Pattern unordered(shape, offsets, indices, false);
  return matrix_of(merged({unordered.keys(), data.cast(lapack_type(data))}), shape, false);
}

}  // namespace

Matrix::Matrix(const Array& data, const Array& indices, const Array& indptr, Shape shape)
    : Matrix(from_compressed_rows(data, indices, indptr, shape)) {}

Matrix from_triplets(const Array& rows, const Array& columns, const Operand& values, std::optional<Shape> shape) {
  constexpr std::string_view operation = "from_triplets";
  const NewPattern finding(operation, rows.device());
  check_indices(operation, "rows", rows);
  check_indices(operation, "columns", columns);
  check_same_device(operation, rows, columns);
  if (rows.size() != columns.size())
    fail<ShapeError>("{}: there are {} rows for {} columns", operation, rows.size(), columns.size());
  if (shape) check_shape(operation, *shape);
  const Shape whole{checked_length(operation, "row", rows, shape ? std::optional(shape->rows) : std::nullopt),
                    checked_length(operation, "column", columns, shape ? std::optional(shape->columns) : std::nullopt)};
  check_shape(operation, whole);
  return matrix_of(merged({keys_of(rows, columns, whole), values_for(operation, values, rows)}), whole, false);
}

Matrix from_dense(const Array& dense) {
  if (dense.rank() != 2) fail<ShapeError>("a sparse matrix has two axes, but the array has shape {}", dense.shape());
  refuse_derivative("making a dense array sparse", dense);
  const NewPattern finding("making a dense array sparse", dense.device());
  const Array keys = nonzero(dense).cast(DType::Int64);
  return matrix_of({keys, gathered(flatten(dense), keys).copy().evaluate()}, {rows_of(dense), columns_of(dense)},
                   false);
}

Matrix from_diagonals(std::span<const Array> diagonals, std::span<const std::int64_t> offsets,
                      std::optional<Shape> shape) {
  constexpr std::string_view operation = "diags";
  if (diagonals.empty() || diagonals.size() != offsets.size())
    fail<ArgumentError>("{}: there are {} diagonals for {} offsets", operation, diagonals.size(), offsets.size());
  const Device device = diagonals.front().device();
  const NewPattern finding(operation, device);
  const std::int64_t side =
      diagonals.front().size() + std::abs(std::clamp(offsets.front(), -INT64_MAX / 2, INT64_MAX / 2));
  const Shape whole = shape.value_or(Shape{side, side});
  check_shape(operation, whole);

  std::vector<Array> keys;
  std::vector<Array> values;
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    const std::int64_t offset = offsets[index];
    if (offset < -whole.rows || offset > whole.columns)
      fail<IndexError>("{}: offset {} is outside shape [{},{}]", operation, offset, whole.rows, whole.columns);
    const Array rows = counting_to(diagonal_length(whole, offset), device) + std::max<std::int64_t>(-offset, 0);
    keys.push_back(keys_of(rows, rows + offset, whole));
    values.push_back(values_for(message("{}, at offset {}", operation, offset), diagonals[index], rows));
  }
  return matrix_of(merged({concatenate(keys), concatenate(values)}), whole, false);
}

}  // namespace curium::sparse
