// Reducers that generated kernels make out of those in scalar/reducers.hpp.
#pragma once

#include "backend/cuda/kernels/fused/access.cuh"
#include "scalar/reducers.hpp"

namespace curium::device {

using namespace scalar;

/// Takes in an element that comes after all those that the state has seen.
template <class Reducer, class State, class T, class Index>
void absorb(State& state, const T& element, Index position) {
  if constexpr (requires { Reducer::absorb(state, widen(element), position); }) {
    Reducer::absorb(state, widen(element), position);
  } else {
    state = Reducer::merge(state, Reducer::lift(widen(element), position));
  }
}

/// Takes in a vector's components from `first` on. Component 0 is at `position`.
template <class Reducer, class State, class T, int VectorWidth, class Index>
void absorb_components(State& state, const Vector<T, VectorWidth>& vector, int first, Index position) {
  if constexpr (requires { Reducer::absorb_components(state, vector, first); }) {
    Reducer::absorb_components(state, vector, first);
  } else {
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i) {
      if (i >= first) absorb<Reducer>(state, vector.component[i], position + i);
    }
  }
}

/// Takes each component into a state of its own. `position_of` gives a component's position.
template <class Reducer, class State, class T, int VectorWidth, class Position>
void absorb_apart(State (&states)[VectorWidth], const Vector<T, VectorWidth>& vector, Position position_of) {
  if constexpr (requires { Reducer::absorb_apart(states, vector); }) {
    Reducer::absorb_apart(states, vector);
  } else {
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i) absorb<Reducer>(states[i], vector.component[i], position_of(i));
  }
}

/// The reducer, with 32-bit integers in place of 64-bit ones, which take twice the work. It is for one block's chunk,
/// if that is at most 2^23 points, at positions below 2^31. Its state converts to the reducer's own.
template <class Reducer>
struct Narrow : Reducer {};

/// One instruction adds up the four bytes of a word, each with a weight, where unpacking would take two for each byte.
template <OneOf<bool, i8, u8> T>
struct Narrow<Sum<T>> {
  using State = i32;
  static State identity() { return 0; }
  static State lift(T x, i64 /*position*/) { return x; }
  static State merge(State a, State b) { return a + b; }

  template <class Byte, int VectorWidth>
    requires(VectorWidth >= 4)
  static void absorb_components(State& state, const Vector<Byte, VectorWidth>& vector, int first) {
#pragma unroll
    for (int word = 0; word < VectorWidth / 4; ++word)
      add_bytes(state, words_of(vector).component[word],
                __funnelshift_lc(0, 0x01010101, 8 * maximum(first - 4 * word, 0)));
  }

  template <class Byte, int VectorWidth>
    requires(VectorWidth >= 4)
  static void absorb_apart(State (&states)[VectorWidth], const Vector<Byte, VectorWidth>& vector) {
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i) add_bytes(states[i], words_of(vector).component[i / 4], 1U << 8 * (i % 4));
  }

  static void add_bytes(State& state, u32 bytes, u32 weights) {
    if constexpr (same<T, i8>) {
      state = __dp4a(i32(bytes), i32(weights), state);
    } else {
      state = __dp4a(same<T, bool> ? __vsetne4(bytes, 0) : bytes, weights, u32(state));
    }
  }
};

/// These become wider, since 16-bit registers take more instructions.
template <OneOf<bool, i8, u8, i16, u16> T, bool Greatest, bool NanWins>
struct Narrow<Extreme<T, Greatest, NanWins>> : Extreme<i32, Greatest, NanWins> {
  static i32 identity() { return Extreme<T, Greatest, NanWins>::identity(); }
};

template <class T, bool Greatest, bool NanWins>
struct Narrow<ArgExtreme<T, Greatest, NanWins>> {
  using Wide = ArgExtreme<T, Greatest, NanWins>;
  using Order = typename Wide::Order;

  struct State {
    T value;
    i32 position;

    explicit operator typename Wide::State() const { return {value, position}; }
  };

  static State identity() { return {Order::identity(), highest<i32>}; }
  static State merge(State a, State b) {
    const auto [value, position] = Wide::merge({a.value, a.position}, {b.value, b.position});
    return {value, static_cast<i32>(position)};
  }
  static void absorb(State& state, T x, i32 position) {
    if (Order::beats(x, state.value) || state.position == highest<i32>) state = {x, position};
  }
};

/// The elements or the states of sibling reductions, as a list.
template <class First, class Rest>
struct Both {
  First first;
  Rest rest;
};

template <class First, class Rest>
struct Together {
  using State = Both<typename First::State, typename Rest::State>;

  static State identity() { return {First::identity(), Rest::identity()}; }
  template <class Elements>
  static State lift(const Elements& x, i64 position) {
    return {First::lift(widen(x.first), position), Rest::lift(widen(x.rest), position)};
  }
  static State merge(const State& a, const State& b) {
    return {First::merge(a.first, b.first), Rest::merge(a.rest, b.rest)};
  }
};

}  // namespace curium::device
