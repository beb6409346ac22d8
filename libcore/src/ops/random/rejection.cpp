// Each round draws again for the elements that were rejected. How many those are is not known to the host, but it is
// all but certain to be below a bound, which is the next round's size. So the work is little more than a loop's.
#include "ops/random/rejection.hpp"

#include <cmath>

#include "array/call.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/scans.hpp"
#include "curium/sorting.hpp"
#include "ops/shape/composing.hpp"
#include "ops/sort/sorted_rows.hpp"

namespace curium::detail {
namespace {

/// So few elements get all of their candidates at once, in one pass.
constexpr std::int64_t most_in_last_round = 1024;

constexpr int failure_bits = 40;

/// Each parameter has no axes, or is a new vector with an element for each of the round's.
using Parameters = std::vector<Array>;

Parameters each_vector(const Parameters& parameters, const std::function<Array(const Array&)>& change) {
  Parameters changed;
  changed.reserve(parameters.size());
  for (const Array& parameter : parameters) changed.push_back(parameter.rank() == 0 ? parameter : change(parameter));
  return changed;
}

/// NaN stands for a candidate that is rejected.
Array candidates_of(Draw& draw, const Dims& shape, const RejectionSampler& sampler, const Parameters& parameters) {
  draw.resize(shape);
  const Proposal proposal = sampler.propose(draw, parameters);
  return stored_later(where(proposal.is_accepted, proposal.value, NAN));
}

Array last_round(Draw& draw, std::int64_t count, const RejectionSampler& sampler, const Parameters& parameters) {
  const auto tries = static_cast<std::int64_t>(std::ceil(failure_bits / -std::log2(sampler.rejection_rate)));
  const Parameters columns = each_vector(parameters, [](const Array& vector) { return with_axis(vector, 0); });
  const Array candidates = candidates_of(draw, {count, tries}, sampler, columns);
  const Array first_accepted = argmin(is_nan(candidates).cast(DType::Int32), {.axes = {1}});
  return elements_at(candidates, seq({count}, 0, tries, DType::Int64, candidates.device()) + first_accepted);
}

/// By Bernstein's inequality, more are rejected with a probability below 2^-46.
std::int64_t room_for_rejected(std::int64_t count, double rate) {
  const double expected = rate * static_cast<double>(count);
  return static_cast<std::int64_t>(expected + 8 * std::sqrt(expected)) + 32;
}

Array rounds_of(Draw& draw, std::int64_t count, const RejectionSampler& sampler, const Parameters& parameters) {
  if (count <= most_in_last_round) return last_round(draw, count, sampler, parameters);
  const Array candidates = candidates_of(draw, {count}, sampler, parameters);
  const Array is_rejected = is_nan(candidates);
  const Array rejected_so_far = cumsum(is_rejected.cast(index_type(count)));

  const std::int64_t room = room_for_rejected(count, sampler.rejection_rate);
  const Array turns = seq({room}, 0, 1, rejected_so_far.dtype(), candidates.device());
  const Array owners = minimum(searchsorted(rejected_so_far, turns, Side::Right), count - 1);
  const Array later = rounds_of(
      draw, room, sampler, each_vector(parameters, [&](const Array& vector) { return elements_at(vector, owners); }));
  return where(is_rejected, elements_at(later, minimum(maximum(rejected_so_far - 1, 0), room - 1)), candidates);
}

}  // namespace

Array sample_by_rejection(Draw& draw, const RejectionSampler& sampler, const std::vector<Array>& parameters,
                          const Array& fallback) {
  const Dims shape = draw.shape();
  const std::int64_t count = product(shape);
  if (count == 0) return zeros(shape, DType::DFloat, fallback.device());
  const Parameters vectors =
      each_vector(parameters, [&](const Array& each) { return reshaped_copy(broadcast_to(each, shape), {count}); });
  const Array samples = in_shape(rounds_of(draw, count, sampler, vectors), shape);
  draw.resize(shape);
  return where(is_nan(samples), fallback, samples);
}

}  // namespace curium::detail
