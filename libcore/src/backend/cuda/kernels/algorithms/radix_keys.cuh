// The kernels before and after a radix sort. `Key` may be wider than the elements.
#pragma once

#include "backend/cuda/kernels/algorithms/sort_passes.hpp"
#include "backend/cuda/kernels/grid.cuh"
#include "scalar/order.hpp"

namespace curium::device {

/// Calls `write(index, value)` for this thread's part of the source, once all of its loads have been issued.
template <class T, class Write>
void for_each_value(const KeyPass& pass, Write write) {
  const i64 first = i64{blockIdx.x} * block_threads * spread_elements + threadIdx.x;
  T values[spread_elements];
#pragma unroll
  for (int i = 0; i < spread_elements; ++i) {
    const i64 at = first + i * block_threads;
    if (at < pass.length) values[i] = static_cast<const T*>(pass.source)[at];
  }
#pragma unroll
  for (int i = 0; i < spread_elements; ++i) {
    const i64 at = first + i * block_threads;
    if (at < pass.length) write(at, values[i]);
  }
}

/// `Position` is void if the sort gives elements.
template <class T, class Key, class Position>
void to_keys(const KeyPass& pass) {
  for_each_value<T>(pass, [&](i64 at, T element) {
    static_cast<Key*>(pass.results)[at] = Order<T>::template sort_key<!same<Position, void>>(element);
    if constexpr (!same<Position, void>) static_cast<Position*>(pass.positions)[at] = static_cast<Position>(at);
  });
}

template <class T, class Key>
void from_keys(const KeyPass& pass) {
  for_each_value<Key>(pass, [&](i64 at, Key key) { static_cast<T*>(pass.results)[at] = Order<T>::element(key); });
}

}  // namespace curium::device
