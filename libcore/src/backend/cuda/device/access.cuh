// Points of a loop nest, and the loads and stores that a generated body makes at them.
#pragma once

#include "backend/cuda/device/arguments.hpp"
#include "scalar/functions.hpp"
#include "scalar/philox.hpp"

namespace curium::device {

using namespace scalar;

/// The most that one instruction can move of so many bytes.
constexpr int unit_of(int bytes) { return bytes % 16 == 0 ? 16 : bytes & -bytes; }

/// Neighbouring elements, aligned so that one instruction moves up to 16 bytes of them.
template <class T, int Lanes>
struct alignas(unit_of(sizeof(T) * Lanes)) Pack {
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

template <int Axis, class Index, int Rank>
Point<Index, Rank> moved(Point<Index, Rank> point, Index by) {
  point.at[Axis] += by;
  return point;
}

/// For an access that does not move along the axes whose bits are set, which lets the compiler see what it can reuse.
template <u32 Axes, class Index, int Rank>
Point<Index, Rank> anywhere_along(Point<Index, Rank> point) {
#pragma unroll
  for (int axis = 0; axis < Rank && axis < 32; ++axis) {
    if ((Axes >> axis & 1) != 0) point.at[axis] = 0;
  }
  return point;
}

/// Moves to the next lane's point. A pack runs along `lane_axis`, and carries into the axes before it, and then into
/// those from the last backwards, through `pack_axes` in all.
template <class Body, class Index, int Rank>
void advance(Point<Index, Rank>& point, const Axis (&axes)[Rank]) {
  bool carries = true;
#pragma unroll
  for (int back = 0; back < Body::pack_axes; ++back) {
    const int axis = Body::lane_axis - back + (back > Body::lane_axis ? Body::outer_rank : 0);
    point.at[axis] += carries ? 1 : 0;
    carries = back + 1 < Body::pack_axes && point.at[axis] == static_cast<Index>(axes[axis].length);
    if (carries) point.at[axis] = 0;
  }
}

/// Whether the pack at the point ends before its axis does.
template <class Body, int Lanes, class Index, int Rank>
bool is_straight(const Point<Index, Rank>& point, const Axis (&axes)[Rank]) {
  return Lanes == 1 || point.at[Body::lane_axis] + Lanes <= static_cast<Index>(axes[Body::lane_axis].length);
}

/// The compiler takes about three instructions to get at each byte of a pack. As shifts of a word, it takes one.
template <class T, int Lanes>
inline constexpr bool moves_as_words = sizeof(T) == 1 && Lanes % 4 == 0;

template <class T, int Lanes>
Pack<u32, Lanes / 4> words_of(const Pack<T, Lanes>& bytes) {
  Pack<u32, Lanes / 4> words = {};
#pragma unroll
  for (int i = 0; i < Lanes; ++i) words.lane[i / 4] |= u32{static_cast<u8>(bytes.lane[i])} << 8 * (i % 4);
  return words;
}

template <class T, int Words>
Pack<T, 4 * Words> bytes_of(const Pack<u32, Words>& words) {
  Pack<T, 4 * Words> bytes;
#pragma unroll
  for (int i = 0; i < 4 * Words; ++i) bytes.lane[i] = static_cast<T>(words.lane[i / 4] >> 8 * (i % 4));
  return bytes;
}

/// Loads the aligned units that hold a pack, and shifts it out of them. Each unit holds one of its elements at least.
template <int Lanes, class T>
Pack<T, Lanes> load_shifted(const T* first) {
  constexpr int unit_bytes = alignof(Pack<T, Lanes>);
  constexpr int unit_words = unit_bytes / 4;
  constexpr int units = sizeof(Pack<T, Lanes>) / unit_bytes;
  constexpr int words = units * unit_words;
  using Unit = Pack<u32, unit_words>;

  const u32 past = reinterpret_cast<u64>(first) % unit_bytes;
  const auto* const aligned = reinterpret_cast<const Unit*>(reinterpret_cast<const char*>(first) - past);
  u32 word[words + unit_words];
#pragma unroll
  for (int i = 0; i <= units; ++i) {
    const Unit unit = aligned[i == units && past == 0 ? i - 1 : i];
#pragma unroll
    for (int w = 0; w < unit_words; ++w) word[i * unit_words + w] = unit.lane[w];
  }
#pragma unroll
  for (int step = unit_words / 2; step > 0; step /= 2) {
#pragma unroll
    for (int w = 0; w < words + step; ++w) word[w] = (past & 4 * step) != 0 ? word[w + step] : word[w];
  }
  Pack<u32, words> shifted;
#pragma unroll
  for (int w = 0; w < words; ++w)
    shifted.lane[w] = sizeof(T) < 4 ? __funnelshift_r(word[w], word[w + 1], 8 * past) : word[w];
  return __builtin_bit_cast(Pack<T, Lanes>, shifted);
}

template <class T, int Rank>
T& element(const Access<Rank>& access, i64 offset) {
  T* const address = reinterpret_cast<T*>(access.origin) + offset;
  __builtin_assume(__isGlobal(address));
  return *address;
}

template <Walk How, class Index>
Index lane_stride(Index stride) {
  return How == Walk::Uniform ? 0 : How == Walk::Shifted ? 1 : stride;
}

template <class T, int Lanes, Walk How, int LaneAxis, class Index, int Rank>
Pack<T, Lanes> load(const Access<Rank>& access, const Point<Index, Rank>& point) {
  const T* const first = &element<T>(access, distance(access, point));
  constexpr bool shifts = Lanes > 2 && sizeof(T) <= 4;  // otherwise that takes as many loads as there are lanes
  Pack<T, Lanes> pack;
  if constexpr (How == Walk::Streamed && sizeof pack == sizeof(int4)) {
    pack = __builtin_bit_cast(Pack<T, Lanes>, __ldcs(reinterpret_cast<const int4*>(first)));
  } else if constexpr ((How == Walk::Packed || How == Walk::Streamed) && moves_as_words<T, Lanes>) {
    const auto words = *reinterpret_cast<const Pack<u32, Lanes / 4>*>(first);  // a copy, to be one load
    pack = bytes_of<T>(words);
  } else if constexpr (How == Walk::Packed || How == Walk::Streamed) {
    pack = *reinterpret_cast<const Pack<T, Lanes>*>(first);
  } else if constexpr (How == Walk::Shifted && shifts) {
    pack = load_shifted<Lanes>(first);
  } else if constexpr (How == Walk::Reversed && shifts) {
    const auto forwards = load_shifted<Lanes>(first - (Lanes - 1));
#pragma unroll
    for (int i = 0; i < Lanes; ++i) pack.lane[i] = forwards.lane[Lanes - 1 - i];
  } else {
#pragma unroll
    for (int i = 0; i < Lanes; ++i) pack.lane[i] = first[i * lane_stride<How, Index>(access.strides[LaneAxis])];
  }
  return pack;
}

/// For a pack that carries just once. That takes half the instructions that finding each lane's point would.
template <class T, int Lanes, Walk How, class Body, class Index, int Rank>
Pack<T, Lanes> load_in_two(const Access<Rank>& access, const Point<Index, Rank>& point, const Axis (&axes)[Rank]) {
  const int head_lanes = static_cast<Index>(axes[Body::lane_axis].length) - point.at[Body::lane_axis];
  auto carried = moved<Body::lane_axis, Index>(point, head_lanes - 1);
  advance<Body>(carried, axes);
  const Index stride = lane_stride<How, Index>(access.strides[Body::lane_axis]);
  const T* const head = &element<T>(access, distance(access, point));
  const T* const tail = &element<T>(access, distance(access, carried)) - i64{head_lanes} * stride;
  Pack<T, Lanes> pack;
  if constexpr (How == Walk::Uniform) {
    const T of_head = *head;
    const T of_tail = *tail;
#pragma unroll
    for (int i = 0; i < Lanes; ++i) pack.lane[i] = i < head_lanes ? of_head : of_tail;
  } else {
#pragma unroll
    for (int i = 0; i < Lanes; ++i) pack.lane[i] = (i < head_lanes ? head : tail)[i * i64{stride}];
  }
  return pack;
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

template <class T, int Lanes>
void store_pack(T& first, const Pack<T, Lanes>& pack) {
  if constexpr (moves_as_words<T, Lanes>) {
    reinterpret_cast<Pack<u32, Lanes / 4>&>(first) = words_of(pack);
  } else {
    reinterpret_cast<Pack<T, Lanes>&>(first) = pack;
  }
}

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

/// Loads packs `Batch` at a time before it gives them to `use`, in order. They start at `position` and then `step`
/// apart, none after `last`. Returns where the next would, when too few are left for a batch.
template <int Batch, class Index, class Load, class Use>
Index for_each_batch(Index position, Index last, Index step, Load load, Use use) {
  if constexpr (Batch > 1) {
#pragma unroll 1
    for (; position + (Batch - 1) * step <= last; position += Batch * step) {
      decltype(load(position)) batch[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i) batch[i] = load(position + i * step);
#pragma unroll
      for (int i = 0; i < Batch; ++i) use(batch[i], position + i * step);
    }
  }
  return position;
}

/// As that, and then the rest one by one.
template <int Batch, class Index, class Load, class Use>
void for_each_pack(Index position, Index last, Index step, Load load, Use use) {
#pragma unroll 1
  for (position = for_each_batch<Batch>(position, last, step, load, use); position <= last; position += step)
    use(load(position), position);
}

/// A run of a map's points, cut into the packs that are aligned in its output, and the edges before and after them.
template <class Body>
struct Line {
  using Index = typename Body::Index;

  Line(const typename Body::Arguments& in, const Point<Index, Body::rank>& start, Index length) {
    if constexpr (Body::tail == Tail::Singly) {
      const u32 first = static_cast<u32>(in.accesses[0].origin) / sizeof(typename Body::Result) +
                        static_cast<u32>(distance(in.accesses[0], start));
      head = minimum<Index>(-first % Body::lanes, length);
    }
    packs = static_cast<u64>(length - head) / Body::lanes;
  }

  Index start_of(Index pack) const { return head + pack * Body::lanes; }
  /// Past the last of them, it is past the end.
  Index edge_point(Index number) const { return number < head ? number : number + packs * Body::lanes; }

  Index head = 0;
  Index packs;
};

}  // namespace curium::device
