// The typed inner loops of the CPU engine.
#pragma once

#include <cstddef>
#include <cstdint>

#include "curium/dtype.hpp"
#include "curium/op.hpp"
#include "scalar/philox.hpp"
#include "types/reducer_rules.hpp"

namespace curium::detail::cpu {

/// A map loop works on whole groups of this many elements. It has no scalar tail, whose maths
/// functions would round differently from the vector ones.
inline constexpr std::int64_t group_size = 32;

using MapLoop = void (*)(std::byte* output, const std::byte* const* inputs, std::int64_t groups);

MapLoop op_loop(Op op, DType operands);
MapLoop cast_loop(DType from, DType to);

/// `first`, `first + step` and so on, which wrap.
void write_counts(std::int64_t* output, std::int64_t first, std::int64_t step, std::int64_t count);
void write_random_blocks(std::byte* output, scalar::RandomStream stream, std::int64_t first, std::int64_t count);

/// A reducer's loops. `values` is a dense matrix, and `position` is that of its first element along
/// the reduced axes.
struct ReduceLoops {
  using Accumulate = void (*)(std::byte* states, const std::byte* values, std::int64_t rows, std::int64_t columns,
                              std::int64_t position);

  std::int64_t state_size;
  void (*reset)(std::byte* states, std::int64_t count);
  Accumulate reduce_rows;     ///< each row into a state of its own
  Accumulate reduce_columns;  ///< each column into a state of its own
  void (*merge)(std::byte* states, const std::byte* others, std::int64_t count);
  void (*finish)(std::byte* output, DType dtype, const std::byte* states, std::int64_t count,
                 std::int64_t reduced_size);
  // The two types that `finish` writes. The second rounds nothing.
  DType usual_type;
  DType wide_type;
};

ReduceLoops reduce_loops(Reducer reducer, DType dtype);

}  // namespace curium::detail::cpu
