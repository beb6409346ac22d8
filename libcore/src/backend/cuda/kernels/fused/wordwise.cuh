// Arithmetic on all the narrow elements of a word at once. One by one, taking them out and putting them back would
// take several times as long as the arithmetic, and longer than memory does.
#pragma once

#include "backend/cuda/kernels/vectors.cuh"

namespace curium::device::wordwise {

/// The highest bit of each element. With those set apart, no carry reaches the next element.
template <class T>
inline constexpr u32 top_bits = sizeof(T) == 1 ? 0x80808080 : 0x80008000;

template <Integer T>
u32 sum_of(u32 a, u32 b) {
  return ((a & ~top_bits<T>)+(b & ~top_bits<T>)) ^ ((a ^ b) & top_bits<T>);
}

template <Integer T>
u32 difference_of(u32 a, u32 b) {
  return ((a | top_bits<T>)-(b & ~top_bits<T>)) ^ ((a ^ ~b) & top_bits<T>);
}

template <Integer T>
u32 product_of(u32 a, u32 b) {
  if constexpr (sizeof(T) == 2) {
    return __byte_perm(a * b, (a >> 16) * (b >> 16), 0x5410);
  } else {
    const auto product = [&](int byte) { return __dp4a(a, b & 0xFFU << 8 * byte, 0U); };
    return __byte_perm(__byte_perm(a * b, product(1), 0x40), __byte_perm(product(2), product(3), 0x40), 0x5410);
  }
}

// These round once. A float has so many digits that rounding to it first, as the CPU does, gives the same.

template <OneOf<Half> T>
u32 sum_of(u32 a, u32 b) {
  asm("add.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

template <OneOf<Half> T>
u32 difference_of(u32 a, u32 b) {
  asm("sub.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

template <OneOf<Half> T>
u32 product_of(u32 a, u32 b) {
  asm("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

/// Two floats, each rounded to a half type.
template <OneOf<Half, BFloat> T>
u32 pack(float low, float high) {
#if __CUDA_ARCH__ >= 800
  u32 word;
  if constexpr (same<T, Half>) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
  }
  return word;
#else
  return static_cast<u32>(convert<T>(low)) | static_cast<u32>(convert<T>(high)) << 16;
#endif
}

template <class T, int VectorWidth>
Vector<T, VectorWidth> narrow(const Vector<float, VectorWidth>& wide) {
  VectorWords<T, VectorWidth> words;
#pragma unroll
  for (int i = 0; i < VectorWidth; i += 2)
    words.component[i / 2] = pack<T>(wide.component[i], wide.component[i + (VectorWidth > 1 ? 1 : 0)]);
  return vector_from<T, VectorWidth>(words);
}

/// Before sm_90, BFloat has no other packed arithmetic. Each caller makes the product or the sum exact.
inline u32 bfloat_fma(u32 a, u32 b, u32 c) {
#if __CUDA_ARCH__ >= 800
  asm("fma.rn.bf16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
  return a;
#else
  const auto part = [=](int shift) {
    const auto of = [=](u32 word) { return widen(static_cast<BFloat>(word >> shift)); };
    return __fmaf_rn(of(a), of(b), of(c));
  };
  return pack<BFloat>(part(0), part(16));
#endif
}

inline constexpr u32 bfloat_ones = 0x3F803F80;

template <OneOf<BFloat> T>
u32 sum_of(u32 a, u32 b) {
  return bfloat_fma(a, bfloat_ones, b);
}

template <OneOf<BFloat> T>
u32 difference_of(u32 a, u32 b) {
  return bfloat_fma(b, bfloat_ones | top_bits<T>, a);
}

/// Adding -0.0 keeps the sign of a zero.
template <OneOf<BFloat> T>
u32 product_of(u32 a, u32 b) {
  return bfloat_fma(a, b, top_bits<T>);
}

// Older NVRTCs take no overloaded function as a template's argument.

template <class T>
u32 add(u32 a, u32 b) {
  return sum_of<T>(a, b);
}

template <class T>
u32 subtract(u32 a, u32 b) {
  return difference_of<T>(a, b);
}

template <class T>
u32 multiply(u32 a, u32 b) {
  return product_of<T>(a, b);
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
