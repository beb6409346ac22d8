// The product of integer matrices, which cuBLAS lacks. It wraps, so unsigned types serve for signed ones too.
#pragma once

#include "backend/cuda/kernels/algorithms/integer_product_pass.hpp"
#include "backend/cuda/kernels/grid.cuh"

namespace curium::device {

/// A thread sums a square of this side in registers, and a block takes this many terms at a step.
inline constexpr int product_square = 4;
inline constexpr int product_depth = 16;
inline constexpr int squares_across = product_tile / product_square;
static_assert(squares_across * squares_across == block_threads);

/// Some terms of a tile's lines, in shared memory.
template <class T, class Word>
struct Panel {
  struct alignas(16) Group {
    Word words[product_square];
  };

  /// Neighbouring threads read neighbouring elements, whichever way the matrix lies. Past its edges are zeros.
  void load(const ProductLines& lines, i64 matrix, i64 first_line, i64 first_term, i64 terms) {
    constexpr int steps = product_tile * product_depth / block_threads;
    const bool terms_adjoin = lines.term_stride == 1;
    const int line_step = terms_adjoin ? block_threads / product_depth : 0;
    const int term_step = terms_adjoin ? 0 : block_threads / product_tile;
    int line = terms_adjoin ? threadIdx.x / product_depth : threadIdx.x % product_tile;
    int term = terms_adjoin ? threadIdx.x % product_depth : threadIdx.x / product_tile;
    const int lines_left = int(lines.count - first_line);
    const int terms_left = int(terms - first_term);
    const T* source = static_cast<const T*>(lines.data) + matrix * lines.matrix_stride +
                      (first_line + line) * lines.line_stride + (first_term + term) * lines.term_stride;
#pragma unroll
    for (int step = 0; step < steps; ++step, line += line_step, term += term_step) {
      groups[term][line / product_square].words[line % product_square] =
          line < lines_left && term < terms_left ? *source : 0;
      source += line_step * lines.line_stride + term_step * lines.term_stride;
    }
  }

  Group groups[product_depth][squares_across + 1];  // the spare one spreads a line's terms over the banks
};

/// `Word` is `T`, or u32 if that is wider.
template <class T, class Word>
void multiply_tiles(const ProductPass& pass) {
  __shared__ Panel<T, Word> left;
  __shared__ Panel<T, Word> right;
  const i64 first_column = blockIdx.x % pass.columns.tiles() * product_tile;
  const i64 first_row = blockIdx.x / pass.columns.tiles() % pass.rows.tiles() * product_tile;
  const i64 matrix = blockIdx.x / pass.columns.tiles() / pass.rows.tiles();
  const int down = threadIdx.x / squares_across;
  const int across = threadIdx.x % squares_across;

  Word sums[product_square][product_square] = {};
  for (i64 first_term = 0; first_term < pass.terms; first_term += product_depth) {
    left.load(pass.rows, matrix, first_row, first_term, pass.terms);
    right.load(pass.columns, matrix, first_column, first_term, pass.terms);
    __syncthreads();
#pragma unroll 4  // any more takes so many registers that too few blocks fit
    for (int term = 0; term < product_depth; ++term) {
      const auto a = left.groups[term][down];
      const auto b = right.groups[term][across];
#pragma unroll
      for (int i = 0; i < product_square; ++i) {
#pragma unroll
        for (int j = 0; j < product_square; ++j) sums[i][j] += a.words[i] * b.words[j];
      }
    }
    __syncthreads();
  }

  T* const result = static_cast<T*>(pass.result) + matrix * pass.result_matrix_stride;
#pragma unroll
  for (int i = 0; i < product_square; ++i) {
#pragma unroll
    for (int j = 0; j < product_square; ++j) {
      const i64 row = first_row + down * product_square + i;
      const i64 column = first_column + across * product_square + j;
      if (row < pass.rows.count && column < pass.columns.count)
        result[row * pass.result_row_stride + column] = T(sums[i][j]);
    }
  }
}

}  // namespace curium::device
