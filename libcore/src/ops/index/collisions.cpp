#include "ops/index/collisions.hpp"

#include <utility>

#include "array/call.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "graph/build.hpp"
#include "graph/evaluate.hpp"
#include "graph/plan.hpp"
#include "runtime/engine.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

using Collision = Scatter::Collision;

/// A table of sums for all of a target pays if there is an addend for every so many of its elements.
constexpr std::int64_t most_elements_per_addend = 16;

/// The CPU writes in order. A GPU does not, which only integer atomics are indifferent to.
bool runs_as_it_is(const Scattering& scattering, const Node& target) {
  const bool is_in_order = target.engine.capabilities.scatters_in_order;
  if (scattering.collision != Collision::Add) return scattering.collision == Collision::Harmless || is_in_order;
  return is_integer(scattering.values->dtype) && (is_in_order || size_of(target.dtype) >= 4);
}

Array take(const NodePtr& source, const Array& positions) {
  return array_of(gather_node(node_view_as(positions, DType::Int64), source));
}

/// Writes sorted by position, so that those that collide form a run, in their original order.
class Runs {
 public:
  explicit Runs(const Array& positions)
      : positions_(positions), places_(seq(positions.shape(), 0, 1, DType::Int64, positions.device())) {}

  /// Whether each write has another of its run `distance` places on.
  Array continue_for(std::int64_t distance) const {
    const Array neighbours = places_ + distance;
    return (neighbours >= 0) & (neighbours < places_.size()) & (shifted(positions_, distance) == positions_);
  }

  /// Cumulative sums within each run, by doubling, which fixes the order of the additions.
  Array totals(Array values) const {
    for (std::int64_t distance = 1; any_of(continue_for(-distance)).item<bool>(); distance *= 2) {
      values = where(continue_for(-distance), values + shifted(values, -distance), values).evaluate();
    }
    return values;
  }

 private:
  /// `array` is a whole one. Past its ends it repeats them.
  Array shifted(const Array& array, std::int64_t distance) const {
    return take(node_view(array).node, minimum(maximum(places_ + distance, 0), places_.size() - 1));
  }

  Array positions_;
  Array places_;
};

/// `initial` with the addends added in order, and with what each addition rounds away.
Array compensated_sums(const Array& initial, const NodeView& offsets, const Array& addends) {
  const auto run = [](Invocation& call) {
    Plan(call.operand(0)).write(call.output(), Layout::contiguous(call.operand(0).layout.shape));
    Plan plan(call.operand(1));
    plan.scatter_by(call.operand(2), Collision::AddCompensated);
    plan.write(call.output(), {});
  };
  const Array pairs =
      call({"scatter_add", run}, {node_view(make_complex(initial, 0)), node_view(make_complex(addends, 0)), offsets},
           {DType::DComplex, initial.shape()});
  const Array sum = real(pairs);
  const Array lost = imag(pairs);
  return where(is_finite(sum) & (lost != 0), sum + lost, sum);
}

/// A write of every element of the target, with its floats added.
Scattering add_in_table(const Scattering& scattering, const NodePtr& target) {
  const Array addends = array_of(scattering.values);
  const Array initial = array_of(cast_node({target, Layout::contiguous({target->size()})}, addends.dtype()));
  const auto sums = [&](const Array& from, const Array& terms) {
    return compensated_sums(from, scattering.offsets, terms);
  };
  const Array totals = is_complex(addends.dtype())
                           ? make_complex(sums(real(initial), real(addends)), sums(imag(initial), imag(addends)))
                           : sums(initial, addends);
  NodeView places = positions(target->engine, Layout::contiguous(totals.shape()));
  return {std::move(places), cast_node(node_view(totals), target->dtype), Collision::Harmless};
}

}  // namespace

Scattering resolve_collisions(Scattering scattering, const NodePtr& target) {
  if (runs_as_it_is(scattering, *target)) return scattering;
  if (target->engine.capabilities.scatters_in_order && is_inexact(target->dtype) &&
      target->size() <= most_elements_per_addend * scattering.values->size())
    return add_in_table(scattering, target);

  const Array unsorted = array_of(cast_node(std::move(scattering.offsets), index_type(target->size())));
  const Array order = argsort(flatten(unsorted));
  const Array positions = take(node_view(unsorted).node, order).evaluate();
  const Runs runs(positions);
  Array values = take(scattering.values, order);
  if (scattering.collision == Collision::Add) values = take(target, positions) + runs.totals(values);

  // Only the last of each run is written.
  return {node_view_as(where(runs.continue_for(1), -1, positions), DType::Int64),
          cast_node(node_view(values), target->dtype), Collision::Harmless};
}

}  // namespace curium::detail
