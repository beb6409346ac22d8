#pragma once

#include <memory>

#include "curium/array.hpp"

namespace curium {

/// A set of arrays to free together. It is for bindings to languages with a garbage collector,
/// where a dead array's handle lingers; C++ programs have destructors. It keeps no array alive.
class Scope {
 public:
  Scope();

  /// Makes the array a member, unless it is a view.
  void add(const Array& array) const;

  /// If the array, or the one it is a view of, is a member, hands it to `outer`, which may be null.
  void spare(const Array& array, const Scope* outer) const;

  /// Frees every member that was not marked with `keep`.
  void free() const;

 private:
  struct Members;
  std::shared_ptr<Members> members_;
};

/// Exempts the array, or the one it is a view of, from every scope.
void keep(const Array& array);

}  // namespace curium
