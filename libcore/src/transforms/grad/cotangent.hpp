#pragma once

#include <optional>

#include "array/tape.hpp"

namespace curium::detail {

/// The sum of what has come back to one Variable so far.
class Cotangent {
 public:
  /// `part` is the cotangent of a view of the variable, as a Pullback gives it.
  void add(const Variable& variable, const View& view, const Array& part);
  /// Likewise, for a whole one that nothing else refers to.
  void add_own(const Variable& variable, const Array& whole);

  /// In the variable's shape and type.
  Array total(const Variable& variable) const;
  /// All of a storage, which may be written to.
  Array writable(const Variable& variable);

 private:
  /// The cotangent of a strided part of the variable.
  struct Piece {
    Layout layout;
    Array values;
  };

  bool takes_piece(const View& view) const;
  void add_pieces_to_sum(const Variable& variable);

  /// While there is no sum: parts that share no element, such as a projection's queries, keys and values.
  std::vector<Piece> pieces_;
  std::optional<Array> sum_;  ///< in row-major order, of any shape
  bool is_own_ = false;
};

}  // namespace curium::detail
