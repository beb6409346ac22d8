// How a GPU shares a reduction out among its threads, which is its order of summation.
#pragma once

#include <cstdint>

#include "curium/dtype.hpp"
#include "ir/kernel.hpp"
#include "types/element_types.hpp"
#include "types/reducer_rules.hpp"

namespace curium::detail {

inline constexpr std::int64_t vector_bytes = 16;

/// A reduction is cut into chunks until it has at most this many blocks. It is no function of the GPU's size.
inline constexpr std::int64_t reduction_blocks = 1024;
inline constexpr std::int64_t reduction_block_threads = 256;

/// The most outputs that one block has, where a reduction is cut into chunks.
inline constexpr std::int64_t max_tile_outputs = 256;

/// What the states of a vector's components may take together. A block then has no more for its outputs than
/// `max_tile_outputs` of the largest state would take.
inline constexpr std::int64_t max_vector_state_bytes = 128;

struct ReductionSplit {
  std::int64_t vector_width;  ///< elements in a vector, which lies along whichever of the two is faster in memory
  std::int64_t
      threads_per_output;   ///< how many ways a block splits an output's vectors, or its rows, by taking them in turn
  std::int64_t width;       ///< outputs of a block
  std::int64_t chunks = 1;  ///< blocks that share those
  std::int64_t chunk = 0;   ///< reduced points of each
  bool spans_rows = false;  ///< a vector of outputs may go on into the next reduced point's
};

/// Unless any order will do, `max_vector_width` must be `vector_width_of` the type that is reduced.
ReductionSplit split_reduction(std::int64_t outputs, std::int64_t reduced, const ReduceSpec& reduction,
                               std::int64_t max_vector_width);

/// In a full vector.
inline std::int64_t vector_width_of(DType dtype) { return vector_bytes / bytes_of(1, dtype); }

/// Whether every order gives the same bits. Not even the least of floats does, since 0 and -0 are equal.
inline bool is_exact(Reducer reducer, DType dtype) {
  return finds_position(reducer) || (!is_float(dtype) && !is_complex(dtype));
}

/// At most, and with its padding.
inline std::int64_t state_bytes(Reducer reducer, DType dtype) {
  const bool is_pair = finds_position(reducer) || reducer == Reducer::CompensatedSum || reducer == Reducer::Moments ||
                       is_complex(dtype) || (reducer == Reducer::Mean && bytes_of(1, dtype) == 8);
  return is_pair ? max_state_bytes : max_state_bytes / 2;
}

}  // namespace curium::detail
