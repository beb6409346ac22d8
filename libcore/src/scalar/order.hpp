// The order of elements, on either device: each integer or float has an unsigned key of its own width.
#pragma once

#include "scalar/passes.hpp"

namespace curium::scalar {

template <class T>
concept Ordered = Real<Widened<T>>;

template <int Bytes>
auto unsigned_of_size() {
  if constexpr (Bytes == 1) {
    return u8{};
  } else if constexpr (Bytes == 2) {
    return u16{};
  } else if constexpr (Bytes == 4) {
    return u32{};
  } else {
    return u64{};
  }
}

template <Ordered T>
struct Order {
  using Key = decltype(unsigned_of_size<sizeof(T)>());

  /// One to one, so sorting keys loses no bits: -0.0 comes before 0.0, and NaNs of either sign come last.
  static Key key(T x) {
    const auto bits = __builtin_bit_cast(Key, x);
    if constexpr (Integer<T>) {
      return Signed<T> ? bits ^ sign : bits;
    } else {
      // This wraps the negative NaNs, which would come first, round to the end.
      return (bits ^ ((bits & sign) != 0 ? highest<Key> : sign)) - fraction;
    }
  }

  /// The inverse of `key`.
  static T element(Key key) {
    if constexpr (Integer<T>) {
      return static_cast<T>(Signed<T> ? key ^ sign : key);
    } else {
      const Key flipped = key + fraction;
      return __builtin_bit_cast(T, static_cast<Key>(flipped ^ ((flipped & sign) != 0 ? sign : highest<Key>)));
    }
  }

  /// As `key`, but the two zeros share one, and so do all NaNs.
  static Key shared_key(T x) {
    if constexpr (!Integer<T>) {
      const Key magnitude = __builtin_bit_cast(Key, x) & ~sign;
      if (magnitude > sign - 1 - fraction) return highest<Key>;
      if (magnitude == 0) return key(T{});
    }
    return key(x);
  }

  /// What a sort compares: equal elements keep their order only where their positions show it.
  template <bool Positions>
  static Key sort_key(T x) {
    return Positions ? shared_key(x) : key(x);
  }

 private:
  static constexpr Key sign = Key{1} << (8 * sizeof(T) - 1);
  static constexpr int fraction_bits = same<T, f64> ? 52 : same<T, f32> ? 23 : same<T, Half> ? 10 : 7;
  static constexpr Key fraction = (Key{1} << fraction_bits) - 1;
};

template <Ordered T>
bool is_number(T x) {
  return Integer<T> || Order<T>::shared_key(x) != highest<typename Order<T>::Key>;
}

/// Whether a candidate replaces the greatest, or the least, so far. A number beats NaN, and -0.0 is below 0.0, so the
/// order in which candidates come does not matter.
template <Ordered T>
bool outranks(T candidate, T held, bool greatest) {
  if (!is_number(candidate) || !is_number(held)) return is_number(candidate);
  return greatest ? Order<T>::key(candidate) > Order<T>::key(held) : Order<T>::key(candidate) < Order<T>::key(held);
}

/// Does the pass's work for one value. The loop's length does not depend on the value, so it has no branch to
/// mispredict or to diverge on.
template <class T, class Position>
void search_for(const SearchPass& pass, i64 index) {
  const auto* const sorted = static_cast<const T*>(pass.sorted);
  const auto key = Order<T>::shared_key(static_cast<const T*>(pass.values)[index]);
  i64 place = 0;
  for (i64 left = pass.length; left > 0; left /= 2) {
    const auto probed = Order<T>::shared_key(sorted[place + left / 2]);
    place += (pass.after_equal ? probed <= key : probed < key) ? left - left / 2 : 0;
  }
  static_cast<Position*>(pass.positions)[index] = static_cast<Position>(place);
}

}  // namespace curium::scalar
