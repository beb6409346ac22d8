// Neighbouring elements, which move between memory and registers together.
#pragma once

#include "scalar/functions.hpp"

namespace curium::device {

using namespace scalar;

/// The most that one instruction can move of so many bytes.
constexpr int unit_of(int bytes) { return bytes % 16 == 0 ? 16 : bytes & -bytes; }

/// Neighbouring elements, aligned so that one instruction moves up to 16 bytes of them.
template <class T, int VectorWidth>
struct alignas(unit_of(sizeof(T) * VectorWidth)) Vector {
  T component[VectorWidth];
};

/// The compiler takes about three instructions to get at each byte of a vector. As shifts of a word, it takes one.
template <class T, int VectorWidth>
inline constexpr bool moves_as_words = sizeof(T) == 1 && VectorWidth % 4 == 0;

/// The bytes of a vector of narrow elements, with zeros after those that do not fill a word.
template <class T, int VectorWidth>
using VectorWords = Vector<u32, (sizeof(T) * VectorWidth + 3) / 4>;

template <class T, int VectorWidth>
VectorWords<T, VectorWidth> words_of(const Vector<T, VectorWidth>& vector) {
  if constexpr (sizeof(T) > 1 && VectorWidth > 1) {
    using Result = VectorWords<T, VectorWidth>;
    return __builtin_bit_cast(Result, vector);
  } else if constexpr (sizeof(T) > 1) {
    return {static_cast<u16>(vector.component[0])};
  } else {
    VectorWords<T, VectorWidth> words = {};
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i)
      words.component[i / 4] |= u32{static_cast<u8>(vector.component[i])} << 8 * (i % 4);
    return words;
  }
}

template <class T, int VectorWidth>
Vector<T, VectorWidth> vector_from(const VectorWords<T, VectorWidth>& words) {
  if constexpr (sizeof(T) > 1 && VectorWidth > 1) {
    using Result = Vector<T, VectorWidth>;
    return __builtin_bit_cast(Result, words);
  } else {
    Vector<T, VectorWidth> vector;
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i) vector.component[i] = static_cast<T>(words.component[i / 4] >> 8 * (i % 4));
    return vector;
  }
}

/// For loads under a condition. The compiler would take a vector of narrow elements apart, and so wait for it, before
/// it starts the next load.
template <int VectorWidth, class T>
VectorWords<T, VectorWidth> load_words(const T* first) {
  return *reinterpret_cast<const VectorWords<T, VectorWidth>*>(first);
}

template <int VectorWidth, class T>
Vector<T, VectorWidth> load_vector(const T* first) {
  if constexpr (moves_as_words<T, VectorWidth>) {
    return vector_from<T, VectorWidth>(load_words<VectorWidth>(first));
  } else {
    return *reinterpret_cast<const Vector<T, VectorWidth>*>(first);
  }
}

template <class T, int VectorWidth>
void store_vector(T& first, const Vector<T, VectorWidth>& vector) {
  if constexpr (moves_as_words<T, VectorWidth>) {
    reinterpret_cast<Vector<u32, VectorWidth / 4>&>(first) = words_of(vector);
  } else {
    reinterpret_cast<Vector<T, VectorWidth>&>(first) = vector;
  }
}

/// The words of a vector that has one narrow value in every component.
template <int VectorWidth, class T>
VectorWords<T, VectorWidth> repeated(T value) {
  const u32 word = __byte_perm(words_of<T, 1>({value}).component[0], 0, sizeof(T) == 1 ? 0x0000 : 0x1010);
  VectorWords<T, VectorWidth> words;
#pragma unroll
  for (u32& each : words.component) each = word;
  return words;
}

}  // namespace curium::device
