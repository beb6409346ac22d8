#pragma once

#include <cstddef>
#include <cstdint>

#include "array/view.hpp"

namespace curium::detail {

/// Lends an array's elements, side by side in device memory, to a user's kernel. It needs an Entry.
///
/// Make every loan of a launch, then take their addresses, launch, and give each back. Until the launch, nothing
/// visible has changed. A view that is not contiguous is copied in, and if it is writable, back.
class Loan {
 public:
  enum class Access : std::uint8_t { Read, ReadAndWrite };

  Loan(Array array, Access access);

  /// Null for an empty array.
  std::byte* data() const;

  /// It never throws Retry.
  void give_back() const;

 private:
  Array array_;
  Access access_;
  NodePtr copy_;
};

}  // namespace curium::detail
