// The element-wise kernel for operands whose memory runs along `tile_axis`, and not along the last axis as the output's
// does. A block copies a tile of each of them to shared memory down its columns, and then works along its rows.
#pragma once

#include "backend/cuda/device/access.cuh"
#include "backend/cuda/device/batches.cuh"

namespace curium::device {

/// It is shorter at the end of the axis.
template <int Axis, class Arguments, class Index, int Rank>
int side_of_tile(const Arguments& in, const Point<Index, Rank>& corner, int full_side) {
  return minimum<Index>(in.axes[Axis].length - corner.at[Axis], full_side);
}

/// The block's tile of one access.
template <class Body, class T, int Slot>
class Stage {
  using Index = typename Body::Index;
  static constexpr int last = Body::rank - 1;
  static constexpr int rows = Body::tile_rows;
  static constexpr int columns = Body::tile_columns;

  /// The padding spreads a warp's writes over all the banks.
  static constexpr int padding_bytes = 4 * (rows < warp_threads ? warp_threads / rows : 1);
  static constexpr int pitch = columns + (padding_bytes + sizeof(T) - 1) / sizeof(T);

 public:
  static void fill(const typename Body::Arguments& in, const Point<Index, Body::rank>& corner) {
    constexpr int step = block_threads / rows;
    constexpr int batch = columns / step < 16 ? columns / step : 16;
    const int row = threadIdx.x % rows;
    if (row >= side_of_tile<Body::tile_axis>(in, corner, rows)) return;
    const auto start = moved<Body::tile_axis, Index>(corner, row);
    for_each_pack<batch, int>(
        threadIdx.x / rows, side_of_tile<last>(in, corner, columns) - 1, step,
        [&](int column) {
          return element<T>(in.accesses[Slot], distance(in.accesses[Slot], moved<last, Index>(start, column)));
        },
        [&](T value, int column) { cells()[row * pitch + column] = value; });
  }

  template <int Lanes>
  static Pack<T, Lanes> load(const Point<Index, Body::rank>& point) {
    const T* const first =
        cells() + (point.at[Body::tile_axis] & (rows - 1)) * pitch + (point.at[last] & (columns - 1));
    if constexpr (sizeof(T) < 4 && sizeof(T) * Lanes >= 4) {
      Pack<u32, sizeof(T) * Lanes / 4> words;
#pragma unroll
      for (int i = 0; i < sizeof words / 4; ++i) words.lane[i] = reinterpret_cast<const u32*>(first)[i];
      return __builtin_bit_cast(Pack<T, Lanes>, words);
    } else {
      Pack<T, Lanes> pack;
#pragma unroll
      for (int i = 0; i < Lanes; ++i) pack.lane[i] = first[i];
      return pack;
    }
  }

 private:
  static T* cells() {
    __shared__ alignas(16) T cells[rows * pitch];
    return cells;
  }
};

template <class Body, class Index = typename Body::Index>
Point<Index, Body::rank> corner_of_tile(const typename Body::Arguments& in) {
  Point<Index, Body::rank> corner;
  u32 tile = blockIdx.x;
#pragma unroll
  for (int axis = Body::rank - 1; axis >= 0; --axis) {
    const Index side = axis == Body::rank - 1 ? Body::tile_columns : axis == Body::tile_axis ? Body::tile_rows : 1;
    const u32 count = (static_cast<Index>(in.axes[axis].length) + side - 1) / side;
    corner.at[axis] = static_cast<Index>(axis > 0 ? tile % count : tile) * side;
    tile /= count;
  }
  return corner;
}

template <class Body>
void map_tiles(const typename Body::Arguments& in) {
  using Index = typename Body::Index;
  constexpr int last = Body::rank - 1;
  constexpr int packs_across = Body::tile_columns / Body::lanes;
  constexpr int threads_across = packs_across < block_threads ? packs_across : block_threads;
  const auto corner = corner_of_tile<Body>(in);
  Body::stage(in, corner);
  __syncthreads();

  const int columns = side_of_tile<last>(in, corner, Body::tile_columns);
#pragma unroll 1
  for (int column = threadIdx.x % threads_across * Body::lanes; column < columns;
       column += threads_across * Body::lanes) {
    const auto point_at = [&](int row) {
      return moved<Body::tile_axis, Index>(moved<last, Index>(corner, column), row);
    };
    for_each_pack<Body::batch, int>(
        threadIdx.x / threads_across, side_of_tile<Body::tile_axis>(in, corner, Body::tile_rows) - 1,
        block_threads / threads_across, [&](int row) { return Body::template at<Body::lanes>(in, point_at(row)); },
        [&](const auto& results, int row) { store(in.accesses[0], point_at(row), results); });
  }
}

}  // namespace curium::device
