// The backward pass of flash attention on sm_90a. One launch gives the queries' cotangents, and a second the keys' and
// the values'. Both compute the weights, but then no sum needs atomics, so results repeat and no scores are stored.
//
// The two are mirror images: a warpgroup owns 64 rows of its side, and the other side streams past in tiles of 64.
#pragma once

#include "backend/cuda/kernels/networks/attention_backward_pass.hpp"
#include "backend/cuda/kernels/networks/attention_scores.cuh"
#include "backend/cuda/kernels/tensor_cores/bulk_copy.cuh"
#include "backend/cuda/kernels/tensor_cores/warpgroups.cuh"

namespace curium::device {

/// The rows that a block owns, and the tiles of the other side that they meet.
struct BackwardPlace {
  /// Causal blocks differ in length, so the longest go first, among as many heads as the cache holds.
  BackwardPlace(const AttentionBackwardPass& pass, Side side) {
    constexpr int usual_heads = 16;
    constexpr int rows = rows_per_backward_block;
    const AttentionPass& forward = pass.forward;
    const int blocks = ((side == Side::Queries ? forward.queries : forward.keys) + rows - 1) / rows;
    const int first_head = blockIdx.x / blocks / usual_heads * usual_heads;
    const int heads = ::min(usual_heads, pass.all_heads - first_head);
    const int turn = blockIdx.x - first_head * blocks;
    flat_head = first_head + turn % heads;
    batch = flat_head / forward.heads;
    head = flat_head % forward.heads;
    first_row = (side == Side::Queries ? blocks - 1 - turn / heads : turn / heads) * rows;
    const int end = side == Side::Keys ? forward.queries : ::min(forward.keys, first_row + rows + forward.diagonal);
    first_tile = side == Side::Queries ? 0 : ::max(first_row - forward.diagonal, 0) / panel_side;
    tiles = ::max((end + panel_side - 1) / panel_side - first_tile, 0);
    terms = pass.terms + i64{flat_head} * ((forward.queries + panel_side - 1) / panel_side);
  }

  int flat_head;
  int batch;
  int head;
  int first_row;
  int first_tile;
  int tiles;
  QueryTerms* terms;  ///< of the head
};

/// Brings a block's tiles into a ring of stages. Its warpgroups drift apart, so that one multiplies while the other
/// takes exponentials.
template <Side Own, int Panels>
class TileRing {
 public:
  using Tiles = BackwardTiles<Panels>;

  TileRing(const AttentionBackwardPass& pass, const BackwardPlace& place, Tiles& tiles)
      : pass_(pass), place_(place), tiles_(tiles) {
    if (threadIdx.x == 0) {
      Barrier{tiles.own_landed}.initialize(1);
      for (u64& state : tiles.landed) Barrier{state}.initialize(1);
      for (u64& state : tiles.released) Barrier{state}.initialize(block_threads / warp_threads);
      publish_barriers();
    }
    __syncthreads();
    wait_for_earlier_kernel();
    if (threadIdx.x != 0) return;
    Barrier{tiles.own_landed}.arrive_expecting(sizeof tiles.own);
    for (int group = 0; group < backward_warpgroups; ++group)
      copy_rows(tiles.own[group], Own, place.first_row + group * panel_side, {tiles.own_landed});
    for (int tile = 0; tile < ::min(lead, place.tiles); ++tile) fetch(tile);
  }

  /// Waits for a tile, and gives its stage.
  int acquire(int tile) const {
    if (threadIdx.x == 0 && tile + lead < place_.tiles) fetch(tile + lead);
    __syncwarp();
    Barrier{tiles_.landed[stage_of(tile)]}.wait_for(round_of(tile));
    return stage_of(tile);
  }

  void release(int tile) const {
    __syncwarp();
    if (threadIdx.x % warp_threads == 0) Barrier{tiles_.released[stage_of(tile)]}.arrive();
  }

 private:
  static constexpr int lead = Tiles::stages - 2;

  static int stage_of(u32 tile) { return tile % Tiles::stages; }
  static int round_of(u32 tile) { return tile / Tiles::stages; }

  void copy_rows(Panel (&panels)[2][Panels], Side side, int row, Barrier landed) const {
#pragma unroll
    for (int part = 0; part < 2 * Panels; ++part) {
      start_copy(panels[part / Panels][part % Panels], pass_.maps[static_cast<int>(side)][part / Panels], place_.batch,
                 place_.head, row, part % Panels * panel_side, landed);
    }
  }

  void fetch(int tile) const {
    const int stage = stage_of(tile);
    const int number = place_.first_tile + tile;
    if (tile >= Tiles::stages) Barrier{tiles_.released[stage]}.wait_for(round_of(tile) - 1);
    const Barrier landed{tiles_.landed[stage]};
    landed.arrive_expecting(sizeof tiles_.other[0] + (Own == Side::Keys ? sizeof(QueryTerms) : 0));
    copy_rows(tiles_.other[stage], Own == Side::Keys ? Side::Queries : Side::Keys, number * panel_side, landed);
    if constexpr (Own == Side::Keys) start_copy(tiles_.terms[stage], place_.terms[number], landed);
  }

  const AttentionBackwardPass& pass_;
  const BackwardPlace& place_;
  Tiles& tiles_;
};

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

  /// Whether each of the warpgroup's rows meets each of the tile's, which start at `first`.
  bool is_plain(int first) const {
    const int last_key = (owns_queries ? first : first_row_) + panel_side - 1;
    return !has_mask && first + panel_side <= (owns_queries ? forward().keys : forward().queries) &&
           last_key <= (owns_queries ? first_row_ : first) + forward().diagonal;
  }

  template <bool IsPlain>
  void meet(int first, int stage) {
    const auto& other = tiles_.other[stage];
    PanelSums weights;
    PanelSums of_weights;
    start_batch([&] { start_dots(weights, 0, other[0]); });
    start_batch([&] { start_dots(of_weights, 1, other[1]); });

    wait_for_batches<1>();
    pin(weights);
    for_each_element([&](int group, int part) {
      weights[group][part] = weight_of<IsPlain>(weights[group][part], first, stage, group, part);
      if constexpr (owns_queries && adds_mask) totals_[part / 2] += weights[group][part];
    });
    PanelFactor rounded_weights;
    if constexpr (!owns_queries) start_adding(cotangents_[1], rounded_weights, weights, other[1]);

    wait_for_batches<owns_queries ? 0 : 1>();
    pin(of_weights);
    for_each_element([&](int group, int part) {
      const float centre = owns_queries ? centres_[part / 2] : tiles_.terms[stage].centre[column_of(group, part)];
      const float weight = weights[group][part];
      const float of_score = weight * (of_weights[group][part] - centre);
      // A hidden value may be so large that its product overflows.
      of_weights[group][part] = !IsPlain && weight == 0 ? 0 : of_score;
    });
    PanelFactor of_scores;
    start_adding(cotangents_[0], of_scores, of_weights, other[0]);
    wait_for_batches<0>();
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

 private:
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
    if constexpr (Panels == 1) {
      start_product<T, Reading::Transposed, false>(dots, own_[array], other[0]);
    } else {
      start_product<T, Reading::Transposed, false>(dots, tiles_.own[warpgroup_][array][0], other[0]);
      start_product<T, Reading::Transposed, true>(dots, tiles_.own[warpgroup_][array][1], other[1]);
    }
  }

  static void start_adding(PanelSums (&sums)[Panels], PanelFactor& rounded, const PanelSums& factor,
                           const Panel (&other)[Panels]) {
    pack_factor<T>(rounded, factor);
    pin(rounded);
    start_batch([&] {
#pragma unroll
      for (int panel = 0; panel < Panels; ++panel)
        start_product<T, Reading::AsStored, true>(sums[panel], rounded, other[panel]);
    });
  }

  template <bool IsPlain>
  float weight_of(float dot, int first, int stage, int group, int part) const {
    const int column = column_of(group, part);
    const QueryTerms& terms = tiles_.terms[stage];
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
  const int first_row_ = place_.first_row + warpgroup_ * panel_side;
  const float scale_ = static_cast<float>(pass_.forward.scale);
  PanelFactor own_[2];  ///< where the rows are narrow enough for registers
  PanelSums cotangents_[owns_queries ? 1 : 2][Panels] = {};
  // For each of a thread's two queries. Without a mask of floats, logarithms are to base 2.
  float log_totals_[2];
  float centres_[2];
  float totals_[2] = {};
};

/// The width takes so many panels, 1 or 2. With `MasksKeys`, every query has the same mask.
template <Side Own, class T, class Mask, bool MasksKeys, int Panels>
void attend_backward(const AttentionBackwardPass& pass) {
  static_assert(backward_warpgroups * warpgroup_threads == block_threads);
  extern __shared__ __align__(alignof(Panel)) char block_memory[];
  auto& tiles = reinterpret_cast<BackwardTiles<Panels>&>(block_memory);
  const BackwardPlace place(pass, Own);
  const TileRing<Own, Panels> ring(pass, place, tiles);
  BackwardRows<Own, T, Mask, MasksKeys, Panels> rows(pass, place, tiles);
  for (int tile = 0; tile < place.tiles; ++tile) {
    const int stage = ring.acquire(tile);
    const int first = (place.first_tile + tile) * panel_side;
    if (rows.is_plain(first)) {
      rows.template meet<true>(first, stage);
    } else {
      rows.template meet<false>(first, stage);
    }
    ring.release(tile);
  }
  rows.finish();
}

}  // namespace curium::device
