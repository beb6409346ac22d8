// Vectors that lie at any address. They are shifted out of the aligned units of memory that hold them, and no unit is
// read that holds none of their elements. Larger units take fewer loads, and more instructions to choose their words.
#pragma once

#include "backend/cuda/kernels/vectors.cuh"

namespace curium::device {

/// `load_unit(units, i, past)` gives each unit, where `past` counts the bytes of the first that come before the vector.
template <int VectorWidth, int MostUnitBytes, class T, class LoadUnit>
VectorWords<T, VectorWidth> shift_out(const T* first, LoadUnit load_unit) {
  constexpr int unit_bytes =
      alignof(Vector<T, VectorWidth>) < MostUnitBytes ? alignof(Vector<T, VectorWidth>) : MostUnitBytes;
  constexpr int unit_words = unit_bytes / 4;
  constexpr int units = sizeof(Vector<T, VectorWidth>) / unit_bytes;
  constexpr int words = units * unit_words;
  using Unit = Vector<u32, unit_words>;

  const u32 past = reinterpret_cast<u64>(first) % unit_bytes;
  const auto* const aligned = reinterpret_cast<const Unit*>(reinterpret_cast<const char*>(first) - past);
  u32 word[words + unit_words];
#pragma unroll
  for (int i = 0; i <= units; ++i) {
    const Unit unit = load_unit(aligned, i, past);
#pragma unroll
    for (int w = 0; w < unit_words; ++w) word[i * unit_words + w] = unit.component[w];
  }
#pragma unroll
  for (int step = unit_words / 2; step > 0; step /= 2) {
#pragma unroll
    for (int w = 0; w < words + step; ++w) word[w] = (past & 4 * step) != 0 ? word[w + step] : word[w];
  }
  VectorWords<T, VectorWidth> shifted;
#pragma unroll
  for (int w = 0; w < words; ++w)
    shifted.component[w] = sizeof(T) < 4 ? __funnelshift_r(word[w], word[w + 1], 8 * past) : word[w];
  return shifted;
}

template <int VectorWidth, int MostUnitBytes, class T>
Vector<T, VectorWidth> load_shifted(const T* first) {
  return vector_from<T, VectorWidth>(
      shift_out<VectorWidth, MostUnitBytes>(first, []<class Unit>(const Unit* units, int i, u32 past) {
        return units[i * sizeof(Unit) == sizeof(T) * VectorWidth && past == 0 ? i - 1 : i];
      }));
}

/// Only the components from `begin` to `end` need exist, and the others get any value. If both are `VectorWidth`, the
/// last component must exist.
template <int VectorWidth, class T>
VectorWords<T, VectorWidth> load_part(const T* first, u32 begin, u32 end) {
  return shift_out<VectorWidth, 4>(first, [&](const Vector<u32, 1>* words, u32 i, u32 past) {
    constexpr u32 size = sizeof(T);
    const bool is_before_end = i == 0 || 4 * i < past + end * size;
    const bool is_after_begin = 4 * i == VectorWidth * size || past + begin * size < 4 * (i + 1);
    return is_before_end && is_after_begin ? words[i] : Vector<u32, 1>{};
  });
}

/// The first `count` components of one vector, and the rest of another.
template <class T, int VectorWidth>
Vector<T, VectorWidth> blend(const VectorWords<T, VectorWidth>& head, VectorWords<T, VectorWidth> tail, int count) {
#pragma unroll
  for (int w = 0; w < sizeof tail / 4; ++w) {
    const u32 of_tail = __funnelshift_lc(0, ~0U, maximum<int>(8 * sizeof(T) * count - 32 * w, 0));
    tail.component[w] = (head.component[w] & ~of_tail) | (tail.component[w] & of_tail);
  }
  return vector_from<T, VectorWidth>(tail);
}

}  // namespace curium::device
