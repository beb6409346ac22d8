// Random indices, with or without weights and replacement.
#include <algorithm>
#include <cmath>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/generator.hpp"
#include "curium/scans.hpp"
#include "curium/sorting.hpp"
#include "ops/random/distributions.hpp"
#include "ops/random/parameters.hpp"
#include "ops/shape/composing.hpp"
#include "ops/sort/sorted_rows.hpp"

namespace curium {

using namespace detail;

namespace {

/// As DFloat. `needed` of them must be above 0.
Array checked_weights(const Array& weights, std::int64_t count, std::int64_t needed, Device device) {
  if (weights.shape() != Dims{count})
    fail<ShapeError>("choice: weights of shape {} do not fit {} items", weights.shape(), count);
  const DrawParameters parameters("choice", {}, device, {weights});
  Array values = parameters.checked(weights, "the weights", not_negative);
  parameters.refuse(sum(values > 0) < needed, ErrorKind::Argument,
                    needed == 1 ? "every weight is 0" : message("fewer than {} weights are above 0", needed));
  return values;
}

/// The sums are of integers, and so exact: in any order of addition, an item with no weight gets no interval.
Array chosen_by_weight(Draw& draw, const Array& weights) {
  const Array relative = weights / max(weights);
  const Array ends = cumsum((relative / sum(relative) * 0x1p62).cast(DType::UInt64));
  const Array points = high_product(draw.bits(DType::UInt64), ends[{-1}]);
  return minimum(searchsorted(ends, points, Side::Right), weights.size() - 1);
}

/// Each item has a clock that rings after an exponential time, at its weight's rate. They are taken as they ring.
Array ringing_times(Draw& draw, const std::optional<Array>& weights) {
  if (!weights) return draw.bits(DType::UInt64);
  return where(*weights > 0, log(exponential_floats(draw, DType::DFloat)) - log(*weights), HUGE_VAL);
}

/// With `count` at least 4 times `size`, fewer than `size` of so many draws are distinct with a probability below
/// 2^-90.
std::int64_t draws_for_distinct(std::int64_t size) { return 2 * size + 64; }

/// The first `size` distinct ones among independent draws, which are as likely as any other distinct ones. The work
/// does not depend on `count`.
Array first_distinct(Draw& draw, std::int64_t count, std::int64_t size) {
  const Array values = uniform_integers("choice", draw, 0, count, index_type(count));
  const Array order = argsort(values);
  const Array sorted = elements_at(values, order);
  const Array is_first = pad(sorted[{Range{1, -1}}] != sorted[{Range{0, -2}}], {1}, {0}, PadMode::Constant, 1);
  return elements_at(values, sort(where(is_first, order, values.size() - 1))[{Range{0, size - 1}}]);
}

}  // namespace

Array Generator::choice(const Dims& shape, std::int64_t count, const std::optional<Array>& weights,
                        bool replaces) const {
  const std::int64_t size = checked_size(shape);
  if (count < 0) fail<ArgumentError>("choice: the count must be 0 or more, not {}", count);
  const std::int64_t needed = replaces ? std::min<std::int64_t>(size, 1) : size;
  if (count < needed)
    fail<ArgumentError>("choice: cannot take {} of {} items{}", size, count, replaces ? "" : " without replacement");
  if (!replaces) check_pseudorandom("choice without replacement", *sequence_);

  const Untaped indices_are_constant;
  const EngineGuard guard(Engine::of(device_));
  const auto checked = weights ? std::optional(checked_weights(*weights, count, needed, device_)) : std::nullopt;
  if (size == 0) return zeros(shape, index_type(count), device_);
  if (replaces && !checked) return integers(shape, 0, count, index_type(count));
  if (!checked && count >= 2 * draws_for_distinct(size)) {
    Draw draw(*sequence_, {draws_for_distinct(size)}, device_);
    return draw.commit(reshaped_copy(first_distinct(draw, count, size), shape));
  }
  Draw draw(*sequence_, replaces ? shape : Dims{count}, device_);
  if (replaces && checked) return draw.commit(chosen_by_weight(draw, *checked));
  return draw.commit(reshaped_copy(topk(ringing_times(draw, checked), size, 0, false).positions, shape));
}

}  // namespace curium
