// What each row of op_table.def does to one widened element, on either device.
// Every function is total: no input traps or is undefined.
#pragma once

#include "scalar/complex.hpp"
#include "scalar/elements.hpp"
#include "scalar/exact.hpp"

namespace curium::scalar {

using ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cosh, ::erf, ::erfc;
using ::exp2, ::expm1, ::hypot, ::log, ::log1p;
using ::sinh, ::sqrt, ::tanh, ::tgamma;
using exact::cos, exact::exp, exact::log10, exact::log2, exact::sin, exact::tan;

/// The value in a type whose arithmetic wraps, where a signed integer's overflow is undefined.
template <Real T>
auto wrapping(T x) {
  if constexpr (Float<T>) {
    return x;
  } else if constexpr (sizeof(T) == 8) {
    return static_cast<u64>(x);
  } else {
    return static_cast<u32>(static_cast<i32>(x));
  }
}

// Arithmetic

template <Real T>
T add(T a, T b) {
  return static_cast<T>(wrapping(a) + wrapping(b));
}
template <Real T>
T subtract(T a, T b) {
  return static_cast<T>(wrapping(a) - wrapping(b));
}
template <Real T>
T multiply(T a, T b) {
  return static_cast<T>(wrapping(a) * wrapping(b));
}
template <Real T>
T negate(T x) {
  return static_cast<T>(-wrapping(x));
}
template <class T>
T square(T x) {
  return multiply(x, x);
}

template <Float T>
T divide(T a, T b) {
  return exact::divide(a, b);
}
template <Integer T>
T divide(T a, T b) {
#ifdef __CUDACC_RTC__
  if constexpr (sizeof(T) <= 2) {
    // The excess outweighs the reciprocal's error, but is too little to carry a quotient to the next integer.
    float inverse = b;
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(inverse));
    return static_cast<T>(__float2int_rz(a * (b == 0 ? 0 : inverse * (1 + 0x1p-20F))));
  }
#endif
  if (Signed<T> && b == static_cast<T>(-1)) return negate(a);
#ifndef __CUDACC_RTC__
  // A CPU divides vectors of floats alone. These are so wide that rounding never carries a quotient to an integer.
  if constexpr (sizeof(T) <= 2) return b == 0 ? T{0} : static_cast<T>(static_cast<float>(a) / static_cast<float>(b));
  if constexpr (sizeof(T) == 4) return b == 0 ? T{0} : static_cast<T>(static_cast<double>(a) / static_cast<double>(b));
#endif
  return b == 0 ? T{0} : static_cast<T>(a / b);
}
template <class T>
T reciprocal(T x) {
  return divide(convert<T>(1), x);
}

template <Float T>
T modulo(T a, T b) {
  return ::fmod(a, b);
}
template <Integer T>
T modulo(T a, T b) {
  return subtract(a, multiply(divide(a, b), b));
}

template <class T>
T power_by_squaring(T base, u64 count) {
  T result = convert<T>(1);
  for (; count != 0; count >>= 1) {
    if ((count & 1) != 0) result = multiply(result, base);
    base = square(base);
  }
  return result;
}

template <Float T>
T power(T base, T exponent) {
  return exact::pow(base, exponent);
}
template <Integer T>
T power(T base, T exponent) {
  if constexpr (Signed<T>) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
  }
  return power_by_squaring(base, static_cast<u64>(exponent));
}
template <Float T>
Complex<T> power(Complex<T> base, Complex<T> exponent) {
  const T count = ::fabs(exponent.re);
  if (exponent.im == 0 && count <= 1024 && count == ::trunc(count)) {
    const Complex<T> product = power_by_squaring(base, static_cast<u64>(count));
    return exponent.re < 0 ? reciprocal(product) : product;
  }
  if (base.re == 0 && base.im == 0 && exponent.re > 0) return {0, 0};
  return exp(multiply(exponent, log(base)));
}

template <Float T>
T abs(T x) {
  return ::fabs(x);
}
template <Signed T>
T abs(T x) {
  return x < 0 ? negate(x) : x;
}
template <Unsigned T>
T abs(T x) {
  return x;
}

template <Real T>
T sign(T x) {
  if (x > 0) return 1;
  if (x == 0) return 0;
  return x == x ? static_cast<T>(-1) : x;
}
template <Float T>
Complex<T> sign(Complex<T> z) {
  return {sign(z.re), sign(z.im)};
}

template <Float T>
T copysign(T magnitude, T sign) {
  return ::copysign(magnitude, sign);
}
template <Float T>
Complex<T> copysign(Complex<T> a, Complex<T> b) {
  return {copysign(a.re, b.re), copysign(a.im, b.im)};
}

#define CURIUM_ROUNDING(function)                \
  template <Integer T>                           \
  T function(T x) {                              \
    return x;                                    \
  }                                              \
  template <Float T>                             \
  T function(T x) {                              \
    return ::function(x);                        \
  }                                              \
  template <Float T>                             \
  Complex<T> function(Complex<T> z) {            \
    return {::function(z.re), ::function(z.im)}; \
  }
CURIUM_ROUNDING(floor)
CURIUM_ROUNDING(ceil)
CURIUM_ROUNDING(round)
CURIUM_ROUNDING(trunc)
CURIUM_ROUNDING(rint)
#undef CURIUM_ROUNDING

template <Float T>
T fraction(T x) {
  return ::copysign(abs(x) == infinity<T>() ? T{0} : x - trunc(x), x);
}

// Comparison

template <class T>
  requires(!AnyComplex<T>)
bool equal(T a, T b) {
  return a == b;
}
template <class T>
bool not_equal(T a, T b) {
  return !equal(a, b);
}
template <class T>
bool less(T a, T b) {
  return a < b;
}
template <class T>
bool less_equal(T a, T b) {
  return a <= b;
}
template <class T>
bool greater(T a, T b) {
  return a > b;
}
template <class T>
bool greater_equal(T a, T b) {
  return a >= b;
}

template <class T>
bool nearly_equal(T a, T b) {
  if constexpr (Integer<T>) {
    return a == b;
  } else {
    using Part = decltype(abs(a));
    constexpr Part epsilon = same<Part, float> ? 0x1p-23 : 0x1p-52;
    const Part distance = abs(subtract(a, b));
    return distance < infinity<Part>() && distance <= abs(a) * (2 * epsilon) + abs(b) * (2 * epsilon);
  }
}

template <class T>
bool is_nan(T x) {
  return !equal(x, x);
}
template <Float T>
bool is_pos_inf(T x) {
  return x == infinity<T>();
}
template <Float T>
bool is_pos_inf(Complex<T> z) {
  return is_pos_inf(z.re) || is_pos_inf(z.im);
}
template <class T>
bool is_neg_inf(T x) {
  return is_pos_inf(negate(x));
}
template <class T>
bool is_inf(T x) {
  return is_pos_inf(x) || is_neg_inf(x);
}
template <class T>
bool is_finite(T x) {
  return !is_nan(x) && !is_inf(x);
}
template <Float T>
bool sign_bit(T x) {
  return copysign(T{1}, x) < 0;
}

/// These two pass over a NaN, and the next two return it.
template <class T>
T minimum(T a, T b) {
  return b < a || is_nan(a) ? b : a;
}
template <class T>
T maximum(T a, T b) {
  return b > a || is_nan(a) ? b : a;
}
template <class T>
T minimum_or_nan(T a, T b) {
  return b < a || is_nan(b) ? b : a;
}
template <class T>
T maximum_or_nan(T a, T b) {
  return b > a || is_nan(b) ? b : a;
}

// Logic

template <class T>
T bit_and(T a, T b) {
  return static_cast<T>(a & b);
}
template <class T>
T bit_or(T a, T b) {
  return static_cast<T>(a | b);
}
template <class T>
T bit_xor(T a, T b) {
  return static_cast<T>(a ^ b);
}
template <Integer T>
T bit_not(T x) {
  return static_cast<T>(~x);
}
inline bool bit_not(bool x) { return !x; }

/// A count that is negative, or the type's width or more, shifts every bit out.
template <Integer T>
bool is_shift_count(T count) {
  return wrapping(count) < 8 * sizeof(T);
}
template <Integer T>
T shift_left(T x, T count) {
  return is_shift_count(count) ? static_cast<T>(wrapping(x) << count) : T{0};
}
template <Integer T>
T shift_right(T x, T count) {
  if (is_shift_count(count)) return static_cast<T>(x >> count);
  return Signed<T> ? static_cast<T>(x >> (8 * sizeof(T) - 1)) : T{0};
}

template <class T>
T where(bool condition, T a, T b) {
  return condition ? a : b;
}

// Parts of a number

template <Real T>
T real(T x) {
  return x;
}
template <Float T>
T real(Complex<T> z) {
  return z.re;
}
template <Real T>
T imag(T /*x*/) {
  return 0;
}
template <Float T>
T imag(Complex<T> z) {
  return z.im;
}
template <Real T>
T conj(T x) {
  return x;
}
template <Float T>
Complex<T> conj(Complex<T> z) {
  return {z.re, -z.im};
}
template <Float T>
Complex<T> make_complex(T re, T im) {
  return {re, im};
}

template <Float T>
T mantissa(T x) {
  int unused = 0;
  return ::frexp(x, &unused);
}
template <Float T>
i32 exponent(T x) {
  int result = 0;
  ::frexp(x, &result);
  return is_finite(x) ? result : 0;
}

// Maths functions that the C library lacks in this form

/// A Newton step makes the root of a perfect cube exact.
template <Float T>
T cbrt(T x) {
  const T root = ::cbrt(x);
  return root == 0 || is_inf(root) ? root : root + (x / (root * root) - root) / 3;
}
/// Unlike the libraries' exp10, pow is exact at whole exponents.
template <Float T>
T exp10(T x) {
  return power(T{10}, x);
}
template <class T>
T sinc(T x) {
  return equal(x, T{}) ? convert<T>(1) : divide(sin(x), x);
}
template <Float T>
T ldexp(T x, T exponent) {
  return ::ldexp(x, saturate<i16>(exponent));
}

#ifdef __CUDACC_RTC__

using ::erfinv, ::lgamma;

#else

/// The C library's plain lgamma sets a global variable.
template <Float T>
T lgamma(T x) {
  int sign = 0;
  return static_cast<T>(::lgamma_r(x, &sign));
}

/// Winitzki's estimate, refined by Halley's method. Near 1 the residual comes from erfc, which keeps its digits.
template <Float T>
T erfinv(T value) {
  constexpr double shape = 0.147;
  const double x = abs(value);
  if (!(x < 1)) return x == 1 ? copysign(infinity<T>(), value) : not_a_number<T>();
  const double logarithm = ::log((1 - x) * (1 + x));
  const double centre = M_2_PI / shape + logarithm / 2;
  double y = ::sqrt(maximum(::sqrt(centre * centre - logarithm / shape) - centre, 0.0));
  for (int step = 0; step < 3; ++step) {
    const double newton = (x < 0.5 ? ::erf(y) - x : (1 - x) - ::erfc(y)) / (M_2_SQRTPI * ::exp(-y * y));
    y -= newton / (1 + y * newton);
  }
  return copysign(static_cast<T>(y), value);
}

#endif

}  // namespace curium::scalar
