// Complex arithmetic and the elementary functions of a complex number.
#pragma once

#include "scalar/elements.hpp"

namespace curium::scalar {

inline constexpr double ln2 = 0.693147180559945309417;   // NOLINT(modernize-use-std-numbers)
inline constexpr double ln10 = 2.302585092994045684018;  // NOLINT(modernize-use-std-numbers)

template <Float T>
Complex<T> add(Complex<T> a, Complex<T> b) {
  return {a.re + b.re, a.im + b.im};
}
template <Float T>
Complex<T> subtract(Complex<T> a, Complex<T> b) {
  return {a.re - b.re, a.im - b.im};
}
template <Float T>
Complex<T> multiply(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
template <Float T>
Complex<T> negate(Complex<T> z) {
  return {-z.re, -z.im};
}
template <Float T>
Complex<T> scale(Complex<T> z, double factor) {
  return {z.re * static_cast<T>(factor), z.im * static_cast<T>(factor)};
}
template <Float T>
Complex<T> times_i(Complex<T> z) {
  return {-z.im, z.re};
}
template <Float T>
Complex<T> over_i(Complex<T> z) {
  return {z.im, -z.re};
}
template <Float T>
bool equal(Complex<T> a, Complex<T> b) {
  return a.re == b.re && a.im == b.im;
}
template <Float T>
T abs(Complex<T> z) {
  return ::hypot(z.re, z.im);
}
template <Float T>
T arg(Complex<T> z) {
  return ::atan2(z.im, z.re);
}

/// Smith's method, which does not overflow where the divisor's squared magnitude would.
template <Float T>
Complex<T> divide(Complex<T> a, Complex<T> b) {
  if (::fabs(b.re) < ::fabs(b.im)) {
    a = over_i(a);
    b = over_i(b);
  }
  const T ratio = b.im / b.re;
  const T denominator = b.re + b.im * ratio;
  return {(a.re + a.im * ratio) / denominator, (a.im - a.re * ratio) / denominator};
}

template <Float T>
Complex<T> sqrt(Complex<T> z) {
  if (::fabs(z.im) == infinity<T>()) return {infinity<T>(), z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const T larger = ::sqrt(::fabs(z.re) / 2 + abs(scale(z, 0.5)));
  const T smaller = ::fabs(z.im) / (2 * larger);
  if (z.re >= 0) return {larger, ::copysign(smaller, z.im)};
  return {smaller, z.im < 0 ? -larger : larger};  // on the cut, either zero takes the upper side, as in Numo
}

template <Float T>
Complex<T> exp(Complex<T> z) {
  const T magnitude = ::exp(z.re);
  if (z.im == 0) return {magnitude, z.im};
  return {magnitude * ::cos(z.im), magnitude * ::sin(z.im)};
}

template <Float T>
Complex<T> log(Complex<T> z) {
  return {::log(abs(z)), arg(z)};
}
template <Float T>
Complex<T> exp2(Complex<T> z) {
  return exp(scale(z, ln2));
}
template <Float T>
Complex<T> exp10(Complex<T> z) {
  return exp(scale(z, ln10));
}
template <Float T>
Complex<T> log2(Complex<T> z) {
  return scale(log(z), 1 / ln2);
}
template <Float T>
Complex<T> log10(Complex<T> z) {
  return scale(log(z), 1 / ln10);
}
template <Float T>
Complex<T> cbrt(Complex<T> z) {
  const T magnitude = ::cbrt(abs(z));
  const T angle = arg(z) / 3;
  return {magnitude * ::cos(angle), magnitude * ::sin(angle)};
}

template <Float T>
Complex<T> sinh(Complex<T> z) {
  return {::sinh(z.re) * ::cos(z.im), ::cosh(z.re) * ::sin(z.im)};
}
template <Float T>
Complex<T> cosh(Complex<T> z) {
  return {::cosh(z.re) * ::cos(z.im), ::sinh(z.re) * ::sin(z.im)};
}

/// By the addition formula, since both tangents stay finite where sinh and cosh overflow.
template <Float T>
Complex<T> tanh(Complex<T> z) {
  const T hyperbolic = ::tanh(z.re);
  const T circular = ::tan(z.im);
  const T secant = 1 / ::cosh(z.re);
  const T denominator = 1 + hyperbolic * hyperbolic * circular * circular;
  return {hyperbolic * (1 + circular * circular) / denominator, circular * secant * secant / denominator};
}

template <Float T>
Complex<T> sin(Complex<T> z) {
  return over_i(sinh(times_i(z)));
}
template <Float T>
Complex<T> cos(Complex<T> z) {
  return cosh(times_i(z));
}
template <Float T>
Complex<T> tan(Complex<T> z) {
  return over_i(tanh(times_i(z)));
}

// The inverse functions use Kahan's forms in sqrt(1 - z) and sqrt(1 + z), which do not cancel.

template <Float T>
Complex<T> asin(Complex<T> z) {
  const Complex<T> below = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> above = sqrt(Complex<T>{1 + z.re, z.im});
  return {::atan2(z.re, below.re * above.re - below.im * above.im), ::asinh(below.re * above.im - below.im * above.re)};
}

template <Float T>
Complex<T> acos(Complex<T> z) {
  const Complex<T> below = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> above = sqrt(Complex<T>{1 + z.re, z.im});
  return {2 * ::atan2(below.re, above.re), ::asinh(above.re * below.im - above.im * below.re)};
}

/// Numo's branch, log(z + sqrt(z * z - 1)), which in the left half-plane negates the principal value.
template <Float T>
Complex<T> acosh(Complex<T> z) {
  const Complex<T> below = sqrt(Complex<T>{z.re - 1, z.im});
  const Complex<T> above = sqrt(Complex<T>{z.re + 1, z.im});
  const Complex<T> principal{::asinh(below.re * above.re + below.im * above.im), 2 * ::atan2(below.im, above.re)};
  if (z.re > 0 || (z.re == 0 && z.im >= 0)) return principal;
  return {-principal.re, z.im == 0 ? principal.im : -principal.im};
}

template <Float T>
Complex<T> atanh(Complex<T> z) {
  const T x = ::fabs(z.re);
  const T gap = 1 - x;
  return {::copysign(::log1p(4 * x / (gap * gap + z.im * z.im)) / 4, z.re),
          ::atan2(2 * z.im, gap * (1 + x) - z.im * z.im) / 2};
}

template <Float T>
Complex<T> asinh(Complex<T> z) {
  return times_i(asin(over_i(z)));
}
template <Float T>
Complex<T> atan(Complex<T> z) {
  return over_i(atanh(times_i(z)));
}

}  // namespace curium::scalar
