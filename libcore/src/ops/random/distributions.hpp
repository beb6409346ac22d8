// Shapes a draw's bits with ordinary operations, so that the results fuse, and every device rounds alike.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "curium/array.hpp"
#include "ops/random/draw.hpp"

namespace curium::detail {

/// From `low` up to, but without, `high`.
Array uniform_floats(Draw& draw, double low, double high, DType dtype);

/// As SFloat, or if the type is DFloat or the draw is quasirandom, as DFloat.
Array normal_floats(Draw& draw, double mean, double deviation, DType dtype);

/// Standard normal DFloat numbers, each of which rises with one UInt64 of the draw.
Array normal_quantiles(Draw& draw);

/// From `low` up to, but without, `high`, or else through the type's greatest value. It checks the bounds.
Array uniform_integers(std::string_view operation, Draw& draw, const Scalar& low, const std::optional<Scalar>& high,
                       DType dtype);

/// It checks that the integer type has room.
Array poisson_counts(Draw& draw, double mean, DType dtype);

/// One more than an integer type's greatest value.
long double end_of(DType dtype);

}  // namespace curium::detail
