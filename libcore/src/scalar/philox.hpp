// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). Any part of its stream can be computed on its own,
// so random numbers do not depend on the device, or on how the work is cut.
#pragma once

#include "scalar/elements.hpp"

namespace curium::scalar {

/// The stream of one key from one counter on, seen as an array of u32 or of u64.
struct RandomStream {
  u64 key;
  u64 first_counter;
};

/// What one counter gives: four words, of which the first is the low half of `low`.
struct RandomBlock {
  u64 low;
  u64 high;

  template <class T>
  static constexpr int count = 16 / sizeof(T);

  template <class T>
  T element(int index) const {
    const int byte = index * static_cast<int>(sizeof(T));
    return static_cast<T>((byte < 8 ? low : high) >> (byte % 8 * 8));
  }
};

inline RandomBlock philox(RandomStream stream, i64 block) {
  const u64 counter = stream.first_counter + block;
  auto a = static_cast<u32>(counter);
  auto b = static_cast<u32>(counter >> 32);
  u32 c = 0;
  u32 d = 0;
  for (u32 round = 0; round < 10; ++round) {
    const u64 first = u64{0xD2511F53} * a;
    const u64 second = u64{0xCD9E8D57} * c;
    a = static_cast<u32>(second >> 32) ^ b ^ (static_cast<u32>(stream.key) + round * 0x9E3779B9U);
    b = static_cast<u32>(second);
    c = static_cast<u32>(first >> 32) ^ d ^ (static_cast<u32>(stream.key >> 32) + round * 0xBB67AE85U);
    d = static_cast<u32>(first);
  }
  return {u64{b} << 32 | a, u64{d} << 32 | c};
}

}  // namespace curium::scalar
