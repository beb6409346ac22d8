// Points of a loop nest, and the loads and stores that a generated body makes at them.
#pragma once

#include "backend/cuda/device/arguments.hpp"
#include "scalar/functions.hpp"
#include "scalar/philox.hpp"

namespace curium::device {

using namespace scalar;

/// Neighbouring elements, aligned so that one instruction moves up to 16 bytes of them.
template <class T, int Lanes>
struct alignas(sizeof(T) * Lanes < 16 ? sizeof(T) * Lanes : 16) Pack {
  T lane[Lanes];
};

template <class Index, int Rank>
struct Point {
  Index at[Rank];
};

inline i32 quotient(i32 index, const Axis& axis) {
  return (__umulhi(index, static_cast<u32>(axis.multiplier)) + index) >> static_cast<u32>(axis.shift);
}
inline i64 quotient(i64 index, const Axis& axis) { return static_cast<u64>(index) / static_cast<u64>(axis.length); }

/// Sets the coordinates of axes `First` to `End - 1` from a row-major index through them.
template <int First, int End, class Index, int Rank>
void locate(Point<Index, Rank>& point, Index index, const Axis (&axes)[Rank]) {
#pragma unroll
  for (int axis = End - 1; axis > First; --axis) {
    const Index outer = quotient(index, axes[axis]);
    point.at[axis] = index - outer * static_cast<Index>(axes[axis].length);
    index = outer;
  }
  point.at[First] = index;
}

template <class Index, int Rank>
Index distance(const Access<Rank>& access, const Point<Index, Rank>& point) {
  Index sum = 0;
#pragma unroll
  for (int axis = 0; axis < Rank; ++axis) sum += point.at[axis] * static_cast<Index>(access.strides[axis]);
  return sum;
}

/// How an access moves from one lane of a pack to the next. Streamed is Packed, for what will not be read again.
enum class Walk { Packed, Uniform, Strided, Streamed };

template <class T, int Lanes, Walk How, int LaneAxis, class Index, int Rank>
Pack<T, Lanes> load(const Access<Rank>& access, const Point<Index, Rank>& point) {
  const T* const first = reinterpret_cast<const T*>(access.origin) + distance(access, point);
  __builtin_assume(__isGlobal(first));
  if constexpr (How == Walk::Streamed && sizeof(Pack<T, Lanes>) == sizeof(int4)) {
    return __builtin_bit_cast(Pack<T, Lanes>, __ldcs(reinterpret_cast<const int4*>(first)));
  } else if constexpr (How == Walk::Packed || How == Walk::Streamed) {
    return *reinterpret_cast<const Pack<T, Lanes>*>(first);
  } else {
    const Index stride = How == Walk::Uniform ? 0 : static_cast<Index>(access.strides[LaneAxis]);
    Pack<T, Lanes> pack;
#pragma unroll
    for (int i = 0; i < Lanes; ++i) pack.lane[i] = first[i * stride];
    return pack;
  }
}

template <int LaneAxis, class Index, int Rank>
i64 position(const Access<Rank>& access, const Point<Index, Rank>& point, int lane) {
  return access.origin + (distance(access, point) + lane * static_cast<Index>(access.strides[LaneAxis]));
}

template <class T, int Rank>
T& element(const Access<Rank>& access, i64 offset) {
  T* const address = reinterpret_cast<T*>(access.origin) + offset;
  __builtin_assume(__isGlobal(address));
  return *address;
}

template <class T>
T constant(const Constant& words) {
  T value;
  memcpy(&value, &words, sizeof value);
  return value;
}

/// The lanes of an aligned pack share their Philox blocks.
template <class T, int Lanes, Walk How, int LaneAxis, class Index, int Rank>
Pack<T, Lanes> load_random(const Access<Rank>& access, const Point<Index, Rank>& point, const Constant& stream) {
  constexpr int per_block = RandomBlock::count<T>;
  constexpr bool has_whole_blocks = How == Walk::Packed && Lanes >= per_block;
  Pack<T, Lanes> pack;
  RandomBlock block;
#pragma unroll
  for (int i = 0; i < Lanes; ++i) {
    const auto at = static_cast<u64>(position<LaneAxis>(access, point, i));
    if (How != Walk::Packed || i % per_block == 0) block = philox(constant<RandomStream>(stream), at / per_block);
    pack.lane[i] = block.element<T>(has_whole_blocks ? i % per_block : at % per_block);
  }
  return pack;
}

/// A result that says where it goes, and whether it is added to what is there.
template <class T, bool Adds>
struct Scattered {
  T value;
  i64 offset;
};

template <class T, int Lanes, class Index, int Rank>
void store(const Access<Rank>& output, const Point<Index, Rank>& point, const Pack<T, Lanes>& pack) {
  reinterpret_cast<Pack<T, Lanes>&>(element<T>(output, distance(output, point))) = pack;
}

template <class T, bool Adds, class Index, int Rank>
void store(const Access<Rank>& output, const Point<Index, Rank>& /*point*/, const Pack<Scattered<T, Adds>, 1>& pack) {
  const auto [value, offset] = pack.lane[0];
  if (offset < 0) return;
  T& destination = element<T>(output, offset);
  if constexpr (!Adds) {
    destination = value;
  } else if constexpr (OneOf<T, i32, u32>) {
    atomicAdd(&destination, value);
  } else {
    static_assert(OneOf<T, i64, u64>, "float atomics would add in an order that does not repeat");
    atomicAdd(reinterpret_cast<unsigned long long*>(&destination), value);
  }
}

/// The result of a Body that writes its own outputs, and so must run just once at each point.
struct Nothing {};

template <int Lanes, class Index, int Rank>
void store(const Access<Rank>& /*output*/, const Point<Index, Rank>& /*point*/, const Pack<Nothing, Lanes>& /*pack*/) {}

}  // namespace curium::device
