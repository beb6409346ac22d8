// Packs that lie at any address. They are shifted out of the aligned units of memory that hold them, and no unit is
// read that holds none of their elements. Larger units take fewer loads, and more instructions to choose their words.
#pragma once

#include "backend/cuda/kernels/vectors.cuh"

namespace curium::device {

/// `load_unit(units, i, past)` gives each unit, where `past` counts the bytes of the first that come before the pack.
template <int Lanes, int MostUnitBytes, class T, class LoadUnit>
PackWords<T, Lanes> shift_out(const T* first, LoadUnit load_unit) {
  constexpr int unit_bytes = alignof(Pack<T, Lanes>) < MostUnitBytes ? alignof(Pack<T, Lanes>) : MostUnitBytes;
  constexpr int unit_words = unit_bytes / 4;
  constexpr int units = sizeof(Pack<T, Lanes>) / unit_bytes;
  constexpr int words = units * unit_words;
  using Unit = Pack<u32, unit_words>;

  const u32 past = reinterpret_cast<u64>(first) % unit_bytes;
  const auto* const aligned = reinterpret_cast<const Unit*>(reinterpret_cast<const char*>(first) - past);
  u32 word[words + unit_words];
#pragma unroll
  for (int i = 0; i <= units; ++i) {
    const Unit unit = load_unit(aligned, i, past);
#pragma unroll
    for (int w = 0; w < unit_words; ++w) word[i * unit_words + w] = unit.lane[w];
  }
#pragma unroll
  for (int step = unit_words / 2; step > 0; step /= 2) {
#pragma unroll
    for (int w = 0; w < words + step; ++w) word[w] = (past & 4 * step) != 0 ? word[w + step] : word[w];
  }
  PackWords<T, Lanes> shifted;
#pragma unroll
  for (int w = 0; w < words; ++w)
    shifted.lane[w] = sizeof(T) < 4 ? __funnelshift_r(word[w], word[w + 1], 8 * past) : word[w];
  return shifted;
}

template <int Lanes, int MostUnitBytes, class T>
Pack<T, Lanes> load_shifted(const T* first) {
  return lanes_in<T, Lanes>(shift_out<Lanes, MostUnitBytes>(first, []<class Unit>(const Unit* units, int i, u32 past) {
    return units[i * sizeof(Unit) == sizeof(T) * Lanes && past == 0 ? i - 1 : i];
  }));
}

/// Only the lanes from `begin` to `end` need exist, and the others get any value. If both are `Lanes`, the last lane
/// must exist.
template <int Lanes, class T>
PackWords<T, Lanes> load_part(const T* first, u32 begin, u32 end) {
  return shift_out<Lanes, 4>(first, [&](const Pack<u32, 1>* words, u32 i, u32 past) {
    constexpr u32 size = sizeof(T);
    const bool is_before_end = i == 0 || 4 * i < past + end * size;
    const bool is_after_begin = 4 * i == Lanes * size || past + begin * size < 4 * (i + 1);
    return is_before_end && is_after_begin ? words[i] : Pack<u32, 1>{};
  });
}

/// The first `count` lanes of one pack, and the rest of another.
template <class T, int Lanes>
Pack<T, Lanes> blend(const PackWords<T, Lanes>& head, PackWords<T, Lanes> tail, int count) {
#pragma unroll
  for (int w = 0; w < sizeof tail / 4; ++w) {
    const u32 of_tail = __funnelshift_lc(0, ~0U, maximum<int>(8 * sizeof(T) * count - 32 * w, 0));
    tail.lane[w] = (head.lane[w] & ~of_tail) | (tail.lane[w] & of_tail);
  }
  return lanes_in<T, Lanes>(tail);
}

}  // namespace curium::device
