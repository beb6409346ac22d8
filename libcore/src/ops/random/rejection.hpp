// Rejection sampling with no loop on the device and no wait, so that it can be recorded.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ops/random/draw.hpp"

namespace curium::detail {

struct Proposal {
  Array value;
  Array is_accepted;
};

struct RejectionSampler {
  /// Draws a DFloat candidate for each element of the draw's shape, to which the parameters broadcast.
  std::function<Proposal(Draw& draw, std::span<const Array> parameters)> propose;
  /// A bound, of a third at most, on the probability that a candidate is rejected.
  double rejection_rate;
};

/// The first accepted candidate for each element. With a probability below 2^-40, every one that an element is given is
/// rejected, and it is `fallback`.
Array sample_by_rejection(Draw& draw, const RejectionSampler& sampler, const std::vector<Array>& parameters,
                          const Array& fallback);

}  // namespace curium::detail
