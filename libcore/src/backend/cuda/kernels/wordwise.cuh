// Arithmetic on all the narrow elements of a word at once. One by one, taking them out and putting them back would
// take several times as long as the arithmetic, and longer than memory does.
#pragma once

#include "backend/cuda/kernels/vectors.cuh"

namespace curium::device::wordwise {

/// The highest bit of each element. With those set apart, no carry reaches the next element.
template <class T>
inline constexpr u32 top_bits = sizeof(T) == 1 ? 0x80808080 : 0x80008000;

template <Integer T>
u32 add(u32 a, u32 b) {
  return ((a & ~top_bits<T>)+(b & ~top_bits<T>)) ^ ((a ^ b) & top_bits<T>);
}

template <Integer T>
u32 subtract(u32 a, u32 b) {
  return ((a | top_bits<T>)-(b & ~top_bits<T>)) ^ ((a ^ ~b) & top_bits<T>);
}

template <Integer T>
u32 multiply(u32 a, u32 b) {
  if constexpr (sizeof(T) == 2) {
    return __byte_perm(a * b, (a >> 16) * (b >> 16), 0x5410);
  } else {
    const auto product = [&](int byte) { return __dp4a(a, b & 0xFFU << 8 * byte, 0U); };
    return __byte_perm(__byte_perm(a * b, product(1), 0x40), __byte_perm(product(2), product(3), 0x40), 0x5410);
  }
}

// These round once. A float has so many digits that rounding to it first, as the CPU does, gives the same.

template <OneOf<Half> T>
u32 add(u32 a, u32 b) {
  asm("add.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

template <OneOf<Half> T>
u32 subtract(u32 a, u32 b) {
  asm("sub.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

template <OneOf<Half> T>
u32 multiply(u32 a, u32 b) {
  asm("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

template <class T>
u32 square(u32 x) {
  return multiply<T>(x, x);
}

// These give a Bit for each byte.

template <OneOf<i8, u8> T>
u32 equal(u32 a, u32 b) {
  return __vseteq4(a, b);
}

template <OneOf<i8, u8> T>
u32 not_equal(u32 a, u32 b) {
  return __vsetne4(a, b);
}

template <OneOf<i8, u8> T>
u32 less(u32 a, u32 b) {
  return Signed<T> ? __vsetlts4(a, b) : __vsetltu4(a, b);
}

template <OneOf<i8, u8> T>
u32 less_equal(u32 a, u32 b) {
  return Signed<T> ? __vsetles4(a, b) : __vsetleu4(a, b);
}

template <OneOf<i8, u8> T>
u32 greater(u32 a, u32 b) {
  return less<T>(b, a);
}

template <OneOf<i8, u8> T>
u32 greater_equal(u32 a, u32 b) {
  return less_equal<T>(b, a);
}

template <auto Function, class Words, class... Others>
Words apply(Words first, const Others&... others) {
#pragma unroll
  for (int w = 0; w < sizeof first / 4; ++w) first.component[w] = Function(first.component[w], others.component[w]...);
  return first;
}

}  // namespace curium::device::wordwise
