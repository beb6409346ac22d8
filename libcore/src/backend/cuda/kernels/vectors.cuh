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

/// The bytes of a pack of narrow elements, with zeros after those that do not fill a word.
template <class T, int Lanes>
using PackWords = Pack<u32, (sizeof(T) * Lanes + 3) / 4>;

template <class T, int Lanes>
PackWords<T, Lanes> words_of(const Pack<T, Lanes>& pack) {
  if constexpr (sizeof(T) > 1 && Lanes > 1) {
    return __builtin_bit_cast(PackWords<T, Lanes>, pack);
  } else if constexpr (sizeof(T) > 1) {
    return {static_cast<u16>(pack.lane[0])};
  } else {
    PackWords<T, Lanes> words = {};
#pragma unroll
    for (int i = 0; i < Lanes; ++i) words.lane[i / 4] |= u32{static_cast<u8>(pack.lane[i])} << 8 * (i % 4);
    return words;
  }
}

template <class T, int Lanes>
Pack<T, Lanes> lanes_in(const PackWords<T, Lanes>& words) {
  if constexpr (sizeof(T) > 1 && Lanes > 1) {
    return __builtin_bit_cast(Pack<T, Lanes>, words);
  } else {
    Pack<T, Lanes> pack;
#pragma unroll
    for (int i = 0; i < Lanes; ++i) pack.lane[i] = static_cast<T>(words.lane[i / 4] >> 8 * (i % 4));
    return pack;
  }
}

template <int Lanes, class T>
Pack<T, Lanes> load_pack(const T* first) {
  if constexpr (moves_as_words<T, Lanes>) {
    const auto words = *reinterpret_cast<const Pack<u32, Lanes / 4>*>(first);  // a copy, to be one load
    return lanes_in<T, Lanes>(words);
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

/// The words of a pack that has one narrow value in every lane.
template <int Lanes, class T>
PackWords<T, Lanes> repeated(T value) {
  const u32 word = __byte_perm(words_of<T, 1>({value}).lane[0], 0, sizeof(T) == 1 ? 0x0000 : 0x1010);
  PackWords<T, Lanes> words;
#pragma unroll
  for (u32& each : words.lane) each = word;
  return words;
}

}  // namespace curium::device
