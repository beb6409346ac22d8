#include "ops/index/scattered_sums.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "array/call.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "graph/plan.hpp"
#include "ops/sort/sorted_rows.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

constexpr std::int64_t most_cached_entries = 1 << 20;
constexpr std::int64_t least_for_common_scale = 1 << 22;

/// The addends are added in order, with what each addition rounds away.
Array compensated_sums(const Array& initial, const NodeView& offsets, const Array& addends) {
  const Array pairs =
      scattered(make_complex(initial, 0), offsets, make_complex(addends, 0), Scatter::Collision::AddCompensated);
  const Array sum = real(pairs);
  const Array lost = imag(pairs);
  return where(is_finite(sum) & (lost != 0), sum + lost, sum);
}

/// Atomics on one address run one at a time. So a small table is copied, up to a size that stays in L2, and
/// neighbouring addends go to different copies.
Array integer_sums(const Array& slots, std::int64_t size, const Array& addends) {
  constexpr std::int64_t most_copies = 1024;
  constexpr std::int64_t least_addends_per_entry = 64;
  const std::int64_t entries = std::min(most_cached_entries, addends.size() / least_addends_per_entry);
  const auto copies = static_cast<std::int64_t>(
      std::bit_floor<std::uint64_t>(std::clamp<std::int64_t>(entries / size, 1, most_copies)));
  const Array table = zeros({copies * size}, DType::Int64, slots.device());
  if (copies == 1) return scattered(table, node_view(slots), addends, Scatter::Collision::Add);

  const Array numbers =
      array_of(cast_node(positions(engine_of(slots), Layout::contiguous(slots.shape())), DType::Int64));
  const NodeView offsets = node_view((numbers & (copies - 1)) * size + slots);
  return sum(reshape(scattered(table, offsets, addends, Scatter::Collision::Add), {copies, size}), {.axes = {0}});
}

/// Integer atomics give the same sum in any order. A first pass finds each slot's greatest exponent. Each addend is
/// then scaled by that, and added as two Int64 limbs, which have room for every carry and 54 bits or more between them.
Array fixed_point_sums(const Array& initial, const NodeView& offsets, const Array& addends) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  // Stand-ins for exponents. Adding -0.0 changes nothing, so it leaves a slot untouched; 0.0 is one above that.
  constexpr int untouched = -2000;
  constexpr int not_finite = 2000;
  const int limb_bits = 62 - static_cast<int>(std::bit_width(static_cast<std::uint64_t>(addends.size())));
  const double limb = std::ldexp(1.0, limb_bits);

  const Array slots = array_of(cast_node(offsets, DType::Int64));
  const Array is_number = is_finite(addends);
  const Array exponents = where(addends == 0, (~sign_bit(addends)).cast(DType::Int32) + untouched, exponent(addends));
  const Array levels = where(is_number, exponents, not_finite);
  const auto greatest_levels = [&](const Array& start, const Array& places) {
    return scattered(start, node_view(places), levels, Scatter::Collision::Max);
  };
  const auto scaled_by = [&](const Array& tops, const Array& places) {
    // A large table of exponents is narrowed, so that more of it stays in L2.
    return ldexp(addends,
                 limb_bits - elements_at(tops.size() > most_cached_entries ? tops.cast(DType::Int16) : tops, places));
  };
  Array start = full(initial.shape(), untouched, DType::Int32, initial.device());
  Array top = start;
  Array scaled = addends;
  if (addends.size() < least_for_common_scale) {
    top = greatest_levels(start, slots);
    scaled = scaled_by(top, slots);
  } else {
    // Often the limbs hold every addend exactly at one scale for all slots. The device finds that out for itself, and
    // then skips the atomics of the first pass and the scattered reads of its result.
    const Array digits = where(addends == addends.cast(DType::SFloat), 24, 53);
    const std::array range{max(levels), min(where(addends == 0, not_finite, levels - digits))};
    const Array fits =
        (range[0] < not_finite) & (range[0] - range[1] <= 2 * limb_bits) & ~any_of((initial == 0) & sign_bit(initial));
    const Array common = stored_later(where(fits, range[0], not_finite));
    const Array is_common = common != not_finite;
    top = greatest_levels(where(is_common, common, start), where(is_common, -1, slots));
    scaled = scaled_by(top, where(is_common, 0, slots));
  }

  // In a slot that is not finite, the numbers scale to 0. The limbs count infinities of each sign, and NaN as both.
  const auto limb_sums = [&](const Array& digits, const Array& is_counted) {
    return integer_sums(slots, initial.size(),
                        where(is_number, digits.cast(DType::Int64), is_counted.cast(DType::Int64)));
  };
  const Array high = limb_sums(scaled, ~(addends < infinity));
  const Array low = limb_sums(rint((scaled - trunc(scaled)) * limb), ~(addends > -infinity));

  const Array head = high.cast(DType::DFloat);
  const Array tail = (high - head.cast(DType::Int64)).cast(DType::DFloat) + low.cast(DType::DFloat) * (1 / limb);
  const Array sums = initial + ldexp(head, top - limb_bits) + ldexp(tail, top - limb_bits);
  const Array rising = where(high > 0, initial + infinity, initial);
  return where(top == untouched, initial, where(top == not_finite, where(low > 0, rising - infinity, rising), sums));
}

}  // namespace

Array scattered(const Array& initial, const NodeView& offsets, const Array& values, Scatter::Collision collision) {
  const auto run = [collision](Invocation& call) {
    Plan(call.operand(0)).write(call.output(), Layout::contiguous(call.operand(0).layout.shape));
    Plan plan(call.operand(1));
    plan.scatter_by(call.operand(2), collision);
    plan.write(call.output(), {});
  };
  return call({"scatter", run}, {node_view(initial), node_view(values), offsets}, {initial.dtype(), initial.shape()});
}

Array scattered_sums(const Array& initial, const NodeView& offsets, const Array& addends) {
  return engine_of(initial).capabilities.scatters_in_order ? compensated_sums(initial, offsets, addends)
                                                           : fixed_point_sums(initial, offsets, addends);
}

}  // namespace curium::detail
