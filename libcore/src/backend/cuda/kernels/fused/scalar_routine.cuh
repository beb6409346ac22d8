// What the source of a scalar routine calls.
#pragma once

#include "backend/cuda/kernels/fused/scatter.cuh"
#include "scalar/indexing.hpp"
#include "scalar/passes.hpp"

namespace curium::device {

/// The latest launch of this module that has reported a failure. It keeps all threads but one off the host's memory.
__device__ unsigned long long reported_launch;

inline void report_failure(const Constant& ticket, i64 failure, i64 offender) {
  const auto [flag, launch] = constant<ErrorTicket>(ticket);
  if (reported_launch == launch || atomicExch(&reported_launch, launch) == launch) return;
  flag->failure = failure;
  flag->offender = offender;
  __threadfence_system();
  flag->replay = launch;
}

/// Floats are compared by their bits.
template <class T>
T atomic_compare_exchange(T& held, T expected, T value) {
  using Word = decltype(atomic_type_of<typename Order<T>::Key>());
  return __builtin_bit_cast(T, atomicCAS(reinterpret_cast<Word*>(&held), __builtin_bit_cast(Word, expected),
                                         __builtin_bit_cast(Word, value)));
}

template <Atomic How, class T>
T atomic_update(T& held, T value) {
  using Word = decltype(atomic_type_of<typename Order<T>::Key>());
  if constexpr (How == Atomic::Add && Float<T>) {
    return atomicAdd(&held, value);
  } else if constexpr (How == Atomic::Add) {
    return static_cast<T>(atomicAdd(reinterpret_cast<Word*>(&held), static_cast<Word>(value)));
  } else if constexpr (Integer<T>) {
    auto* const word = reinterpret_cast<decltype(atomic_type_of<T>())*>(&held);
    return How == Atomic::Min ? atomicMin(word, value) : atomicMax(word, value);
  } else {
    for (T seen = held;;) {
      const T found = atomic_compare_exchange(held, seen, updated<How>(seen, value));
      if (__builtin_bit_cast(Word, found) == __builtin_bit_cast(Word, seen)) return found;
      seen = found;
    }
  }
}

}  // namespace curium::device
