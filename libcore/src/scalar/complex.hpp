// Complex arithmetic and the elementary functions of a complex number. Infinities follow Annex G of the C standard: a
// number with one infinite part is infinite, even if the other is NaN.
#pragma once

#include "scalar/elements.hpp"
#include "scalar/exact.hpp"

namespace curium::scalar {

// For what few elements need: a kernel has one copy of it, out of the way.
// NVRTC 12.2 crashes on sm_90 when such a function is given a constant part, so there it is inlined.
#if defined(__CUDACC_RTC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ <= 1202
#define CURIUM_COLD __forceinline__
#elif defined(__CUDACC_RTC__)
#define CURIUM_COLD __noinline__
#else
#define CURIUM_COLD [[gnu::noinline, gnu::cold]]
#endif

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

template <Float T>
bool is_infinite(Complex<T> z) {
  return ::fabs(z.re) == infinity<T>() || ::fabs(z.im) == infinity<T>();
}
template <Float T>
bool is_bounded(T x) {
  return ::fabs(x) < infinity<T>();
}

/// For an infinite number, where it points: each part is 0 or 1 with its sign. Any other loses its NaNs.
template <Float T>
Complex<T> direction(Complex<T> z) {
  const auto part = [&](T x) {
    return is_infinite(z) || x != x ? ::copysign(::fabs(x) == infinity<T>() ? T{1} : T{0}, x) : x;
  };
  return {part(z.re), part(z.im)};
}

template <Float T>
Complex<T> textbook_product(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// For operands whose textbook product has a NaN.
template <Float T>
CURIUM_COLD Complex<T> careful_product(Complex<T> a, Complex<T> b) {
  if (b.im == 0) return {a.re * b.re, a.im == 0 ? a.im : a.im * b.re};
  if (a.im == 0) return {a.re * b.re, a.re * b.im};
  const Complex<T> product = textbook_product(a, b);
  if (product.re == product.re || product.im == product.im || !(is_infinite(a) || is_infinite(b))) return product;
  return scale(textbook_product(direction(a), direction(b)), infinity<T>());
}

template <Float T>
Complex<T> multiply(Complex<T> a, Complex<T> b) {
  const Complex<T> product = textbook_product(a, b);
  return __builtin_expect(equal(product, product), 1) ? product : careful_product(a, b);
}

/// Smith's method, which does not overflow where the divisor's squared magnitude would.
template <Float T>
Complex<T> smith_quotient(Complex<T> a, Complex<T> b) {
  if (::fabs(b.re) < ::fabs(b.im)) {
    a = over_i(a);
    b = over_i(b);
  }
  const T ratio = b.im / b.re;
  const T denominator = b.re + b.im * ratio;
  return {(a.re + a.im * ratio) / denominator, (a.im - a.re * ratio) / denominator};
}

/// For a divisor of 0, and for operands that are not finite or nearly so.
template <Float T>
CURIUM_COLD Complex<T> careful_quotient(Complex<T> a, Complex<T> b) {
  if (is_infinite(b) && is_bounded(a.re) && is_bounded(a.im))
    return scale(smith_quotient(scale(a, 0.25), direction(b)), 0);
  if (b.im == 0) return {a.re / b.re, a.im / b.re};
  if (is_infinite(a) && is_bounded(b.re) && is_bounded(b.im))
    return scale(textbook_product(direction(a), Complex<T>{b.re, -b.im}), infinity<T>());
  return smith_quotient(scale(a, 0.5), scale(b, 0.5));
}

/// It has a NaN where care is needed.
template <Float T>
Complex<T> quick_quotient(Complex<T> a, Complex<T> b) {
  const bool is_ordinary = is_bounded(::fabs(a.re) + ::fabs(a.im)) & is_bounded(::fabs(b.re) + ::fabs(b.im));
  const Complex<T> quotient = smith_quotient(a, b);
  return {is_ordinary ? quotient.re : not_a_number<T>(), quotient.im};
}

template <Float T>
Complex<T> divide(Complex<T> a, Complex<T> b) {
  const Complex<T> quotient = quick_quotient(a, b);
  return __builtin_expect(equal(quotient, quotient), 1) ? quotient : careful_quotient(a, b);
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
  // On the finite part of the cut, either zero takes the upper side, as in Numo.
  return {smaller, z.im == 0 && is_bounded(z.re) ? larger : ::copysign(larger, z.im)};
}

// A magnitude of 0 or infinity stays that at any angle, and a real argument has a real result.

template <Float T>
T times_sine(T magnitude, T angle) {
  if (angle == 0) return angle * ::copysign(T{1}, magnitude);
  return magnitude == 0 && !is_bounded(angle) ? magnitude : magnitude * ::sin(angle);
}
template <Float T>
T times_cosine(T magnitude, T angle) {
  return !is_bounded(angle) && (magnitude == 0 || !is_bounded(magnitude)) ? magnitude : magnitude * ::cos(angle);
}
template <Float T>
Complex<T> polar(T magnitude, T angle) {
  return {times_cosine(magnitude, angle), times_sine(magnitude, angle)};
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
  if (is_near_one) return {::log1p((z.re - 1) * (z.re + 1) + z.im * z.im) / 2, arg(z)};
  const bool is_huge = !is_bounded(::fabs(z.re) + ::fabs(z.im));  // the magnitude may overflow, unlike its logarithm
  return {::log(abs(is_huge ? scale(z, 0.5) : z)) + static_cast<T>(is_huge ? ln2 : 0), arg(z)};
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
  return {times_cosine(::sinh(z.re), z.im), times_sine(::cosh(z.re), z.im)};
}
template <Float T>
Complex<T> cosh(Complex<T> z) {
  return {times_cosine(::cosh(z.re), z.im), times_sine(::sinh(z.re), z.im)};
}

/// By the addition formula, since both tangents stay finite where sinh and cosh overflow.
template <Float T>
Complex<T> tanh(Complex<T> z) {
  const T hyperbolic = ::tanh(z.re);
  if (z.im == 0) return {hyperbolic, z.im};
  if (!is_bounded(z.im) && ::fabs(z.re) == infinity<T>()) return {hyperbolic, ::copysign(T{0}, z.im)};
  const T circular = ::tan(z.im);
  if (z.re == 0) return {z.re, circular};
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
  if (is_infinite(z)) return {::atan2(z.re, ::fabs(z.im)), ::copysign(infinity<T>(), z.im)};
  if (z.re == 0) return {z.re, ::asinh(z.im)};
  const Complex<T> below = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> above = sqrt(Complex<T>{1 + z.re, z.im});
  return {::atan2(z.re, below.re * above.re - below.im * above.im), ::asinh(below.re * above.im - below.im * above.re)};
}

template <Float T>
Complex<T> acos(Complex<T> z) {
  if (is_infinite(z)) return {::atan2(::fabs(z.im), z.re), ::copysign(infinity<T>(), -z.im)};
  if (z.re == 0) return {::acos(z.re), -::asinh(z.im)};
  const Complex<T> below = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> above = sqrt(Complex<T>{1 + z.re, z.im});
  return {2 * ::atan2(below.re, above.re), ::asinh(above.re * below.im - above.im * below.re)};
}

/// Numo's branch, log(z + sqrt(z * z - 1)), which in the left half-plane negates the principal value.
template <Float T>
Complex<T> acosh(Complex<T> z) {
  if (is_infinite(z)) return {infinity<T>(), arg(z)};
  if (z.re == 0 && z.im != z.im) return {z.im, ::acos(z.re)};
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
  if (z.im != z.im && (x == 0 || x == infinity<T>())) return {::copysign(T{0}, z.re), z.im};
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
