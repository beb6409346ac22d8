// The points of a loop nest.
#pragma once

#include "backend/cuda/kernels/arguments.hpp"
#include "scalar/functions.hpp"

namespace curium::device {

using namespace scalar;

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

/// Moves to the next component's point. A vector runs along `vector_axis`, and carries into the axes before it, and
/// then into those from the last backwards, through `carry_axes` in all.
template <class Body, class Index, int Rank>
void advance(Point<Index, Rank>& point, const Axis (&axes)[Rank]) {
  bool carries = true;
#pragma unroll
  for (int back = 0; back < Body::carry_axes; ++back) {
    const int axis = Body::vector_axis - back + (back > Body::vector_axis ? Body::outer_rank : 0);
    point.at[axis] += carries ? 1 : 0;
    carries = back + 1 < Body::carry_axes && point.at[axis] == static_cast<Index>(axes[axis].length);
    if (carries) point.at[axis] = 0;
  }
}

/// Whether the vector at the point ends before its axis does.
template <class Body, int VectorWidth, class Index, int Rank>
bool is_straight(const Point<Index, Rank>& point, const Axis (&axes)[Rank]) {
  return VectorWidth == 1 ||
         point.at[Body::vector_axis] + VectorWidth <= static_cast<Index>(axes[Body::vector_axis].length);
}

/// A run of a map's points, cut into the vectors that are aligned in its output, and the edges before and after them.
template <class Body>
struct Line {
  using Index = typename Body::Index;

  Line(const typename Body::Arguments& in, const Point<Index, Body::rank>& start, Index length) {
    if constexpr (Body::tail == Tail::Singly) {
      const u32 first = static_cast<u32>(in.accesses[0].origin) / sizeof(typename Body::Result) +
                        static_cast<u32>(distance(in.accesses[0], start));
      head = minimum<Index>(-first % Body::vector_width, length);
    }
    vectors = static_cast<u64>(length - head) / Body::vector_width;
  }

  Index start_of(Index vector) const { return head + vector * Body::vector_width; }
  /// Past the last of them, it is past the end.
  Index edge_point(Index number) const { return number < head ? number : number + vectors * Body::vector_width; }

  Index head = 0;
  Index vectors;
};

}  // namespace curium::device
