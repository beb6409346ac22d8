// A sparse matrix times a dense one, in two passes, with no atomics. A thread has one vector of a row of the result.
// The first pass sums the segments that lie within long rows, so that no thread of the second has many entries to walk.
#pragma once

#include "backend/cuda/kernels/grid.cuh"
#include "backend/cuda/kernels/vectors.cuh"
#include "scalar/sparse.hpp"

namespace curium::device {

template <class T, class Index, int VectorWidth>
class SparseProduct {
 public:
  static void sum_segments(const SparsePass& pass) {
    const SparseProduct product(pass);
    const i64 begin = product.line_ * SparsePass::segment;
    if (begin + SparsePass::segment > pass.entries || !product.is_in_one_row(begin)) return;
    Terms sums = {};
    product.add_entries(sums, begin, begin + SparsePass::segment);
    static_cast<Terms*>(pass.scratch)[thread_number()] = sums;
  }

  static void sum_rows(const SparsePass& pass) {
    const SparseProduct product(pass);
    if (product.line_ >= pass.rows) return;
    const i64 begin = product.offset(product.line_);
    const i64 end = product.offset(product.line_ + 1);
    const i64 first_segment = (begin + SparsePass::segment - 1) / SparsePass::segment;
    const i64 end_segment = end / SparsePass::segment;
    Terms sums = {};
    if (first_segment < end_segment) {
      product.add_segments(sums, first_segment, end_segment);
      product.add_entries(sums, begin, first_segment * SparsePass::segment);
    }
    product.add_entries(sums, first_segment < end_segment ? end_segment * SparsePass::segment : begin, end);
    static_cast<Terms*>(pass.result)[thread_number()] = sums;
  }

 private:
  using Terms = Vector<T, VectorWidth>;

  /// So many loads are in flight for each thread.
  static constexpr int unroll = 4;

  explicit SparseProduct(const SparsePass& pass)
      : pass_(pass),
        vectors_(pass.width / VectorWidth),
        line_(vectors_ == 1 ? thread_number() : thread_number() / vectors_),
        place_(thread_number() - line_ * vectors_) {}

  i64 offset(i64 row) const { return static_cast<const Index*>(pass_.offsets)[row]; }

  bool is_in_one_row(i64 begin) const {
    i64 low = 0;
    i64 high = pass_.rows;
    while (high - low > 1) {
      const i64 middle = (low + high) / 2;
      (offset(middle) <= begin ? low : high) = middle;
    }
    return offset(high) >= begin + SparsePass::segment;
  }

  void add_entries(Terms& sums, i64 begin, i64 end) const {
    for (i64 first = begin; first < end; first += unroll) {
      T values[unroll];
      Terms terms[unroll];
#pragma unroll
      for (int i = 0; i < unroll; ++i) {
        const i64 entry = first + i < end ? first + i : first;
        values[i] = static_cast<const T*>(pass_.values)[entry];
        const i64 column = static_cast<const Index*>(pass_.indices)[entry];
        terms[i] = static_cast<const Terms*>(pass_.factor)[column * vectors_ + place_];
      }
#pragma unroll
      for (int i = 0; i < unroll * VectorWidth; ++i) {
        const int entry = i / VectorWidth;
        if (first + entry < end)
          add_product(sums.component[i % VectorWidth], values[entry], terms[entry].component[i % VectorWidth]);
      }
    }
  }

  void add_segments(Terms& sums, i64 first, i64 end) const {
#pragma unroll 8
    for (i64 segment = first; segment < end; ++segment) {
      const Terms part = static_cast<const Terms*>(pass_.scratch)[segment * vectors_ + place_];
#pragma unroll
      for (int i = 0; i < VectorWidth; ++i) sums.component[i] = add(sums.component[i], part.component[i]);
    }
  }

  const SparsePass& pass_;
  i64 vectors_;  ///< in a row of the factor
  i64 line_;     ///< this thread's segment, or row
  i64 place_;
};

}  // namespace curium::device
