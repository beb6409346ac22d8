// Tells GCC that glibc's libmvec has vector forms of these functions, which <math.h> says only under
// -ffast-math. log10 is left out, because its vector form is not exact at powers of ten.
#pragma once

#include "scalar/elements.hpp"

#if defined(__x86_64__) && !defined(__clang__)

#define CURIUM_VECTOR_UNARY(name)                                       \
  extern "C" [[gnu::simd("notinbranch")]] double name(double) noexcept; \
  extern "C" [[gnu::simd("notinbranch")]] float name##f(float) noexcept;
#define CURIUM_VECTOR_BINARY(name)                                              \
  extern "C" [[gnu::simd("notinbranch")]] double name(double, double) noexcept; \
  extern "C" [[gnu::simd("notinbranch")]] float name##f(float, float) noexcept;

// clang-format off
/// Those that came with glibc 2.35. For an older one, vector_math.cpp defines them.
#define CURIUM_RECENT_VECTOR_FUNCTIONS(UNARY, BINARY)                                                  \
  UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(cosh)   \
  UNARY(erf) UNARY(erfc) UNARY(exp2) UNARY(expm1) UNARY(log1p) UNARY(log2) UNARY(sinh) UNARY(tan)      \
  UNARY(tanh) BINARY(atan2) BINARY(hypot)
// clang-format on

CURIUM_VECTOR_UNARY(cos)
CURIUM_VECTOR_UNARY(exp)
CURIUM_VECTOR_UNARY(log)
CURIUM_VECTOR_UNARY(sin)
CURIUM_VECTOR_BINARY(pow)
CURIUM_RECENT_VECTOR_FUNCTIONS(CURIUM_VECTOR_UNARY, CURIUM_VECTOR_BINARY)

#undef CURIUM_VECTOR_BINARY
#undef CURIUM_VECTOR_UNARY

#endif
