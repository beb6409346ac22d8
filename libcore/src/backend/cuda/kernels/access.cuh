// The loads and stores that a generated body makes at a point.
#pragma once

#include "backend/cuda/kernels/points.cuh"
#include "backend/cuda/kernels/unaligned.cuh"
#include "scalar/philox.hpp"

namespace curium::device {

template <class T, int Rank>
T& element(const Access<Rank>& access, i64 offset) {
  T* const address = reinterpret_cast<T*>(access.origin) + offset;
  __builtin_assume(__isGlobal(address));
  return *address;
}

constexpr bool is_shifted(Walk how) { return how == Walk::Shifted || how == Walk::FinelyShifted; }

template <Walk How, class Index>
Index lane_stride(Index stride) {
  return How == Walk::Uniform ? 0 : is_shifted(How) ? 1 : stride;
}

template <class T, int Lanes, Walk How, int LaneAxis, class Index, int Rank>
Pack<T, Lanes> load(const Access<Rank>& access, const Point<Index, Rank>& point) {
  const T* const first = &element<T>(access, distance(access, point));
  constexpr bool shifts = Lanes > 2 && sizeof(T) <= 4;  // otherwise that takes as many loads as there are lanes
  Pack<T, Lanes> pack;
  if constexpr (How == Walk::Streamed && sizeof pack == sizeof(int4)) {
    pack = __builtin_bit_cast(Pack<T, Lanes>, __ldcs(reinterpret_cast<const int4*>(first)));
  } else if constexpr (How == Walk::Packed || How == Walk::Streamed) {
    pack = load_pack<Lanes>(first);
  } else if constexpr (is_shifted(How) && shifts) {
    constexpr int unit_bytes = How == Walk::Shifted ? 16 : 8;
    pack = load_shifted<Lanes, unit_bytes>(first);
  } else if constexpr (How == Walk::Reversed && shifts) {
    const auto forwards = load_shifted<Lanes, 16>(first - (Lanes - 1));
#pragma unroll
    for (int i = 0; i < Lanes; ++i) pack.lane[i] = forwards.lane[Lanes - 1 - i];
  } else {
#pragma unroll
    for (int i = 0; i < Lanes; ++i) pack.lane[i] = first[i * lane_stride<How, Index>(access.strides[LaneAxis])];
  }
  return pack;
}

/// For a pack that carries once at most. That takes far fewer instructions than finding each lane's point would.
template <class T, int Lanes, Walk How, class Body, u32 StillAxes, class Index, int Rank>
Pack<T, Lanes> load_in_two(const Access<Rank>& access, const Point<Index, Rank>& point, const Axis (&axes)[Rank]) {
  if constexpr (Lanes == 1) {
    return load<T, 1, How, Body::lane_axis>(access, point);
  } else {
    const auto left = static_cast<Index>(axes[Body::lane_axis].length) - point.at[Body::lane_axis];
    const int head_lanes = minimum<Index>(left, Lanes);
    auto carried = moved<Body::lane_axis, Index>(point, left - 1);
    advance<Body>(carried, axes);
    const Index stride = lane_stride<How, Index>(access.strides[Body::lane_axis]);
    const Index head_offset = distance(access, anywhere_along<StillAxes>(point));
    const Index tail_offset = distance(access, anywhere_along<StillAxes>(carried)) - left * stride;
    const T* const head = &element<T>(access, head_offset);
    const T* const tail = &element<T>(access, left < Lanes ? tail_offset : head_offset);
    if constexpr (How == Walk::Uniform && sizeof(T) < 4) {
      return blend<T, Lanes>(repeated<Lanes>(*head), repeated<Lanes>(*tail), head_lanes);
    } else if constexpr (is_shifted(How) && sizeof(T) < 4) {
      return blend<T, Lanes>(load_part<Lanes>(head, 0, head_lanes), load_part<Lanes>(tail, head_lanes, Lanes),
                             head_lanes);
    } else {
      Pack<T, Lanes> pack;
#pragma unroll
      for (int i = 0; i < Lanes; ++i) pack.lane[i] = (i < head_lanes ? head : tail)[i * i64{stride}];
      return pack;
    }
  }
}

template <class Index, int Rank>
i64 position(const Access<Rank>& access, const Point<Index, Rank>& point) {
  return access.origin + distance(access, point);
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
    const auto at = static_cast<u64>(position(access, point) + i * access.strides[LaneAxis]);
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
  store_pack(element<T>(output, distance(output, point)), pack);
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
