// The element types and the conversions between them.
// The headers of this folder are compiled by the host compiler and, as embedded text, by NVRTC,
// which has no standard library.
#pragma once

#ifndef __CUDACC_RTC__
#include <math.h>  // NOLINT(modernize-deprecated-headers): like NVRTC, it has global overloads for float
#endif

namespace curium::scalar {

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long;

enum class Bit : u8 {};
enum class Half : u16 {};
enum class BFloat : u16 {};

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re;
  T im;
};

using f32 = float;
using f64 = double;
using c32 = Complex<float>;
using c64 = Complex<double>;

template <class A, class B>
inline constexpr bool same = false;
template <class A>
inline constexpr bool same<A, A> = true;

template <class T, class... Options>
concept OneOf = (same<T, Options> || ...);

template <class T>
concept Signed = OneOf<T, i8, i16, i32, i64>;
template <class T>
concept Unsigned = OneOf<T, u8, u16, u32, u64>;
template <class T>
concept Integer = Signed<T> || Unsigned<T>;
template <class T>
concept Float = OneOf<T, float, double>;
template <class T>
concept Real = Integer<T> || Float<T>;
template <class T>
concept AnyComplex = OneOf<T, Complex<float>, Complex<double>>;

template <Integer T>
inline constexpr T highest = static_cast<T>(~u64{0} >> (64 - 8 * sizeof(T) + (Signed<T> ? 1 : 0)));
template <Integer T>
inline constexpr T lowest = static_cast<T>(~highest<T>);

#ifdef __CUDACC_RTC__

inline u32 bits_of(float x) { return __float_as_uint(x); }
inline float float_from(u32 bits) { return __uint_as_float(bits); }

inline float widen(Half x) {
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(static_cast<u16>(x)));
  return result;
}

inline Half to_half(float x) {
  u16 result;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result) : "f"(x));
  return Half{result};
}

inline Half to_half(double x) {
  u16 result;
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(result) : "d"(x));
  return Half{result};
}

#else

inline u32 bits_of(float x) { return __builtin_bit_cast(u32, x); }
inline float float_from(u32 bits) { return __builtin_bit_cast(float, bits); }

#ifdef __aarch64__
using HostHalf = __fp16;  // g++ 12 has no _Float16 there
#else
using HostHalf = _Float16;
#endif

inline float widen(Half x) { return __builtin_bit_cast(HostHalf, x); }
inline Half to_half(float x) { return __builtin_bit_cast(Half, static_cast<HostHalf>(x)); }

#endif

template <Float T>
T infinity() {
  return float_from(0x7F800000U);
}

template <Float T>
T not_a_number() {
  return float_from(0x7FC00000U);
}

/// An element as the type that arithmetic on it is done in.
template <class T>
T widen(T x) {
  return x;
}
inline bool widen(Bit x) { return x != Bit{0}; }
inline float widen(BFloat x) { return float_from(static_cast<u32>(x) << 16); }

template <class T>
using Widened = decltype(widen(T{}));

inline BFloat to_bfloat(float x) {
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800
  u32 pair;  // the packed conversion has the higher throughput
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(x), "f"(0.0F));
  return static_cast<BFloat>(pair >> 16);
#else
  const u32 bits = bits_of(x);
  const u32 nearest_even = bits + 0x7FFFU + ((bits >> 16) & 1U);
  return static_cast<BFloat>((x == x ? nearest_even : bits | 0x400000U) >> 16);
#endif
}

/// Narrows towards zero and sets the last bit if that was inexact, so that rounding the float to
/// 16 bits gives what rounding the original would have.
template <class From>
float round_to_odd(From x) {
  if constexpr (same<From, float> || sizeof(From) <= 2) {
    return static_cast<float>(x);
  } else if constexpr (Integer<From> && sizeof(From) == 8) {
    // A double would round it first. Where it is that large, its low bits need only be seen as not all 0.
    const bool is_large = x > From{1} << 53 || (Signed<From> && x < static_cast<From>(-(i64{1} << 53)));
    return round_to_odd(static_cast<double>(is_large && (x & 0xFFF) != 0 ? (x & ~From{0xFFF}) | 0x800 : x));
  } else {
    const auto exact = static_cast<double>(x);
    const auto nearest = static_cast<float>(exact);
    if (nearest == exact || exact != exact) return nearest;
    return float_from((bits_of(nearest) - (::fabs(nearest) > ::fabs(exact) ? 1U : 0U)) | 1U);
  }
}

template <Integer To, Float From>
To saturate(From x) {
  const bool too_high = x >= static_cast<From>(highest<To>);
  const bool too_low = x <= static_cast<From>(lowest<To>);
  const From safe = too_high || too_low || x != x ? From{0} : x;
  const To bounded_below = too_low ? lowest<To> : static_cast<To>(safe);
  return too_high ? highest<To> : bounded_below;
}

/// Converts a widened value to an element type. A complex value gives its real part to a real type.
template <class To, class From>
To convert(From x) {
  if constexpr (same<To, From>) {
    return x;
  } else if constexpr (AnyComplex<To>) {
    using Part = decltype(To{}.re);
    if constexpr (AnyComplex<From>) {
      return {static_cast<Part>(x.re), static_cast<Part>(x.im)};
    } else {
      return {static_cast<Part>(x), Part{0}};
    }
  } else if constexpr (AnyComplex<From>) {
    return convert<To>(x.re);
  } else if constexpr (same<To, Bit>) {
    return static_cast<Bit>(x != From{0});
  } else if constexpr (same<To, Half>) {
#ifdef __CUDACC_RTC__
    if constexpr (same<From, double>) return to_half(x);  // a third of the conversions, which are slow there
#endif
    return to_half(round_to_odd(x));
  } else if constexpr (same<To, BFloat>) {
    return to_bfloat(round_to_odd(x));
#ifdef __CUDACC_RTC__
  } else if constexpr (same<To, float> && Integer<From> && sizeof(From) <= 2) {
    // In the low bits of a float, which takes an addition of each kind where a conversion takes as long as eight.
    return float_from(0x4B400000 + x) - 0x1.8p23F;
#endif
  } else if constexpr (Integer<To> && Float<From>) {
    return saturate<To>(x);
  } else {
    return static_cast<To>(x);
  }
}

}  // namespace curium::scalar
