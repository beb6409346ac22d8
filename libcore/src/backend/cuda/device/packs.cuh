// Neighbouring elements, which move between memory and registers together.
#pragma once

#include "scalar/functions.hpp"

namespace curium::device {

using namespace scalar;

/// The most that one instruction can move of so many bytes.
constexpr int unit_of(int bytes) { return bytes % 16 == 0 ? 16 : bytes & -bytes; }

/// Neighbouring elements, aligned so that one instruction moves up to 16 bytes of them.
template <class T, int Lanes>
struct alignas(unit_of(sizeof(T) * Lanes)) Pack {
  T lane[Lanes];
};

/// The compiler takes about three instructions to get at each byte of a pack. As shifts of a word, it takes one.
template <class T, int Lanes>
inline constexpr bool moves_as_words = sizeof(T) == 1 && Lanes % 4 == 0;

template <class T, int Lanes>
Pack<u32, Lanes / 4> words_of(const Pack<T, Lanes>& bytes) {
  Pack<u32, Lanes / 4> words = {};
#pragma unroll
  for (int i = 0; i < Lanes; ++i) words.lane[i / 4] |= u32{static_cast<u8>(bytes.lane[i])} << 8 * (i % 4);
  return words;
}

template <class T, int Words>
Pack<T, 4 * Words> bytes_in(const Pack<u32, Words>& words) {
  Pack<T, 4 * Words> bytes;
#pragma unroll
  for (int i = 0; i < 4 * Words; ++i) bytes.lane[i] = static_cast<T>(words.lane[i / 4] >> 8 * (i % 4));
  return bytes;
}

template <int Lanes, class T>
Pack<T, Lanes> load_pack(const T* first) {
  if constexpr (moves_as_words<T, Lanes>) {
    const auto words = *reinterpret_cast<const Pack<u32, Lanes / 4>*>(first);  // a copy, to be one load
    return bytes_in<T>(words);
  } else {
    return *reinterpret_cast<const Pack<T, Lanes>*>(first);
  }
}

template <class T, int Lanes>
void store_pack(T& first, const Pack<T, Lanes>& pack) {
  if constexpr (moves_as_words<T, Lanes>) {
    reinterpret_cast<Pack<u32, Lanes / 4>&>(first) = words_of(pack);
  } else {
    reinterpret_cast<Pack<T, Lanes>&>(first) = pack;
  }
}

/// Loads the aligned units that hold a pack, and shifts it out of them. Each unit holds one of its elements at least.
template <int Lanes, class T>
Pack<T, Lanes> load_shifted(const T* first) {
  constexpr int unit_bytes = alignof(Pack<T, Lanes>);
  constexpr int unit_words = unit_bytes / 4;
  constexpr int units = sizeof(Pack<T, Lanes>) / unit_bytes;
  constexpr int words = units * unit_words;
  using Unit = Pack<u32, unit_words>;

  const u32 past = reinterpret_cast<u64>(first) % unit_bytes;
  const auto* const aligned = reinterpret_cast<const Unit*>(reinterpret_cast<const char*>(first) - past);
  u32 word[words + unit_words];
#pragma unroll
  for (int i = 0; i <= units; ++i) {
    const Unit unit = aligned[i == units && past == 0 ? i - 1 : i];
#pragma unroll
    for (int w = 0; w < unit_words; ++w) word[i * unit_words + w] = unit.lane[w];
  }
#pragma unroll
  for (int step = unit_words / 2; step > 0; step /= 2) {
#pragma unroll
    for (int w = 0; w < words + step; ++w) word[w] = (past & 4 * step) != 0 ? word[w + step] : word[w];
  }
  Pack<u32, words> shifted;
#pragma unroll
  for (int w = 0; w < words; ++w)
    shifted.lane[w] = sizeof(T) < 4 ? __funnelshift_r(word[w], word[w + 1], 8 * past) : word[w];
  return __builtin_bit_cast(Pack<T, Lanes>, shifted);
}

}  // namespace curium::device
