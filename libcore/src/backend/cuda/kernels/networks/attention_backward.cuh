// The backward pass of flash attention on sm_90a. One launch gives the queries' cotangents, and a second the keys' and
// the values'. Both compute the weights, but then no sum needs atomics, so results repeat and no scores are stored.
//
// The two are mirror images: a warpgroup owns 64 rows of its side, and the other side streams past in tiles of 64.
#pragma once

#include "backend/cuda/kernels/networks/attention_backward_tiles.cuh"
#include "backend/cuda/kernels/networks/attention_scores.cuh"
#include "backend/cuda/kernels/tensor_cores/warpgroups.cuh"

namespace curium::device {

/// Over the four lanes that share a row of a fragment.
inline float sum_over_row(float part) {
  part += __shfl_xor_sync(~0U, part, 1);
  return part + __shfl_xor_sync(~0U, part, 2);
}

/// A thread's share of a warpgroup's rows. Its elements of a tile are `[group][part]`, as in PanelSums.
template <Side Own, class T, class Mask, bool MasksKeys, int Panels>
class BackwardRows {
 public:
  BackwardRows(const AttentionBackwardPass& pass, const BackwardPlace& place, BackwardTiles<Panels>& tiles)
      : pass_(pass), place_(place), tiles_(tiles) {
    if constexpr (owns_queries) find_terms();
    Barrier{tiles.own_landed}.wait_for(0);
    if constexpr (Panels == 1) {
      load_factor(own_[0], tiles.own[warpgroup_][0][0]);
      load_factor(own_[1], tiles.own[warpgroup_][1][0]);
    }
  }

  void run(const TileRing<Own, Panels>& ring) {
    // Wide keys leave no registers for a second tile.
    if constexpr (!owns_queries && Panels > 1) {
      for (int tile = 0; tile < place_.tiles; ++tile) {
        weigh<false>(ring, tile);
        add(tile);
        ring.release(tile);
      }
    } else if (place_.tiles > 0) {
      weigh<false>(ring, 0);
      for (int tile = 1; tile < place_.tiles; ++tile) {
        weigh<true>(ring, tile);
        ring.release(tile - 1);
      }
      add(place_.tiles - 1);
    }
    turns_.end();
    finish();
  }

 private:
  using Tiles = BackwardTiles<Panels>;

  static constexpr bool owns_queries = Own == Side::Queries;
  static constexpr bool has_mask = !same<Mask, NoMask>;
  static constexpr bool adds_mask = has_mask && !same<Mask, Bit>;

  const AttentionPass& forward() const { return pass_.forward; }
  int row_of(int half) const {
    return first_row_ + threadIdx.x % warpgroup_threads / warp_threads * 16 + threadIdx.x % warp_threads / 4 + 8 * half;
  }
  static int column_of(int group, int part) { return group * 8 + threadIdx.x % 4 * 2 + part % 2; }

  template <class Visit>
  static void for_each_element(Visit visit) {
#pragma unroll
    for (int element = 0; element < panel_side / 2; ++element) visit(element / 4, element % 4);
  }

  template <bool AddsLast>
  void weigh(const TileRing<Own, Panels>& ring, int tile) {
    ring.acquire(tile);
    if (is_plain(tile)) {
      advance<AddsLast, true, true>(tile - 1, tile);
    } else {
      if constexpr (AddsLast) add(tile - 1);  // first, since edges and masks need registers of their own
      advance<false, true, false>(tile, tile);
    }
    // Within a branch, the compiler would move these two ahead of the exponentials.
    turns_.pass();
    settle();
    if (is_plain(tile)) return;
    // A hidden value may be so large that its product overflows.
    for_each_element([&](int group, int part) {
      of_weights_[group][part] = weights_[group][part] == 0 ? 0 : of_weights_[group][part];
    });
  }

  void add(int tile) {
    advance<true, false>(tile, tile);
    settle();
  }

  /// Whether each of the warpgroup's rows meets each of the tile's.
  bool is_plain(int tile) const {
    const int first = place_.first_of(tile);
    const int last_key = (owns_queries ? first : first_row_) + panel_side - 1;
    return !has_mask && first + panel_side <= (owns_queries ? forward().keys : forward().queries) &&
           last_key <= (owns_queries ? first_row_ : first) + forward().diagonal;
  }

  /// Adds the share of the tile that was weighed last, weighs the next, or both. Then the tensor cores always have
  /// products to do for one while the threads work on the other.
  template <bool Adds, bool Weighs, bool IsPlain = false>
  void advance(int last, int next) {
    const auto& added = tiles_.other[Tiles::stage_of(last)];
    const auto& weighed = tiles_.other[Tiles::stage_of(next)];
    PanelSums dots;
    PanelFactor rounded_weights;
    PanelFactor of_scores;
    if constexpr (Weighs) start_dots(dots, 0, weighed[0]);
    if constexpr (Adds && !owns_queries) {
      pack_factor<T>(rounded_weights, weights_);
      start_adding(cotangents_[1], rounded_weights, added[1]);
    }
    if constexpr (Adds) {
      for_each_element([&](int group, int part) {
        const float centre =
            owns_queries ? centres_[part / 2] : tiles_.terms[Tiles::stage_of(last)].centre[column_of(group, part)];
        weights_[group][part] *= of_weights_[group][part] - centre;
      });
      pack_factor<T>(of_scores, weights_);
      pin(of_scores);
    }
    if constexpr (Weighs) start_dots(of_weights_, 1, weighed[1]);
    if constexpr (Adds) start_adding(cotangents_[0], of_scores, added[0]);
    if constexpr (Weighs) {
      wait_for_batches<Adds ? 2 : 1>();
      turns_.take();
      pin(dots);
      for_each_element([&](int group, int part) {
        weights_[group][part] = weight_of<IsPlain>(dots[group][part], next, group, part);
        if constexpr (owns_queries && adds_mask) totals_[part / 2] += weights_[group][part];
      });
      pin(weights_);
    }
  }

  void settle() {
    wait_for_batches<0>();
    pin(of_weights_);
  }

  void finish() {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      if constexpr (owns_queries) {
        const float total = adds_mask ? sum_over_row(totals_[half]) : 1;
        const float divisor = total == 0 ? 1 : total;
        store(pass_.of_query, forward().queries, cotangents_[0], half, scale_ / divisor);
        if (first_row_ >= forward().queries) continue;
        QueryTerms& terms = place_.terms[first_row_ / panel_side];
        terms.log_total[row_of(half) % panel_side] = log_totals_[half];
        terms.excess[row_of(half) % panel_side] = ::log2(divisor);
        terms.centre[row_of(half) % panel_side] = centres_[half];
      } else {
        store(pass_.of_key, forward().keys, cotangents_[0], half, scale_);
        store(pass_.of_value, forward().keys, cotangents_[1], half, 1);
      }
    }
  }

  /// The centre is the dot product of a query's output and its cotangent.
  void find_terms() {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int query = ::min(row_of(half), forward().queries - 1);
      const T* const output = forward().output.template row<T>(place_.batch, place_.head, query);
      const T* const of_output = pass_.of_output.template row<T>(place_.batch, place_.head, query);
      float sum = 0;
#pragma unroll
      for (int turn = 0; turn < 2 * Panels; ++turn) {
        const int column = (4 * turn + threadIdx.x % 4) * 8;
        if (column >= forward().width) break;
        const Vector<T, 8> left = load_vector<8>(output + column);
        const Vector<T, 8> right = load_vector<8>(of_output + column);
#pragma unroll
        for (int i = 0; i < 8; ++i) sum = ::fma(widen(left.component[i]), widen(right.component[i]), sum);
      }
      centres_[half] = sum_over_row(sum);
      const float log_total = forward().statistics[i64{place_.flat_head} * forward().queries + query];
      log_totals_[half] = adds_mask ? log_total : log_total * log2_of_e;
    }
  }

  /// Of the own rows of one array with the tile's.
  void start_dots(PanelSums& dots, int array, const Panel (&other)[Panels]) const {
    start_batch([&] {
      if constexpr (Panels == 1) {
        start_product<T, Reading::Transposed, false>(dots, own_[array], other[0]);
      } else {
        start_product<T, Reading::Transposed, false>(dots, tiles_.own[warpgroup_][array][0], other[0]);
        start_product<T, Reading::Transposed, true>(dots, tiles_.own[warpgroup_][array][1], other[1]);
      }
    });
  }

  static void start_adding(PanelSums (&sums)[Panels], PanelFactor& factor, const Panel (&other)[Panels]) {
    pin(factor);
    start_batch([&] {
#pragma unroll
      for (int panel = 0; panel < Panels; ++panel)
        start_product<T, Reading::AsStored, true>(sums[panel], factor, other[panel]);
    });
  }

  template <bool IsPlain>
  float weight_of(float dot, int tile, int group, int part) const {
    const int first = place_.first_of(tile);
    const int column = column_of(group, part);
    const QueryTerms& terms = tiles_.terms[Tiles::stage_of(tile)];
    const float log_total = owns_queries ? log_totals_[part / 2] : terms.log_total[column];
    const float term = term_of(row_of(part / 2), first + column);
    const float exponent =
        adds_mask ? ::fma(::fma(dot, scale_, term) - log_total, log2_of_e, owns_queries ? 0 : -terms.excess[column])
                  : ::fma(dot, scale_ * log2_of_e, -log_total);
    const float weight = quick_exp2(exponent);
    // With `&&` the compiler would branch at every element.
    return IsPlain || (meets(row_of(part / 2), first + column) & (term != -infinity<float>())) ? weight : 0;
  }

  bool meets(int own, int other) const {
    const AttentionPass& pass = forward();
    return owns_queries ? other < ::min(pass.keys, own + pass.diagonal + 1)
                        : (other < pass.queries) & (other >= own - pass.diagonal);
  }

  float term_of(int own, int other) const {
    const AttentionPass& pass = forward();
    const int query = MasksKeys ? 0 : ::min(owns_queries ? own : other, pass.queries - 1);
    const int key = ::min(owns_queries ? other : own, pass.keys - 1);
    return mask_term<float>(pass.mask.template row<Mask>(place_.batch, place_.head, query), key * pass.mask_key_stride);
  }

  void store(const HeadRows& rows, int length, PanelSums (&sums)[Panels], int half, float factor) const {
#pragma unroll
    for (PanelSums& panel : sums) pin(panel);
    if (row_of(half) >= length) return;
    T* const row = rows.row<T>(place_.batch, place_.head, row_of(half));
#pragma unroll
    for (int group = 0; group < Panels * 8; ++group) {
      const float* const pair = &sums[group / 8][group % 8][2 * half];
      if (group * 8 < forward().width)
        *reinterpret_cast<u32*>(row + column_of(group, 0)) = packed_pair<T>(pair[0] * factor, pair[1] * factor);
    }
  }

  const AttentionBackwardPass& pass_;
  const BackwardPlace& place_;
  BackwardTiles<Panels>& tiles_;
  /// The shuffle tells the compiler that a warp's threads agree.
  const int warpgroup_ = __shfl_sync(~0U, threadIdx.x / warpgroup_threads, 0);
  /// For the exponentials, so that one warpgroup multiplies while the other takes them.
  const Turns turns_{warpgroup_};
  const int first_row_ = place_.first_row + warpgroup_ * panel_side;
  const float scale_ = static_cast<float>(pass_.forward.scale);
  PanelFactor own_[2];  ///< where the rows are narrow enough for registers
  PanelSums cotangents_[owns_queries ? 1 : 2][Panels] = {};
  PanelSums weights_;
  PanelSums of_weights_;
  // For each of a thread's two queries. Without a mask of floats, logarithms are to base 2.
  float log_totals_[2];
  float centres_[2];
  float totals_[2] = {};
};

/// The width takes so many panels, 1 or 2. With `MasksKeys`, every query has the same mask.
template <Side Own, class T, class Mask, bool MasksKeys, int Panels>
void attend_backward(const AttentionBackwardPass& pass) {
  extern __shared__ __align__(alignof(Panel)) char block_memory[];
  auto& tiles = reinterpret_cast<BackwardTiles<Panels>&>(block_memory);
  const BackwardPlace place(pass, Own);
  const TileRing<Own, Panels> ring(pass, place, tiles);
  wait_for_earlier_kernel();
  if (threadIdx.x >= backward_computing_threads) {
    keep_registers<24>();
    if (threadIdx.x == backward_computing_threads) ring.fill();
  } else {
    keep_registers<240>();
    BackwardRows<Own, T, Mask, MasksKeys, Panels>(pass, place, tiles).run(ring);
  }
}

}  // namespace curium::device
