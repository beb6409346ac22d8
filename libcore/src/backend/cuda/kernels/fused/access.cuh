// The loads and stores that a generated body makes at a point.
#pragma once

#include "backend/cuda/kernels/fused/points.cuh"
#include "backend/cuda/kernels/fused/unaligned.cuh"
#include "scalar/philox.hpp"

namespace curium::device {

template <class T, int Rank>
T& element(const Access<Rank>& access, i64 offset) {
  T* const address = reinterpret_cast<T*>(access.origin) + offset;
  __builtin_assume(__isGlobal(address));
  return *address;
}

constexpr bool is_shifted(LoadPattern how) { return how == LoadPattern::Shifted || how == LoadPattern::FinelyShifted; }

template <LoadPattern How, class Index>
Index component_stride(Index stride) {
  return How == LoadPattern::Uniform ? 0 : is_shifted(How) ? 1 : stride;
}

template <class T, int VectorWidth, LoadPattern How, int VectorAxis, class Index, int Rank>
Vector<T, VectorWidth> load(const Access<Rank>& access, const Point<Index, Rank>& point) {
  const T* const first = &element<T>(access, distance(access, point));
  // Shifting a vector of fewer or wider elements would take as many loads as it has components.
  constexpr bool shifts = VectorWidth > 2 && sizeof(T) <= 4;
  Vector<T, VectorWidth> vector;
  if constexpr (How == LoadPattern::Streamed && sizeof vector == sizeof(int4)) {
    vector = __builtin_bit_cast(decltype(vector), __ldcs(reinterpret_cast<const int4*>(first)));
  } else if constexpr (How == LoadPattern::Vectorized || How == LoadPattern::Streamed) {
    vector = load_vector<VectorWidth>(first);
  } else if constexpr (is_shifted(How) && shifts) {
    constexpr int unit_bytes = How == LoadPattern::Shifted ? 16 : 8;
    vector = load_shifted<VectorWidth, unit_bytes>(first);
  } else if constexpr (How == LoadPattern::Reversed && shifts) {
    const auto forwards = load_shifted<VectorWidth, 16>(first - (VectorWidth - 1));
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i) vector.component[i] = forwards.component[VectorWidth - 1 - i];
  } else {
#pragma unroll
    for (int i = 0; i < VectorWidth; ++i)
      vector.component[i] = first[i * component_stride<How, Index>(access.strides[VectorAxis])];
  }
  return vector;
}

/// The neighbouring elements from an offset on, at any alignment.
template <class T, int VectorWidth, int Rank>
Vector<T, VectorWidth> gather_row(const Access<Rank>& access, i64 offset) {
  if constexpr (VectorWidth == 1) {
    return {element<T>(access, offset)};
  } else {
    return load_shifted<VectorWidth, 16>(&element<T>(access, offset));
  }
}

/// For a vector that carries once at most. That takes far fewer instructions than finding each component's point would.
template <class T, int VectorWidth, LoadPattern How, class Body, u32 StillAxes, class Index, int Rank>
Vector<T, VectorWidth> load_in_two(const Access<Rank>& access, const Point<Index, Rank>& point,
                                   const Axis (&axes)[Rank]) {
  if constexpr (VectorWidth == 1) {
    return load<T, 1, How, Body::vector_axis>(access, point);
  } else {
    const auto left = static_cast<Index>(axes[Body::vector_axis].length) - point.at[Body::vector_axis];
    const int head_components = minimum<Index>(left, VectorWidth);
    auto carried = moved<Body::vector_axis, Index>(point, left - 1);
    advance<Body>(carried, axes);
    const Index stride = component_stride<How, Index>(access.strides[Body::vector_axis]);
    const Index head_offset = distance(access, anywhere_along<StillAxes>(point));
    const Index tail_offset = distance(access, anywhere_along<StillAxes>(carried)) - left * stride;
    const T* const head = &element<T>(access, head_offset);
    const T* const tail = &element<T>(access, left < VectorWidth ? tail_offset : head_offset);
    if constexpr (How == LoadPattern::Uniform && sizeof(T) < 4) {
      return blend<T, VectorWidth>(repeated<VectorWidth>(*head), repeated<VectorWidth>(*tail), head_components);
    } else if constexpr (is_shifted(How) && sizeof(T) < 4) {
      return blend<T, VectorWidth>(load_part<VectorWidth>(head, 0, head_components),
                                   load_part<VectorWidth>(tail, head_components, VectorWidth), head_components);
    } else {
      Vector<T, VectorWidth> vector;
#pragma unroll
      for (int i = 0; i < VectorWidth; ++i) vector.component[i] = (i < head_components ? head : tail)[i * i64{stride}];
      return vector;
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

/// The components of an aligned vector share their Philox blocks.
template <class T, int VectorWidth, LoadPattern How, int VectorAxis, class Index, int Rank>
Vector<T, VectorWidth> load_random(const Access<Rank>& access, const Point<Index, Rank>& point,
                                   const Constant& stream) {
  constexpr int per_block = RandomBlock::count<T>;
  constexpr bool has_whole_blocks = How == LoadPattern::Vectorized && VectorWidth >= per_block;
  Vector<T, VectorWidth> vector;
  RandomBlock block;
#pragma unroll
  for (int i = 0; i < VectorWidth; ++i) {
    const auto at = static_cast<u64>(position(access, point) + i * access.strides[VectorAxis]);
    if (How != LoadPattern::Vectorized || i % per_block == 0)
      block = philox(constant<RandomStream>(stream), at / per_block);
    vector.component[i] = block.element<T>(has_whole_blocks ? i % per_block : at % per_block);
  }
  return vector;
}

template <class T, int VectorWidth, class Index, int Rank>
void store(const Access<Rank>& output, const Point<Index, Rank>& point, const Vector<T, VectorWidth>& vector) {
  store_vector(element<T>(output, distance(output, point)), vector);
}

/// The result of a Body that writes its own outputs, and so must run just once at each point.
struct Nothing {};

template <int VectorWidth, class Index, int Rank>
void store(const Access<Rank>& /*output*/, const Point<Index, Rank>& /*point*/,
           const Vector<Nothing, VectorWidth>& /*vector*/) {}

}  // namespace curium::device
