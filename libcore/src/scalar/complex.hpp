// Complex arithmetic and the elementary functions of a complex number.
#pragma once

#include "scalar/elements.hpp"
#include "scalar/exact.hpp"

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
  const bool is_small = ::fabs(z.re) + ::fabs(z.im) < 1;  // halving a subnormal number would lose it
  const Complex<T> half = is_small ? scale(z, 0x1p63) : scale(z, 0.5);
  const T larger = ::sqrt(::fabs(half.re) + abs(half)) * (is_small ? T{0x1p-32} : T{1});
  const T smaller = ::fabs(z.im) / (2 * larger);
  if (z.re >= 0) return {larger, ::copysign(smaller, z.im)};
  return {smaller, z.im < 0 ? -larger : larger};  // on the cut, either zero takes the upper side, as in Numo
}

/// It is zero at an angle of zero even if `magnitude` is infinite, so a real argument has a real result.
template <Float T>
T times_sine(T magnitude, T angle) {
  return angle == 0 ? angle * ::copysign(T{1}, magnitude) : magnitude * ::sin(angle);
}
template <Float T>
Complex<T> polar(T magnitude, T angle) {
  return {magnitude * ::cos(angle), times_sine(magnitude, angle)};
}

template <Float T>
Complex<T> exp(Complex<T> z) {
  return polar(::exp(z.re), z.im);
}
template <Float T>
Complex<T> exp2(Complex<T> z) {
  return polar(::exp2(z.re), z.im * static_cast<T>(ln2));
}
template <Float T>
Complex<T> exp10(Complex<T> z) {
  return polar(exact::pow(T{10}, z.re), z.im * static_cast<T>(ln10));
}

/// Near 1, rounding the magnitude would lose most of its logarithm.
template <Float T>
Complex<T> log(Complex<T> z) {
  const bool is_near_one = ::fabs(z.re - 1) < T{0.5} && ::fabs(z.im) < 1;
  return {is_near_one ? ::log1p((z.re - 1) * (z.re + 1) + z.im * z.im) / 2 : ::log(abs(z)), arg(z)};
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
  return polar(::cbrt(abs(z)), arg(z) / 3);
}

template <Float T>
Complex<T> sinh(Complex<T> z) {
  return {::sinh(z.re) * ::cos(z.im), times_sine(::cosh(z.re), z.im)};
}
template <Float T>
Complex<T> cosh(Complex<T> z) {
  return {::cosh(z.re) * ::cos(z.im), times_sine(::sinh(z.re), z.im)};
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

/// The distance to the pole is never squared, which would underflow close to it.
template <Float T>
Complex<T> atanh(Complex<T> z) {
  const T x = ::fabs(z.re);
  const T distance = ::hypot(1 - x, z.im);
  if (distance == infinity<T>()) return {::copysign(T{0}, z.re), ::atan2(::copysign(T{1}, z.im), T{0})};
  const T real = distance < T{0.5} ? (::log(::hypot(1 + x, z.im)) - ::log(distance)) / 2
                                   : ::log1p(4 * (x / distance) / distance) / 4;
  return {::copysign(real, z.re), ::atan2(z.im, ((1 - x) * (1 + x) - z.im * z.im) / 2) / 2};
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
