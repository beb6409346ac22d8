// The reduction kernel.
//
// A block folds one chunk of the reduced points (blockIdx.y) for one tile of outputs (blockIdx.x).
// threadIdx.x runs along whichever is faster in memory: the reduced points (`along_rows`), or the
// outputs. Where there are several chunks, the block that finishes last merges them, in a fixed order.
#pragma once

#include "backend/cuda/device/access.cuh"
#include "scalar/reducers.hpp"

namespace curium::device {

inline constexpr int warp_threads = 32;

/// A state as words, which is what shuffles and uncached loads move.
template <class State>
struct Words {
  static constexpr int count = (sizeof(State) + 3) / 4;
  u32 word[count];

  static Words of(State state) {
    Words words{};
    memcpy(&words, &state, sizeof state);
    return words;
  }

  template <class Read>
  static State read(Read read_word) {
    Words words;
#pragma unroll
    for (int i = 0; i < count; ++i) words.word[i] = read_word(i);
    State state;
    memcpy(&state, &words, sizeof state);
    return state;
  }
};

/// Gives `absorb` the packs from `position` on, `step` apart and in order, as far as whole ones lie before `end`.
/// Returns the position after the last.
template <int Batch, int Points, class Index, class Load, class Absorb>
Index for_each_pack(Index position, Index end, Index step, Load load, Absorb absorb) {
  if constexpr (Batch > 1) {
#pragma unroll 1
    for (; position + (Batch - 1) * step + Points <= end; position += Batch * step) {
      decltype(load(position)) batch[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i) batch[i] = load(position + i * step);
#pragma unroll
      for (int i = 0; i < Batch; ++i) absorb(batch[i], position + i * step);
    }
  }
#pragma unroll 1
  for (; position + Points <= end; position += step) absorb(load(position), position);
  return position;
}

/// Leaves in share 0 the merge of the states of all the `sharers`, whose threads lie `spacing` apart.
/// Every thread of the block must call it.
template <class Reducer, class State, int Count>
void merge_shares(State (&states)[Count], int share, int sharers, int spacing) {
  __shared__ Words<State> exchange[block_threads];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (int half = sharers / 2; half > 0; half /= 2) {
    const int partner = half * spacing;
#pragma unroll
    for (State& state : states) {
      const auto own = Words<State>::of(state);
      if (partner < warp_threads) {
        state = Reducer::merge(state,
                               Words<State>::read([&](int i) { return __shfl_down_sync(~0U, own.word[i], partner); }));
        continue;
      }
      __syncthreads();
      exchange[thread] = own;
      __syncthreads();
      if (share >= half) continue;
      state = Reducer::merge(state, Words<State>::read([&](int i) { return exchange[thread + partner].word[i]; }));
    }
  }
}

template <class Body, class Reducer, class Output>
class Folder {
  using Index = typename Body::Index;
  using State = typename Reducer::State;
  using Values = Pack<typename Body::Result, Body::lanes>;

  static constexpr bool along_rows = Body::along_rows;
  static constexpr int outputs_per_thread = along_rows ? 1 : Body::lanes;
  static constexpr int points_per_pack = along_rows ? Body::lanes : 1;

 public:
  explicit Folder(const typename Body::Arguments& arguments) : arguments_(arguments) {}

  void run() {
    reset();
    if (has_outputs()) fold_chunk();
    merge_sharers();
    if (gridDim.y > 1) {
      if (!publish_partials()) return;
      reset();
      if (has_outputs()) fold_partials();
      merge_sharers();
    }
    if (!has_outputs() || share_ != 0) return;
#pragma unroll
    for (int i = 0; i < outputs_per_thread; ++i) {
      element<Output>(arguments_.accesses[0], first_output_ + i) =
          convert<Output>(Reducer::finish(states_[i], arguments_.extent.reduced));
    }
  }

 private:
  bool has_outputs() const { return first_output_ < static_cast<Index>(arguments_.extent.kept); }

  void reset() {
#pragma unroll
    for (State& state : states_) state = Reducer::identity();
  }

  template <int Lanes>
  auto values_at(Index position) {
    locate<Body::kept_rank, Body::outer_rank>(point_, position, arguments_.axes);
    return Body::template at<Lanes>(arguments_, point_);
  }

  Values pack_at(Index position) {
    if constexpr (Body::packs_straddle) {
      Values values;
#pragma unroll
      for (int i = 0; i < Body::lanes; ++i) {
        if constexpr (!along_rows) locate<0, Body::kept_rank>(point_, first_output_ + i, arguments_.axes);
        values.lane[i] = values_at<1>(position + (along_rows ? i : 0)).lane[0];
      }
      return values;
    } else {
      return values_at<Body::lanes>(position);
    }
  }

  template <int Lanes>
  void absorb(const Pack<typename Body::Result, Lanes>& values, Index position) {
#pragma unroll
    for (int i = 0; i < Lanes; ++i) {
      State& state = states_[along_rows ? 0 : i];
      state = Reducer::merge(state, Reducer::lift(widen(values.lane[i]), position + (along_rows ? i : 0)));
    }
  }

  void fold_chunk() {
    locate<0, Body::kept_rank>(point_, first_output_, arguments_.axes);
    const auto chunk = static_cast<Index>(arguments_.extent.chunk);
    const Index begin = static_cast<Index>(blockIdx.y) * chunk;
    const Index end = begin + minimum(chunk, static_cast<Index>(arguments_.extent.reduced) - begin);
    Index position = for_each_pack<Body::batch, points_per_pack, Index>(
        begin + share_ * points_per_pack, end, sharers_ * points_per_pack, [&](Index at) { return pack_at(at); },
        [&](const Values& values, Index at) { absorb(values, at); });
    if constexpr (points_per_pack > 1) {
#pragma unroll 1
      for (; position < end; ++position) absorb(values_at<1>(position), position);
    }
  }

  void merge_sharers() { merge_shares<Reducer>(states_, share_, sharers_, along_rows ? 1 : blockDim.x); }

  Words<State>* partials_of(int chunk) const {
    return reinterpret_cast<Words<State>*>(arguments_.extent.partials) + chunk * arguments_.extent.kept + first_output_;
  }

  /// Returns whether this block is the last of its tile to do so. The count wraps back to 0.
  bool publish_partials() {
    if (has_outputs() && share_ == 0) {
#pragma unroll
      for (int i = 0; i < outputs_per_thread; ++i) partials_of(blockIdx.y)[i] = Words<State>::of(states_[i]);
      __threadfence();
    }
    __syncthreads();
    bool is_last = false;
    if (threadIdx.x == 0 && threadIdx.y == 0) {
      u32* const arrivals = reinterpret_cast<u32*>(arguments_.extent.arrivals) + blockIdx.x;
      is_last = atomicInc(arrivals, gridDim.y - 1) == gridDim.y - 1;
      __threadfence();
    }
    return __syncthreads_or(is_last) != 0;
  }

  void fold_partials() {
#pragma unroll 4
    for (int chunk = share_; chunk < gridDim.y; chunk += sharers_) {
#pragma unroll
      for (int i = 0; i < outputs_per_thread; ++i) {
        const Words<State>& partial = partials_of(chunk)[i];
        states_[i] = Reducer::merge(states_[i], Words<State>::read([&](int w) { return __ldcg(&partial.word[w]); }));
      }
    }
  }

  const typename Body::Arguments& arguments_;
  const int sharers_ = along_rows ? blockDim.x : blockDim.y;  ///< threads that fold the same outputs
  const int share_ = along_rows ? threadIdx.x : threadIdx.y;
  const Index first_output_ = along_rows ? static_cast<Index>(blockIdx.x) * blockDim.y + threadIdx.y
                                         : (static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x) * Body::lanes;
  Point<Index, Body::rank> point_ = {};
  State states_[outputs_per_thread];
};

}  // namespace curium::device
