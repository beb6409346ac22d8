#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>

#include "curium/sparse.hpp"
#include "graph/engine_guard.hpp"

namespace curium::detail {

/// Where a sparse matrix has entries. Its arrays are stored, are never written, and belong to no trace.
///
/// An entry's key is its place in the row-major order of the whole matrix, so keys ascend.
class Pattern {
 public:
  struct Transposition {
    std::shared_ptr<const Pattern> pattern;
    Array sources;  ///< for each of its entries, which of the original's it is
  };

  /// The arrays are trusted, and no one else has them. It waits.
  Pattern(sparse::Shape shape, const Array& offsets, const Array& indices, bool is_wide);
  static std::shared_ptr<const Pattern> of_keys(sparse::Shape shape, const Array& keys, bool is_wide);

  sparse::Shape shape() const { return shape_; }
  std::int64_t entries() const { return indices_.size(); }
  std::int64_t longest_row() const { return longest_row_; }
  const Array& offsets() const { return offsets_; }
  const Array& indices() const { return indices_; }
  bool is_wide() const { return indices_.dtype() == DType::Int64; }

  Array entry_rows() const;
  Array keys() const;
  Transposition transposition() const;

  /// For each key, an entry, and whether that has the key. There must be entries.
  std::pair<Array, Array> find(const Array& sought) const;

  /// Every entry of some rows, one row after another. It waits.
  struct Expansion {
    Array offsets;  ///< where each of those rows starts among them, and where the last ends
    Array owners;   ///< which of those rows each belongs to
    Array entries;
  };
  Expansion expand(const Array& rows) const;

 private:
  sparse::Shape shape_;
  Array offsets_;
  Array indices_;
  std::int64_t longest_row_ = 0;
  mutable std::optional<Transposition> transposition_;  ///< under the engine's lock
};

/// Held by a call that finds a new pattern. It waits several times, and a Retry for each would repeat its sorts.
class NewPattern {
 public:
  NewPattern(std::string_view operation, Device device);

 private:
  CooperationGuard waits_here_;
  EngineGuard guard_;
};

/// Throws ShapeError for a negative length, and RangeError unless Int64 holds every key.
void check_shape(std::string_view operation, sparse::Shape shape);
inline Dims dims_of(const sparse::Matrix& a) { return {a.rows(), a.columns()}; }

/// 0 for one that lies outside.
inline std::int64_t diagonal_length(sparse::Shape shape, std::int64_t offset) {
  return std::max<std::int64_t>(
      offset < 0 ? std::min(shape.rows + offset, shape.columns) : std::min(shape.rows, shape.columns - offset), 0);
}

Array keys_of(const Array& rows, const Array& columns, sparse::Shape shape);

/// Values with their keys.
struct Entries {
  Array keys;
  Array values;
};

/// In order, with those of one key added up. It waits.
Entries merged(const Entries& entries);
/// `entries` are merged.
sparse::Matrix matrix_of(const Entries& entries, sparse::Shape shape, bool is_wide);

/// A view along the first axis, at indices that are known to be in range.
Array gathered(const Array& array, const Array& indices);
/// 0 to `count - 1`, as Int64.
Array counting_to(std::int64_t count, Device device);

}  // namespace curium::detail
