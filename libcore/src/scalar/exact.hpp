// The functions in which a device's own library will not do as it is. CUDA's powers and logarithms miss whole results,
// so that the floor of log2(8) would be 2.
#pragma once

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

// From this size on, CUDA reduces an angle with long code. One copy of that, in place of one at each use, takes a third
// off the time to compile. The results are the same.
inline constexpr float large_angle = 105615;

#define CURIUM_CIRCULAR(name)                                                                      \
  inline __noinline__ float name##_of_large(float x) { return ::name(x); }                         \
  inline float name(float x) { return ::fabs(x) >= large_angle ? name##_of_large(x) : ::name(x); } \
  inline double name(double x) { return ::name(x); }
CURIUM_CIRCULAR(sin)
CURIUM_CIRCULAR(cos)
CURIUM_CIRCULAR(tan)
#undef CURIUM_CIRCULAR

#else

using ::cos, ::log10, ::log2, ::pow, ::sin, ::tan;

inline double exp(double x) { return ::exp(x); }

/// The vector routine for float is over an ulp off, which gradient checks written for Numo notice.
inline float exp(float x) { return static_cast<float>(::exp(static_cast<double>(x))); }

#endif

}  // namespace curium::scalar::exact
