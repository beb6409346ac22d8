// For a build against glibc before 2.35: the vector functions that its libmvec lacks. Each calls the one of the
// machine that it runs on, if that has it, and otherwise the scalar function on each element.

#include "backend/cpu/kernels/vector_math.hpp"

#if defined(CURIUM_RECENT_VECTOR_FUNCTIONS) && !__GLIBC_PREREQ(2, 35)

#include <dlfcn.h>

namespace {

void* in_libmvec(const char* symbol) {
  static void* const library = dlopen("libmvec.so.1", RTLD_LAZY | RTLD_LOCAL);
  return library != nullptr ? dlsym(library, symbol) : nullptr;
}

using Floats4 [[gnu::vector_size(16)]] = float;
using Floats8 [[gnu::vector_size(32)]] = float;
using Doubles2 [[gnu::vector_size(16)]] = double;
using Doubles4 [[gnu::vector_size(32)]] = double;

}  // namespace

// The scalar function is called through a volatile pointer, or the loop would be vectorised into a call of itself.
#define CURIUM_FORWARD(isa, Vector, symbol, Scalar, name, parameters, arguments, elements) \
  extern "C" [[gnu::target(isa)]] Vector symbol parameters {                               \
    static auto* const own = reinterpret_cast<decltype(&symbol)>(in_libmvec(#symbol));     \
    if (own != nullptr) return own arguments;                                              \
    const volatile auto scalar = static_cast<Scalar>(name);                                \
    for (unsigned i = 0; i < sizeof x / sizeof x[0]; ++i) x[i] = scalar elements;          \
    return x;                                                                              \
  }

#define CURIUM_FORWARD_1(isa, Vector, prefix, T, name) \
  CURIUM_FORWARD(isa, Vector, prefix##v_##name, T (*)(T), name, (Vector x), (x), (x[i]))
#define CURIUM_FORWARD_2(isa, Vector, prefix, T, name) \
  CURIUM_FORWARD(isa, Vector, prefix##vv_##name, T (*)(T, T), name, (Vector x, Vector y), (x, y), (x[i], y[i]))

// The names of the x86-64 vector function ABI, for the two instruction sets of vectorize.hpp.
#define CURIUM_VARIANTS(FORWARD, name)              \
  FORWARD("sse2", Doubles2, _ZGVbN2, double, name)  \
  FORWARD("avx2", Doubles4, _ZGVdN4, double, name)  \
  FORWARD("sse2", Floats4, _ZGVbN4, float, name##f) \
  FORWARD("avx2", Floats8, _ZGVdN8, float, name##f)

#define CURIUM_UNARY_VARIANTS(name) CURIUM_VARIANTS(CURIUM_FORWARD_1, name)
#define CURIUM_BINARY_VARIANTS(name) CURIUM_VARIANTS(CURIUM_FORWARD_2, name)

CURIUM_RECENT_VECTOR_FUNCTIONS(CURIUM_UNARY_VARIANTS, CURIUM_BINARY_VARIANTS)

#endif
