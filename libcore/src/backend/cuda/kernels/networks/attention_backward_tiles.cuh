// Which rows a block of attention's backward pass meets, and how they reach its shared memory.
#pragma once

#include "backend/cuda/kernels/networks/attention_backward_pass.hpp"
#include "backend/cuda/kernels/tensor_cores/bulk_copy.cuh"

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

  int first_of(int tile) const { return (first_tile + tile) * panel_side; }

  int flat_head;
  int batch;
  int head;
  int first_row;
  int first_tile;
  int tiles;
  QueryTerms* terms;  ///< of the head
};

/// Brings a block's tiles into a ring of stages, where each stays until every warp that computes has released it.
template <Side Own, int Panels>
class TileRing {
 public:
  using Tiles = BackwardTiles<Panels>;

  TileRing(const AttentionBackwardPass& pass, const BackwardPlace& place, Tiles& tiles)
      : pass_(pass), place_(place), tiles_(tiles) {
    if (threadIdx.x == 0) {
      Barrier{tiles.own_landed}.initialize(1);
      for (u64& state : tiles.landed) Barrier{state}.initialize(1);
      for (u64& state : tiles.released) Barrier{state}.initialize(backward_computing_threads / warp_threads);
      publish_barriers();
    }
    __syncthreads();
  }

  /// One thread does it all.
  void fill() const {
    Barrier{tiles_.own_landed}.arrive_expecting(sizeof tiles_.own);
    for (int group = 0; group < backward_warpgroups; ++group)
      copy_rows(tiles_.own[group], Own, place_.first_row + group * panel_side, {tiles_.own_landed});
    for (int tile = 0; tile < place_.tiles; ++tile) fetch(tile);
  }

  void acquire(int tile) const { Barrier{tiles_.landed[Tiles::stage_of(tile)]}.wait_for(round_of(tile)); }

  void release(int tile) const {
    __syncwarp();
    if (threadIdx.x % warp_threads == 0) Barrier{tiles_.released[Tiles::stage_of(tile)]}.arrive();
  }

 private:
  static int round_of(u32 tile) { return tile / Tiles::stages; }

  void copy_rows(Panel (&panels)[2][Panels], Side side, int row, Barrier landed) const {
#pragma unroll
    for (int part = 0; part < 2 * Panels; ++part) {
      start_copy(panels[part / Panels][part % Panels], pass_.maps[static_cast<int>(side)][part / Panels], place_.batch,
                 place_.head, row, part % Panels * panel_side, landed);
    }
  }

  void fetch(int tile) const {
    const int stage = Tiles::stage_of(tile);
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

}  // namespace curium::device
