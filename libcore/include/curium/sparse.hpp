// Sparse matrices. Whatever finds a new pattern waits for the device, and cannot be recorded by `compile`; the rest
// can. Gradients go to a matrix's values.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "curium/array.hpp"

namespace curium::detail {
class Pattern;
}

namespace curium::sparse {

struct Shape {
  std::int64_t rows;
  std::int64_t columns;
};

/// Compressed rows: a pattern, which never changes, and an array with a value for each of its entries. Within a row,
/// columns ascend and do not repeat. Values are SFloat, DFloat or complex: halves become SFloat, and integers DFloat.
/// Indices are Int32 where that holds every length. Copies share both parts.
class Matrix {
 public:
  /// From SciPy's three arrays, which it checks and copies. A row's columns may be in any order, and repeats add up.
  Matrix(const Array& data, const Array& indices, const Array& indptr, Shape shape);

  std::int64_t rows() const;
  std::int64_t columns() const;
  /// How many entries it stores, of which some may be zeros.
  std::int64_t nnz() const { return values_.size(); }
  DType dtype() const { return values_.dtype(); }
  DType index_type() const;
  Device device() const { return values_.device(); }

  /// A view of the values. A write to it changes the matrix.
  Array data() const;
  /// A read-only view of each entry's column.
  Array indices() const;
  /// A read-only view of where each row starts, and where the last ends.
  Array indptr() const;
  /// Each entry's row.
  Array row_indices() const;

  /// The same pattern, with a copy of other values.
  Matrix with_data(const Array& data) const;
  /// `index_type` is Int32 or Int64.
  Matrix with_index_type(DType index_type) const;
  Matrix to(Device device) const;

  // For the library's own use.
  Matrix(std::shared_ptr<const detail::Pattern> pattern, const Array& values);
  const std::shared_ptr<const detail::Pattern>& pattern() const { return pattern_; }

 private:
  std::shared_ptr<const detail::Pattern> pattern_;
  Array values_;
};

/// `values[i]` at `[rows[i], columns[i]]`, where repeats add up. One value serves for all. With no shape, it has the
/// least that holds them.
Matrix from_triplets(const Array& rows, const Array& columns, const Operand& values,
                     std::optional<Shape> shape = std::nullopt);

/// The elements that are not zero. It has no derivative, since it would have none by those that are.
Matrix from_dense(const Array& dense);

/// Each diagonal lies `offset` above the main one, and has its whole length or one element. With no shape, it is
/// the square that the first one fills.
Matrix from_diagonals(std::span<const Array> diagonals, std::span<const std::int64_t> offsets,
                      std::optional<Shape> shape = std::nullopt);

Array to_dense(const Matrix& a);
Array diagonal(const Matrix& a, std::int64_t offset = 0);
/// Of all elements, of each column for axis 0, or of each row for axis 1.
Array sum(const Matrix& a, std::optional<std::int64_t> axis = std::nullopt);

/// A pattern is transposed once, and remembers that.
Matrix transpose(const Matrix& a);
/// The rows that a Range, an integer, a vector of them or a mask selects.
Matrix take_rows(const Matrix& a, const Index& rows);
/// As take_rows, for columns.
Matrix take_columns(const Matrix& a, const Index& columns);
/// Without the entries that are zero. It has no derivative.
Matrix eliminate_zeros(const Matrix& a);

/// It finds a new pattern unless the two share one.
Matrix add(const Matrix& a, const Matrix& b);
/// Element by element. Likewise.
Matrix multiply(const Matrix& a, const Matrix& b);
/// The elements of a dense array, broadcast to the matrix's shape, that lie at its entries. `with_data` then scales.
Array at_entries(const Matrix& a, const Array& dense);

/// Times a vector, or a dense matrix. The result repeats on one device.
Array dot(const Matrix& a, const Array& b);
Array dot(const Array& a, const Matrix& b);
Matrix dot(const Matrix& a, const Matrix& b);
Matrix kron(const Matrix& a, const Matrix& b);

/// Reads a Matrix Market file, or one of SciPy's .npz files. Throws FileError.
Matrix load(const std::filesystem::path& path, Device device = default_device());
/// Writes the format that the extension names, .mtx or .npz. Only the second can be compressed.
void save(const Matrix& a, const std::filesystem::path& path, bool compress = false);

}  // namespace curium::sparse
