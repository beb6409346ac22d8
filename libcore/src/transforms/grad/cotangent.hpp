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

  bool is_zero() const { return !sum_; }
  /// In the variable's shape and type.
  Array total(const Variable& variable) const;
  /// All of a storage, which may be written to.
  Array writable(const Variable& variable);

 private:
  std::optional<Array> sum_;  ///< in row-major order, of any shape
  bool is_own_ = false;
};

}  // namespace curium::detail
