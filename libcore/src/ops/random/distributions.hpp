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

/// Likewise, in the float type of the bounds.
Array uniform_floats(Draw& draw, const Array& low, const Array& high);

/// SFloat or DFloat, in (0, 1]. Near 0 they keep a whole word's bits, so that the tail of their logarithms is long.
Array positive_fractions(Draw& draw, DType dtype);

/// With a mean of 1. As SFloat, or if the type is DFloat, as that.
Array exponential_floats(Draw& draw, DType dtype);

/// As SFloat, or if the type is DFloat or the draw is quasirandom, as DFloat.
Array normal_floats(Draw& draw, double mean, double deviation, DType dtype);

/// Standard normal DFloat numbers, each of which rises with one UInt64 of the draw.
Array normal_quantiles(Draw& draw);

/// From `low` up to, but without, `high`, or else through the type's greatest value. It checks the bounds.
Array uniform_integers(std::string_view operation, Draw& draw, const Scalar& low, const std::optional<Scalar>& high,
                       DType dtype);

/// Likewise, between Int64 bounds that have been checked.
Array uniform_integers(Draw& draw, const Array& low, const Array& high);

/// It checks that the integer type has room.
Array poisson_counts(Draw& draw, double mean, DType dtype);

/// Up to this mean, every Poisson count that could come is at most `count`.
double greatest_poisson_mean(double count);

// These take DFloat parameters that have been checked, give DFloat, and need a pseudorandom sequence.

Array gamma_floats(Draw& draw, const Array& shape);
Array beta_floats(Draw& draw, const Array& a, const Array& b);
Array poisson_counts(Draw& draw, const Array& means);
Array binomial_counts(Draw& draw, const Array& trials, const Array& probabilities);
Array binomial_counts(Draw& draw, double trials, double probability);

/// Throws ArgumentError for a quasirandom one.
void check_pseudorandom(std::string_view operation, const Sequence& sequence);

/// The upper 64 bits of each product of UInt64.
Array high_product(const Array& a, const Array& b);

/// One more than an integer type's greatest value.
long double end_of(DType dtype);

}  // namespace curium::detail
