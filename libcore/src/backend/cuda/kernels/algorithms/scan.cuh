// The scan kernels. Neither uses shared memory or waits for another warp.
#pragma once

#include "backend/cuda/kernels/algorithms/scan_shape.hpp"
#include "backend/cuda/kernels/fused/merging.cuh"
#include "backend/cuda/kernels/grid.cuh"

namespace curium::device {

/// How far loops over a thread's elements are unrolled: fully, except in the generic scan.
template <class T>
inline constexpr int element_unroll = scan_step_bytes;

/// The elements that a thread takes from a row at each step.
template <class T>
struct alignas(scan_step_bytes) Run {
  static constexpr int length = scan_step_bytes / sizeof(T);
  T element[length];

  static bool is_whole(const T* at, i64 left) { return left >= length && reinterpret_cast<u64>(at) % sizeof(Run) == 0; }

  /// Only the first `left` elements are there to be read or written.
  static Run read(const T* at, i64 left) {
    if (is_whole(at, left)) return *reinterpret_cast<const Run*>(at);
    Run run{};
#pragma unroll element_unroll < T>
    for (int i = 0; i < length; ++i) {
      if (i < left) run.element[i] = at[i];
    }
    return run;
  }

  void write(T* at, i64 left) const {
    if (is_whole(at, left)) {
      *reinterpret_cast<Run*>(at) = *this;
      return;
    }
#pragma unroll element_unroll < T>
    for (int i = 0; i < length; ++i) {
      if (i < left) at[i] = element[i];
    }
  }
};

// A reducer whose states have a size that is known only at run time reads and writes the totals itself.

template <class Reducer>
typename Reducer::State load_total(const ScanPass& pass, i64 index) {
  if constexpr (requires { Reducer::load_total(pass.totals, index); }) {
    return Reducer::load_total(pass.totals, index);
  } else {
    return static_cast<const typename Reducer::State*>(pass.totals)[index];
  }
}

template <class Reducer, class State>
void store_total(const ScanPass& pass, i64 index, State state) {
  if constexpr (requires { Reducer::store_total(pass.totals, index, state); }) {
    Reducer::store_total(pass.totals, index, state);
  } else {
    static_cast<State*>(pass.totals)[index] = state;
  }
}

/// Where a chunk lies in its line.
struct Chunk {
  i64 outer;
  i64 first;
  i64 length;

  Chunk(const ScanPass& pass, i64 number) : outer(number), first(0), length(pass.chunk) {
    if (pass.chunk == pass.lines.length) return;
    outer = number / pass.chunks();
    first = number % pass.chunks() * pass.chunk;
    length = minimum(pass.chunk, pass.lines.length - first);
  }
};

/// The threads of a warp that share a chunk.
struct ThreadGroup {
  int size;
  int member = threadIdx.x & (size - 1);
  u32 mask = (~0U >> (warp_threads - size)) << (threadIdx.x % warp_threads - member);

  /// The state of another member. A negative one counts from the last.
  template <class State>
  State of(int other, State state) const {
    const auto words = Words<State>::of(state);
    return Words<State>::read([&](int i) { return __shfl_sync(mask, words.word[i], other & (size - 1), size); });
  }
};

/// Merges into `state` those of a run's elements that are there.
template <class Reducer, class State, class T>
State reduce_run(State state, const Run<T>& run, i64 left) {
#pragma unroll element_unroll < T>
  for (int i = 0; i < Run<T>::length; ++i) {
    if (i < left) state = Reducer::merge(state, Reducer::lift(widen(run.element[i]), 0));
  }
  return state;
}

/// Takes the thread group's runs, which follow `carry`, and returns the state after them all. If it `replaces`, each
/// element becomes the running result.
template <class Reducer, class State, class T>
State scan_step(const ThreadGroup& threads, Run<T>& run, i64 left, State carry, bool replaces) {
  State through_mine = reduce_run<Reducer>(threads.member == 0 ? carry : Reducer::identity(), run, left);
  for (int distance = 1; distance < threads.size; distance *= 2) {
    const State earlier = threads.of(threads.member - distance, through_mine);
    if (threads.member >= distance) through_mine = Reducer::merge(earlier, through_mine);
  }
  if (replaces) {
    const State before_mine = threads.of(threads.member - 1, through_mine);
    State state = threads.member == 0 ? carry : before_mine;
#pragma unroll element_unroll < T>
    for (int i = 0; i < Run<T>::length; ++i) {
      state = Reducer::merge(state, Reducer::lift(widen(run.element[i]), 0));
      run.element[i] = convert<T>(state);
    }
  }
  return threads.of(-1, through_mine);
}

/// Lines that are adjacent in memory. A thread group walks each chunk, every member with a Run at each step.
template <template <class> class Rule, class T>
void scan_rows(const ScanPass& pass) {
  using Reducer = Rule<Widened<T>>;
  using State = typename Reducer::State;
  const ThreadGroup threads{scan_group_size(pass.chunk, sizeof(T))};
  const i64 number = thread_number() >> (__ffs(threads.size) - 1);
  const Chunk chunk(pass, number);
  if (chunk.outer >= pass.lines.outer) return;

  const i64 start = chunk.outer * pass.lines.length + chunk.first;
  State carry =
      pass.results != nullptr && chunk.first > 0 ? load_total<Reducer>(pass, number - 1) : Reducer::identity();

  for (i64 done = 0; done < chunk.length; done += threads.size * Run<T>::length) {
    const i64 at = done + threads.member * Run<T>::length;
    const i64 left = chunk.length - at;
    Run<T> run = Run<T>::read(static_cast<const T*>(pass.source) + start + at, left);

    carry = scan_step<Reducer>(threads, run, left, carry, pass.results != nullptr);
    if (pass.results != nullptr) run.write(static_cast<T*>(pass.results) + start + at, left);
  }
  if (pass.results == nullptr && threads.member == 0) store_total<Reducer>(pass, number, carry);
}

/// Lines that lie side by side. A thread walks each chunk, beside those of the neighbouring lines.
template <template <class> class Rule, class T>
void scan_columns(const ScanPass& pass) {
  using Reducer = Rule<Widened<T>>;
  using State = typename Reducer::State;
  constexpr int unroll_factor = 8;  // loads in flight
  const i64 stride = pass.lines.inner;
  const i64 number = thread_number();
  const Chunk chunk(pass, number / stride);
  if (chunk.outer >= pass.lines.outer) return;

  const i64 start = (chunk.outer * pass.lines.length + chunk.first) * stride + number % stride;
  State state =
      pass.results != nullptr && chunk.first > 0 ? load_total<Reducer>(pass, number - stride) : Reducer::identity();

  for (i64 done = 0; done < chunk.length; done += unroll_factor) {
    const i64 at = start + done * stride;
    const i64 left = chunk.length - done;
    T elements[unroll_factor];
#pragma unroll element_unroll < T>
    for (int i = 0; i < unroll_factor; ++i)
      elements[i] = i < left ? static_cast<const T*>(pass.source)[at + i * stride] : T{};
#pragma unroll element_unroll < T>
    for (int i = 0; i < unroll_factor; ++i) {
      if (i >= left) break;
      state = Reducer::merge(state, Reducer::lift(widen(elements[i]), 0));
      if (pass.results != nullptr) static_cast<T*>(pass.results)[at + i * stride] = convert<T>(state);
    }
  }
  if (pass.results == nullptr) store_total<Reducer>(pass, number, state);
}

}  // namespace curium::device
