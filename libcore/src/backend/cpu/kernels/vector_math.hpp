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

CURIUM_VECTOR_UNARY(acos)
CURIUM_VECTOR_UNARY(acosh)
CURIUM_VECTOR_UNARY(asin)
CURIUM_VECTOR_UNARY(asinh)
CURIUM_VECTOR_UNARY(atan)
CURIUM_VECTOR_UNARY(atanh)
CURIUM_VECTOR_UNARY(cbrt)
CURIUM_VECTOR_UNARY(cos)
CURIUM_VECTOR_UNARY(cosh)
CURIUM_VECTOR_UNARY(erf)
CURIUM_VECTOR_UNARY(erfc)
CURIUM_VECTOR_UNARY(exp)
CURIUM_VECTOR_UNARY(exp2)
CURIUM_VECTOR_UNARY(expm1)
CURIUM_VECTOR_UNARY(log)
CURIUM_VECTOR_UNARY(log1p)
CURIUM_VECTOR_UNARY(log2)
CURIUM_VECTOR_UNARY(sin)
CURIUM_VECTOR_UNARY(sinh)
CURIUM_VECTOR_UNARY(tan)
CURIUM_VECTOR_UNARY(tanh)
CURIUM_VECTOR_BINARY(atan2)
CURIUM_VECTOR_BINARY(hypot)
CURIUM_VECTOR_BINARY(pow)

#undef CURIUM_VECTOR_BINARY
#undef CURIUM_VECTOR_UNARY

#endif
