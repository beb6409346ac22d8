// The stores of a scatter. Only merges that are exact use atomics, so a result does not depend on their order.
#pragma once

#include "backend/cuda/kernels/fused/access.cuh"
#include "scalar/order.hpp"

namespace curium::device {

/// A result that says where it goes.
template <class T, Collision How>
struct Scattered {
  T value;
  i64 offset;
};

/// The type in which CUDA's atomics take T.
template <class T>
auto atomic_type_of() {
  if constexpr (same<T, i32>) {
    return int{};
  } else if constexpr (same<T, i64>) {
    return 0LL;
  } else if constexpr (sizeof(T) == 4) {
    return 0U;
  } else {
    static_assert(sizeof(T) == 8);
    return 0ULL;
  }
}

template <Integer T>
void merge_sum(T& held, T value) {
  using Word = decltype(atomic_type_of<typename Order<T>::Key>());
  if (value != 0) atomicAdd(reinterpret_cast<Word*>(&held), static_cast<Word>(value));
}

/// Most candidates lose to a plain load, even a stale one, and so need no atomic.
template <bool Greatest, class T>
void merge_extreme(T& held, T value) {
  using Word = decltype(atomic_type_of<T>());
  auto* const word = reinterpret_cast<Word*>(&held);
  const auto bits = __builtin_bit_cast(Word, value);
  for (Word seen = *word; outranks(value, __builtin_bit_cast(T, seen), Greatest);) {
    if constexpr (Integer<T>) {
      Greatest ? atomicMax(word, bits) : atomicMin(word, bits);
      return;
    } else {
      const Word found = atomicCAS(word, seen, bits);
      if (found == seen) return;
      seen = found;
    }
  }
}

template <class T, Collision How, class Index, int Rank>
void store(const Access<Rank>& output, const Point<Index, Rank>& /*point*/,
           const Vector<Scattered<T, How>, 1>& vector) {
  const auto [value, offset] = vector.component[0];
  if (offset < 0) return;
  T& held = element<T>(output, offset);
  if constexpr (How == Collision::Harmless) {
    held = value;
  } else if constexpr (How == Collision::Add) {
    merge_sum(held, value);
  } else {
    merge_extreme<How == Collision::Max>(held, value);
  }
}

}  // namespace curium::device
