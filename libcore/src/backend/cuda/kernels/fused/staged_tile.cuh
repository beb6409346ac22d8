// A block's tile of a transposed operand, in shared memory.
#pragma once

#include "backend/cuda/kernels/fused/access.cuh"
#include "backend/cuda/kernels/fused/unroll.cuh"

namespace curium::device {

/// Whether the tile has whole rows, which adjoin as they do in the output.
template <class Body>
inline constexpr bool is_flat = Body::carry_axes > 1;

/// Whether each row's vectors start where the output is aligned, so that its last may end after the tile.
template <class Body>
inline constexpr bool is_skewed = Body::tail == Tail::Singly && !is_flat<Body>;

/// It is shorter at the end of the axis.
template <int Axis, class Arguments, class Index, int Rank>
int side_of_tile(const Arguments& in, const Point<Index, Rank>& corner, int full_side) {
  return minimum<Index>(in.axes[Axis].length - corner.at[Axis], full_side);
}

/// One load fills a column of a group of `Depth` rows.
template <class Body, class T, int Slot, int Depth>
class Stage {
  using Arguments = typename Body::Arguments;
  using Index = typename Body::Index;
  static constexpr int last = Body::rank - 1;
  static constexpr int size = sizeof(T);
  static constexpr int rows = Body::tile_rows;
  static constexpr int groups = rows / Depth;
  static constexpr int columns = Body::tile_columns + (is_skewed<Body> ? Body::vector_width : 0);

  // The padding of a group spreads a warp's writes over all the banks, and that of a row its reads.
  static constexpr int all_banks = 4 * warp_threads;
  static constexpr int spread = groups < warp_threads ? all_banks / groups : 4;
  static constexpr int word = size < 4 ? 4 / size : 1;
  static constexpr int full_pitch = columns + (Depth == 1 ? (spread + size - 1) / size : word);
  static constexpr int group_padding = is_flat<Body> ? word
                                       : Depth == 1  ? 0
                                                     : ((spread - Depth * full_pitch * size) & (all_banks - 1)) / size;

 public:
  static void fill(const Arguments& in, const Point<Index, Body::rank>& corner) {
    constexpr int step = block_threads / groups;
    constexpr int most_loads = Depth == 1 ? 16 : 32 / (Depth * size);
    const int row = threadIdx.x % groups * Depth;
    const int rows_left = side_of_tile<Body::tile_axis>(in, corner, rows) - row;
    if (rows_left <= 0) return;
    const auto start = moved<Body::tile_axis, Index>(corner, row);
    for_each_vector<(columns / step < most_loads ? columns / step : most_loads), int>(
        threadIdx.x / groups, side_of_tile<last>(in, corner, columns) - 1, step,
        [&](int column) -> Vector<T, Depth> {
          const T& first =
              element<T>(in.accesses[Slot], distance(in.accesses[Slot], moved<last, Index>(start, column)));
          if constexpr (Depth == 1 || Depth * size < 4) {
            return load_vector<Depth>(&first);
          } else {
            return vector_from<T, Depth>(load_part<Depth>(&first, 0, minimum(rows_left, Depth)));
          }
        },
        [&](const Vector<T, Depth>& values, int column) {
          int first = cell(in, row, column);
          if constexpr (is_flat<Body>) asm("" : "+r"(first));  // or the loop would keep a register for each row
#pragma unroll
          for (int i = 0; i < Depth; ++i) cells()[first + i * pitch(in)] = values.component[i];
        });
  }

  template <int VectorWidth>
  static Vector<T, VectorWidth> load(const Arguments& in, const Point<Index, Body::rank>& point) {
    const T* const first =
        cells() + cell(in, point.at[Body::tile_axis] & (rows - 1), point.at[last] & (Body::tile_columns - 1));
    if constexpr (size < 4 && size * VectorWidth >= 4) {
      const u32 past = is_skewed<Body> ? point.at[last] * size & 3 : 0;
      const auto* const aligned = reinterpret_cast<const u32*>(first - past / size);
      VectorWords<T, VectorWidth> words;
#pragma unroll
      for (int w = 0; w < sizeof words / 4; ++w)
        words.component[w] = is_skewed<Body> ? __funnelshift_r(aligned[w], aligned[w + 1], 8 * past) : aligned[w];
      return vector_from<T, VectorWidth>(words);
    } else {
      Vector<T, VectorWidth> vector;
#pragma unroll
      for (int i = 0; i < VectorWidth; ++i) vector.component[i] = first[i];
      return vector;
    }
  }

 private:
  static int pitch(const Arguments& in) { return is_flat<Body> ? in.axes[last].length : full_pitch; }

  static int cell(const Arguments& in, u32 row, u32 column) {
    return row * pitch(in) + row / Depth * group_padding + column;
  }

  static T* cells() {
    __shared__ alignas(16) T cells[rows * (is_flat<Body> ? columns : full_pitch) + groups * group_padding];
    return cells;
  }
};

}  // namespace curium::device
