// What scalar code does with indices and atomics, on either device.
#pragma once

#include "scalar/functions.hpp"

namespace curium::scalar {

/// An index from the start, of one that may count from the end.
template <Signed Index>
Index from_start(Index index, Index length) {
  return index < 0 ? index + length : index;
}

template <Signed Index>
bool is_outside(Index index_from_start, Index length) {
  return wrapping(index_from_start) >= wrapping(length);
}

enum class Atomic : u8 { Add, Min, Max };

/// What an atomic leaves in an element.
template <Atomic How, class T>
T updated(T held, T value) {
  if constexpr (How == Atomic::Add) {
    return add(held, value);
  } else {
    return How == Atomic::Min ? minimum(held, value) : maximum(held, value);
  }
}

}  // namespace curium::scalar
