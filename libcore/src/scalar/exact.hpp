// The functions in which a device's own library will not do as it is. CUDA's powers and logarithms miss whole results,
// so that the floor of log2(8) would be 2.
#pragma once

#include "scalar/circular.hpp"
#include "scalar/elements.hpp"

namespace curium::scalar::exact {

#ifdef __CUDACC_RTC__

/// A product as the sum of two doubles, of which the second is what the first rounded away.
struct Product {
  double high;
  double low;

  Product times(Product other) const {
    const double rounded = high * other.high;
    return {rounded, ::fma(high, other.high, -rounded) + (high * other.low + low * other.high)};
  }
};

inline double pow(double base, double exponent) {
  if (exponent == 0.5 && base > 0) return ::sqrt(base);
  const double count = ::fabs(exponent);
  if (count <= 64 && count == ::trunc(count)) {
    Product result{1, 0};
    Product factor{base, 0};
    for (int rest = static_cast<int>(count); rest != 0; rest >>= 1) {
      if ((rest & 1) != 0) result = result.times(factor);
      factor = factor.times(factor);
    }
    const double power = result.high + result.low;
    if (::fabs(power) > 0x1p-900 && ::fabs(power) < 0x1p900) return exponent < 0 ? 1 / power : power;
  }
  return ::pow(base, exponent);
}

inline float pow(float base, float exponent) { return ::pow(base, exponent); }

template <Float T>
T whole_if_exact(T logarithm, double base, T x) {
  const T whole = ::rint(logarithm);
  if (!(::fabs(logarithm - whole) < T{0x1p-12})) return logarithm;
  return static_cast<T>(base == 2 ? ::exp2(double{whole}) : pow(base, double{whole})) == x ? whole : logarithm;
}

template <Float T>
T log2(T x) {
  return whole_if_exact(::log2(x), 2, x);
}
template <Float T>
T log10(T x) {
  return whole_if_exact(::log10(x), 10, x);
}

using ::exp;

/// Between this and its reciprocal, no step of a division overflows or underflows.
constexpr float far = 0x1p62F;

inline float reciprocal(float x) {
  float rough;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(rough) : "f"(x));
  return ::fmaf(rough, ::fmaf(-x, rough, 1), rough);
}

inline float quotient_of(float a, float b, float inverse) {
  return ::fmaf(::fmaf(-b, a * inverse, a), inverse, a * inverse);
}

inline bool is_moderate(float x) { return (::fabs(x) >= 1 / far) & (::fabs(x) <= far); }

inline __noinline__ float divide_extremes(float a, float b, float inverse) {
  if (!(is_moderate(b) && ::fabs(a) <= far)) return a / b;
  // Scaling back rounds a subnormal again. That is wrong only at a tie which the first rounding made, and there the
  // remainder says which way to go.
  constexpr float scale = 0x1p87F;
  constexpr float half_step = 0x1p-63F;
  float quotient = quotient_of(a * scale, b, inverse);
  const float error = ::fmaf(-b, quotient, a * scale) * inverse;
  if (::fabs(::fmaf(quotient * (1 / scale), -scale, quotient)) == half_step && error != 0)
    quotient += ::copysignf(half_step, error);
  return ::copysignf(quotient * (1 / scale), a * inverse);
}

/// Correctly rounded, by the steps of CUDA's own division. That one leaves zeros and tiny numerators, which a softmax
/// is full of, to a routine that takes up to five times as long; and here the compiler can share a divisor's
/// reciprocal.
inline float divide(float a, float b) {
  const float inverse = reciprocal(b);
  return is_moderate(a) & is_moderate(b) ? quotient_of(a, b, inverse) : divide_extremes(a, b, inverse);
}
inline double divide(double a, double b) { return a / b; }

// A kernel has one copy of the code for large angles, however many uses it has.
inline __noinline__ float turned_sine_of_large(float x, u32 right_angles) {
  float sine;
  float cosine;
  ::sincosf(x, &sine, &cosine);
  return right_angles == 0 ? sine : cosine;
}
inline __noinline__ float tan_of_large(float x) { return ::tan(x); }

inline float sin(float x) { return ::fabs(x) >= large_angle ? turned_sine_of_large(x, 0) : turned_sine(x, 0); }
inline float cos(float x) { return ::fabs(x) >= large_angle ? turned_sine_of_large(x, 1) : turned_sine(x, 1); }
inline float tan(float x) { return ::fabs(x) >= large_angle ? tan_of_large(x) : ::tan(x); }

inline double sin(double x) { return ::sin(x); }
inline double cos(double x) { return ::cos(x); }
inline double tan(double x) { return ::tan(x); }

#else

using ::cos, ::log10, ::log2, ::pow, ::sin, ::tan;

template <Float T>
T divide(T a, T b) {
  return a / b;
}

inline double exp(double x) { return ::exp(x); }

/// The vector routine for float is over an ulp off, which gradient checks written for Numo notice.
inline float exp(float x) { return static_cast<float>(::exp(static_cast<double>(x))); }

#endif

}  // namespace curium::scalar::exact
