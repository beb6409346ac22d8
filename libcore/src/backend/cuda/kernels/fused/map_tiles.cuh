// The element-wise kernel for operands whose memory runs along `tile_axis`, and not along the last axis as the output's
// does. A block copies a tile of each of them to shared memory down its columns, and then works along its rows.
#pragma once

#include "backend/cuda/kernels/fused/staged_tile.cuh"

namespace curium::device {

template <class Body, class Index = typename Body::Index>
Point<Index, Body::rank> corner_of_tile(const typename Body::Arguments& in) {
  Point<Index, Body::rank> corner;
  u32 tile = blockIdx.x;
  constexpr int last = Body::rank - 1;
#pragma unroll
  for (int turn = last; turn >= 0; --turn) {
    const bool is_swapped = Body::goes_down_first && (turn == last || turn == Body::tile_axis);
    const int axis = is_swapped ? last + Body::tile_axis - turn : turn;
    const Index side = axis == last ? Body::tile_columns : axis == Body::tile_axis ? Body::tile_rows : 1;
    const u32 count = (static_cast<Index>(in.axes[axis].length) + side - 1) / side;
    corner.at[axis] = static_cast<Index>(turn > 0 ? tile % count : tile) * side;
    tile /= count;
  }
  return corner;
}

/// A block's threads, laid over its tile with `Across` of them in each row at most.
template <int Across>
struct TileThreads {
  static constexpr int across = Across < block_threads ? Across : block_threads;
  static constexpr int down = block_threads / across;
  const int column = threadIdx.x % across;
  const int row = threadIdx.x / across;
};

template <class Body, class Index, int Rank>
void map_aligned_tile(const typename Body::Arguments& in, const Point<Index, Rank>& corner, int rows) {
  const TileThreads<Body::tile_columns / Body::vector_width> own;
  const int columns = side_of_tile<Rank - 1>(in, corner, Body::tile_columns);
#pragma unroll 1
  for (int column = own.column * Body::vector_width; column < columns; column += own.across * Body::vector_width) {
    const auto point_at = [&](int row) {
      return moved<Body::tile_axis, Index>(moved<Rank - 1, Index>(corner, column), row);
    };
    for_each_vector<Body::unroll_factor, int>(
        own.row, rows - 1, own.down, [&](int row) { return Body::template at<Body::vector_width>(in, point_at(row)); },
        [&](const auto& results, int row) { store(in.accesses[0], point_at(row), results); });
  }
}

/// Each row has the vectors that start in the tile and are aligned in the output, and those of its edges that lie
/// there.
template <class Body, class Index, int Rank>
void map_skewed_tile(const typename Body::Arguments& in, const Point<Index, Rank>& corner, int rows) {
  const auto length = static_cast<Index>(in.axes[Rank - 1].length);
  const Index begin = corner.at[Rank - 1];
  const Index end = begin + side_of_tile<Rank - 1>(in, corner, Body::tile_columns);
  const auto for_each_row = [&](const auto& own, auto map_row) {
#pragma unroll 1
    for (int row = own.row; row < rows; row += own.down) {
      const auto start = moved<Body::tile_axis, Index>(moved<Rank - 1>(corner, -begin), row);
      map_row(start, Line<Body>(in, start, length), own);
    }
  };
  for_each_row(
      TileThreads<Body::tile_columns / Body::vector_width>(), [&](const auto& start, const auto& line, auto own) {
#pragma unroll 1
        for (Index column = begin + line.start_of(own.column); column < minimum(end, length - Body::vector_width + 1);
             column += own.across * Body::vector_width) {
          const auto point = moved<Rank - 1>(start, column);
          store(in.accesses[0], point, Body::template at<Body::vector_width>(in, point));
        }
      });
  if (begin > 0 && end + Body::vector_width <= length) return;
  for_each_row(TileThreads<Body::vector_width>(), [&](const auto& start, const auto& line, auto own) {
#pragma unroll 1
    for (Index column = line.edge_point(own.column), number = own.column; column < end;
         column = line.edge_point(number += own.across)) {
      const auto point = moved<Rank - 1>(start, column);
      if (column >= begin) store(in.accesses[0], point, Body::template at<1>(in, point));
    }
  });
}

/// The tile has whole rows, and its vectors run on from one to the next.
template <class Body, class Index, int Rank>
void map_flat_tile(const typename Body::Arguments& in, const Point<Index, Rank>& corner, int rows) {
  const Axis& across = in.axes[Rank - 1];
  const auto point_at = [&](int index) {
    const int row = quotient(index, across);
    return moved<Rank - 1, Index>(moved<Body::tile_axis, Index>(corner, row), index - row * across.length);
  };
  const int size = rows * across.length;
  for_each_vector<1, int>(
      threadIdx.x * Body::vector_width, size - Body::vector_width, block_threads * Body::vector_width,
      [&](int index) { return Body::template at<Body::vector_width>(in, point_at(index)); },
      [&](const auto& results, int index) { store(in.accesses[0], point_at(index), results); });
  if (threadIdx.x >= size % Body::vector_width) return;
  const auto point = point_at(size - 1 - threadIdx.x);
  store(in.accesses[0], point, Body::template at<1>(in, point));
}

template <class Body>
void map_tiles(const typename Body::Arguments& in) {
  const auto corner = corner_of_tile<Body>(in);
  Body::stage(in, corner);
  __syncthreads();
  const int rows = side_of_tile<Body::tile_axis>(in, corner, Body::tile_rows);
  if constexpr (is_flat<Body>) {
    map_flat_tile<Body>(in, corner, rows);
  } else if constexpr (is_skewed<Body>) {
    map_skewed_tile<Body>(in, corner, rows);
  } else {
    map_aligned_tile<Body>(in, corner, rows);
  }
}

}  // namespace curium::device
