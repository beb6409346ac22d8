// How each reduction combines widened elements, on either device.
//
// A reducer lifts an element and its position to a State, merges States, and finishes one into a
// value. `merge` is commutative and, up to rounding, associative, so a back end picks the order.
#pragma once

#include "scalar/functions.hpp"

namespace curium::scalar {

/// Sums and products accumulate in the widest type of their kind.
template <class T>
auto accumulator(T x) {
  if constexpr (AnyComplex<T>) {
    return convert<Complex<double>>(x);
  } else if constexpr (Float<T>) {
    return static_cast<double>(x);
  } else if constexpr (Unsigned<T>) {
    return static_cast<u64>(x);
  } else {
    return convert<i64>(x);
  }
}

template <class T>
struct Sum {
  using State = decltype(accumulator(T{}));
  static State identity() { return {}; }
  static State lift(T x, i64 /*position*/) { return accumulator(x); }
  static State merge(State a, State b) { return add(a, b); }
  static State finish(State total, i64 /*count*/) { return total; }
};

template <class T>
struct Product : Sum<T> {
  using State = typename Sum<T>::State;
  static State identity() { return convert<State>(1); }
  static State merge(State a, State b) { return multiply(a, b); }
};

template <class T>
struct Mean : Sum<T> {
  using State = typename Sum<T>::State;
  static State finish(State total, i64 count) { return divide(total, convert<State>(count)); }
};

/// Doubles have no wider type, so a second, scaled sum stands in where the first overflows.
template <>
struct Mean<double> {
  struct State {
    double sum;
    double scaled_sum;
  };

  static State identity() { return {0, 0}; }
  static State lift(double x, i64 /*position*/) { return {x, x * 0x1p-64}; }
  static State merge(State a, State b) { return {a.sum + b.sum, a.scaled_sum + b.scaled_sum}; }
  static double finish(State total, i64 count) {
    const bool overflows = !is_finite(total.sum);
    return (overflows ? total.scaled_sum : total.sum) / static_cast<double>(count) * (overflows ? 0x1p64 : 1);
  }
};

/// A double would round each element, so the sum is kept in 128 bits.
template <OneOf<i64, u64> T>
struct Mean<T> {
  struct State {
    u64 low;
    i64 high;
  };

  static State identity() { return {0, 0}; }
  static State lift(T x, i64 /*position*/) { return {static_cast<u64>(x), Signed<T> ? static_cast<i64>(x) >> 63 : 0}; }
  static State merge(State a, State b) {
    const u64 low = a.low + b.low;
    return {low, a.high + b.high + (low < a.low ? 1 : 0)};
  }
  static double finish(State total, i64 count) {
    const auto low = static_cast<i64>(total.low);  // signed, so that a small negative sum does not cancel
    const i64 high = total.high + (low < 0 ? 1 : 0);
    return (static_cast<double>(high) * 0x1p64 + static_cast<double>(low)) / static_cast<double>(count);
  }
};

/// The sum of the elements and the sum of their squares, as the parts of a complex number.
template <class T>
struct Moments : Sum<c64> {
  static State lift(T x, i64 /*position*/) { return {x, static_cast<double>(x) * x}; }
};

/// The sample variance, from the Moments of deviations that are small beside it.
template <class T>
struct Variance : Moments<T> {
  static double finish(c64 moments, i64 count) {
    const auto size = static_cast<double>(count);
    return maximum_or_nan(moments.im - moments.re * moments.re / size, 0.0) / (size - 1);
  }
};

/// Carries what each addition rounds away, which Knuth's two-sum finds exactly.
template <class T>
struct CompensatedSum {
  struct State {
    double sum;
    double lost;
  };

  static State identity() { return {0, 0}; }
  static State lift(T x, i64 /*position*/) { return {x, 0}; }
  static State merge(State a, State b) {
    const double sum = a.sum + b.sum;
    const double from_b = sum - a.sum;
    return {sum, (a.lost + b.lost) + ((a.sum - (sum - from_b)) + (b.sum - from_b))};
  }
  static double finish(State total, i64 /*count*/) { return is_finite(total.sum) ? total.sum + total.lost : total.sum; }
};

/// The least or the greatest element, skipping NaN or letting it win.
template <class T, bool Greatest, bool NanWins>
struct Extreme {
  using State = T;

  static State identity() {
    if constexpr (Float<T>) {
      return NanWins ? static_cast<T>(Greatest ? -1 : 1) * infinity<T>() : not_a_number<T>();
    } else if constexpr (Integer<T>) {
      return Greatest ? lowest<T> : highest<T>;
    } else {
      return !Greatest;
    }
  }

  static bool beats(T a, T b) {
    const bool is_further_or_nan = !(Greatest ? a <= b : a >= b);
    return is_further_or_nan & !is_nan(NanWins ? b : a);  // with no branches, a kernel compiles sooner
  }

  static State lift(T x, i64 /*position*/) { return x; }
  static State merge(State a, State b) { return beats(b, a) ? b : a; }
  static T finish(State extreme, i64 /*count*/) { return extreme; }
};

/// The first position of what `Extreme` picks.
template <class T, bool Greatest, bool NanWins>
struct ArgExtreme {
  using Order = Extreme<T, Greatest, NanWins>;

  struct State {
    T value;
    i64 position;
  };

  static State identity() { return {Order::identity(), highest<i64>}; }
  static State lift(T x, i64 position) { return {x, position}; }
  static State merge(State a, State b) {
    const bool b_wins = b.position < a.position ? !Order::beats(a.value, b.value) : Order::beats(b.value, a.value);
    return b_wins ? b : a;
  }
  static i64 finish(State extreme, i64 /*count*/) { return extreme.position; }
};

template <class T>
using Min = Extreme<T, false, false>;
template <class T>
using Max = Extreme<T, true, false>;
template <class T>
using MinOrNan = Extreme<T, false, true>;
template <class T>
using MaxOrNan = Extreme<T, true, true>;
template <class T>
using ArgMin = ArgExtreme<T, false, false>;
template <class T>
using ArgMax = ArgExtreme<T, true, false>;
template <class T>
using ArgMinOrNan = ArgExtreme<T, false, true>;
template <class T>
using ArgMaxOrNan = ArgExtreme<T, true, true>;

}  // namespace curium::scalar
