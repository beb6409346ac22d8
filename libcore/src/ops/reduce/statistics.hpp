#pragma once

// Statistics that are built from reductions. The array is not empty, and the caller holds its engine's lock.

#include "curium/reductions.hpp"
#include "graph/node.hpp"
#include "ops/shape/axis_group.hpp"
#include "types/reducer_rules.hpp"

namespace curium::detail {

/// The type of a statistic of that shape, which is usually `dtype`.
inline DType statistic_type(DType dtype, const Dims& shape, const ReduceOptions& options) {
  return options.as_number && shape.empty() && is_half(dtype) ? DType::DFloat : dtype;
}

/// Builds a reduction whose arguments have been checked.
Array reduce_by(Reducer reducer, NodeView source, const AxisGroup& reduced, DType output, const Dims& shape);

/// Var, Stddev or Rms. The first two divide by the count less `ddof`.
Array spread(Reduction statistic, const Array& array, const ReduceOptions& options, std::int64_t ddof = 1);

Array peak_to_peak(const Array& array, const ReduceOptions& options);

/// DFloat: along the axes, which are kept, a power of two that brings the greatest part near 1. Multiplying by it is
/// exact, and then no square overflows or underflows.
Array unit_scale(const Array& array, const Dims& axes);

/// The elements as floats that differ from each other as they do: 64-bit integers less their least along the axes.
Array shifted_to_floats(const Array& array, const Dims& axes);

}  // namespace curium::detail
