// How a GPU splits a reduction among blocks and threads. This fixes the order of summation.
#pragma once

#include <cstdint>

#include "curium/dtype.hpp"
#include "ir/kernel.hpp"
#include "types/element_types.hpp"
#include "types/reducer_rules.hpp"

namespace curium::detail {

inline constexpr std::int64_t vector_bytes = 16;

/// A reduction is cut into chunks until it has at most this many blocks. Every GPU gives the same bits.
inline constexpr std::int64_t reduction_blocks = 1024;
inline constexpr std::int64_t reduction_block_threads = 256;

/// The most outputs that one block has, where a reduction is cut into chunks.
inline constexpr std::int64_t max_tile_outputs = 256;

/// The limit on the accumulators of one vector. It keeps a block's shared memory within `max_tile_outputs` states.
inline constexpr std::int64_t max_vector_state_bytes = 128;

struct ReductionSplit {
  std::int64_t vector_width;        ///< along the kept or the reduced axis, whichever is contiguous
  std::int64_t threads_per_output;  ///< in a block; they take vectors, or rows, in turn
  std::int64_t width;               ///< outputs per block
  std::int64_t chunks = 1;          ///< blocks per output
  std::int64_t chunk = 0;           ///< reduced points per block
  bool spans_rows = false;          ///< a vector of outputs may go on into the next reduced point's
};

/// Unless any order will do, `max_vector_width` must be `vector_width_of` the type that is reduced.
ReductionSplit split_reduction(std::int64_t outputs, std::int64_t reduced, const ReduceSpec& reduction,
                               std::int64_t max_vector_width);

/// The elements in a 16-byte load.
inline std::int64_t vector_width_of(DType dtype) { return vector_bytes / bytes_of(1, dtype); }

/// Whether every order gives the same bits. A float minimum does not, since 0 and -0 are equal.
inline bool is_exact(Reducer reducer, DType dtype) {
  return finds_position(reducer) || (!is_float(dtype) && !is_complex(dtype));
}

/// The `max_vector_width` that a kernel's reductions must be split by, unless they are all exact.
std::optional<std::int64_t> vector_width_that_fixes_order(const Kernel& kernel);

/// An upper bound on an accumulator's size, padding included.
inline std::int64_t state_bytes(Reducer reducer, DType dtype) {
  const bool is_pair = finds_position(reducer) || reducer == Reducer::CompensatedSum || reducer == Reducer::Moments ||
                       reducer == Reducer::Variance || is_complex(dtype) ||
                       (reducer == Reducer::Mean && bytes_of(1, dtype) == 8);
  return is_pair ? max_state_bytes : max_state_bytes / 2;
}

}  // namespace curium::detail
