// What a user's snippet can use, and how it sees elements.
#pragma once

#include "scalar/functions.hpp"

#define INFINITY __int_as_float(0x7F800000)
#define NAN __int_as_float(0x7FC00000)
#define M_PI 3.14159265358979323846
#define M_E 2.71828182845904523536

namespace curium::snippet {

using int8_t = scalar::i8;
using int16_t = scalar::i16;
using int32_t = scalar::i32;
using int64_t = long long;  // which is what CUDA's atomic functions take
using uint8_t = scalar::u8;
using uint16_t = scalar::u16;
using uint32_t = scalar::u32;
using uint64_t = unsigned long long;

/// As std::complex, with the library's own arithmetic.
template <class T>
struct complex : scalar::Complex<T> {
  using Plain = scalar::Complex<T>;
  using value_type = T;

  complex() = default;
  complex(T real, T imag = 0) : Plain{real, imag} {}
  template <class U>
  explicit(sizeof(U) > sizeof(T)) complex(scalar::Complex<U> z) : Plain{scalar::convert<Plain>(z)} {}
  template <class U>
  complex& operator=(complex<U> z) {
    return *this = complex(z);
  }

  T real() const { return this->re; }
  T imag() const { return this->im; }

  friend T real(complex z) { return z.re; }
  friend T imag(complex z) { return z.im; }
  friend T norm(complex z) { return z.re * z.re + z.im * z.im; }
  friend T abs(complex z) { return scalar::abs(Plain(z)); }
  friend T arg(complex z) { return scalar::arg(Plain(z)); }
  friend complex conj(complex z) { return {z.re, -z.im}; }
  friend complex pow(complex a, complex b) { return scalar::power(Plain(a), Plain(b)); }
  friend complex operator-(complex z) { return {-z.re, -z.im}; }
  friend bool operator==(complex a, complex b) { return scalar::equal(Plain(a), Plain(b)); }

#define CURIUM_OPERATOR(symbol, function)                                                               \
  friend complex operator symbol(complex a, complex b) { return scalar::function(Plain(a), Plain(b)); } \
  complex& operator symbol##=(complex other) { return *this = *this symbol other; }
  CURIUM_OPERATOR(+, add)
  CURIUM_OPERATOR(-, subtract)
  CURIUM_OPERATOR(*, multiply)
  CURIUM_OPERATOR(/, divide)
#undef CURIUM_OPERATOR

#define CURIUM_FUNCTION(name) \
  friend complex name(complex z) { return scalar::name(Plain(z)); }
  CURIUM_FUNCTION(sqrt)
  CURIUM_FUNCTION(exp)
  CURIUM_FUNCTION(log)
  CURIUM_FUNCTION(sin)
  CURIUM_FUNCTION(cos) CURIUM_FUNCTION(tan) CURIUM_FUNCTION(sinh) CURIUM_FUNCTION(cosh) CURIUM_FUNCTION(tanh)
#undef CURIUM_FUNCTION
};

template <class Element>
auto seen_as() {
  if constexpr (scalar::AnyComplex<Element>) {
    return complex<decltype(Element::re)>();
  } else if constexpr (scalar::same<Element, scalar::i64>) {
    return int64_t();
  } else if constexpr (scalar::same<Element, scalar::u64>) {
    return uint64_t();
  } else {
    return scalar::Widened<Element>();
  }
}

/// The type that a snippet computes an element in.
template <class Element>
using Seen = decltype(seen_as<Element>());

/// Undoes that, as far as scalar::convert needs.
template <class T>
T plain(T value) {
  return value;
}
template <class T>
scalar::Complex<T> plain(complex<T> z) {
  return z;
}

/// An output's value, which becomes its element when the call that it is made for ends.
template <class Element>
struct Written {
  Written(Element& destination, Element initial) : element(destination), value(scalar::widen(initial)) {}
  ~Written() { element = scalar::convert<Element>(plain(value)); }

  Seen<Element>& get() { return value; }

  Element& element;
  Seen<Element> value;
};

struct Count {
  long count;

  long size() const { return count; }
};

/// An element of a half type, which reads and takes floats.
template <class Element>
struct HalfReference {
  Element& element;

  operator float() const { return scalar::widen(element); }
  void operator=(float value) const { element = scalar::convert<Element>(value); }
  void operator=(const HalfReference& other) const { element = other.element; }
};

template <class Element>
struct Raw {
  long address;
  long count;

  long size() const { return count; }

  decltype(auto) operator[](long position) const {
    if constexpr (sizeof(Seen<Element>) == sizeof(Element)) {
      return reinterpret_cast<Seen<Element>*>(address)[position];
    } else {
      return HalfReference<Element>{reinterpret_cast<Element*>(address)[position]};
    }
  }
};

template <class Element>
struct Raw<const Element> : Raw<Element> {
  Seen<Element> operator[](long position) const { return Raw<Element>::operator[](position); }
};

/// The part of a reducer that does not depend on the user's code.
template <class T>
struct Reducing {
  using State = T;
  static_assert(sizeof(State) <= 16, "reduce_type may take 16 bytes at most");

  /// A state, padded to a size that a Vector can be aligned to.
  struct alignas(16) Lifted {
    State state;
  };

  static State lift(const Lifted& lifted, long /*position*/) { return lifted.state; }
};

}  // namespace curium::snippet
