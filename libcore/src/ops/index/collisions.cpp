#include "ops/index/collisions.hpp"

#include <utility>

#include "array/call.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "graph/build.hpp"
#include "ops/index/scattered_sums.hpp"
#include "runtime/engine.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

using Collision = Scatter::Collision;

/// A table for all of a target pays if there is a value for every so many of its elements.
constexpr std::int64_t most_elements_per_value = 16;

/// The CPU writes in order. A GPU does not, which only exact atomics are indifferent to.
bool runs_as_it_is(const Scattering& scattering, const Node& target) {
  const bool is_in_order = target.engine.capabilities.scatters_in_order;
  if (scattering.collision == Collision::Harmless) return true;
  if (scattering.collision == Collision::LastWins) return is_in_order;
  if (scattering.collision == Collision::Add && !is_integer(scattering.values->dtype)) return false;
  return is_in_order || size_of(target.dtype) >= 4;
}

Array take(const NodePtr& source, const Array& positions) {
  return array_of(gather_node(node_view_as(positions, DType::Int64), source));
}

/// `initial`, with the values merged in at their offsets, in a type that is wide enough for that.
Array merged(const Array& initial, const NodeView& offsets, const Array& values, Collision collision) {
  if (collision != Collision::Add || is_integer(values.dtype())) {
    const DType wide = is_integer(values.dtype()) ? DType::Int32 : DType::SFloat;
    return scattered(initial.cast(wide), offsets, values.cast(wide), collision);
  }
  const Array from = initial.cast(values.dtype());
  if (!is_complex(values.dtype())) return scattered_sums(from, offsets, values);
  return make_complex(scattered_sums(real(from), offsets, real(values)),
                      scattered_sums(imag(from), offsets, imag(values)));
}

/// A write of every element of the target.
Scattering merge_in_table(const Scattering& scattering, const NodePtr& target) {
  const Layout flat = Layout::contiguous({target->size()});
  const Array initial = array_of(cast_node({target, flat}, target->dtype));
  const Array results = merged(initial, scattering.offsets, array_of(scattering.values), scattering.collision);
  return {positions(target->engine, flat), cast_node(node_view(results), target->dtype), Collision::Harmless};
}

/// A stable sort by position makes the writes that collide a run. The last of each run is written, with the run's
/// result.
Scattering merge_by_sorting(Scattering scattering, const NodePtr& target) {
  const Array unsorted = array_of(cast_node(std::move(scattering.offsets), index_type(target->size())));
  const Array order = argsort(flatten(unsorted));
  const Array positions = take(node_view(unsorted).node, order).evaluate();
  const Array next = seq(positions.shape(), 1, 1, DType::Int64, positions.device());
  const Array is_last =
      (next == next.size()) | (take(node_view(positions).node, minimum(next, next.size() - 1)) != positions);

  Array values = take(scattering.values, order);
  if (scattering.collision != Collision::LastWins) {
    const Array last_of_run = searchsorted(positions, positions, Side::Right) - 1;
    values = merged(take(target, positions), node_view_as(last_of_run, DType::Int64), values, scattering.collision);
  }
  return {node_view_as(where(is_last, positions, -1), DType::Int64), cast_node(node_view(values), target->dtype),
          Collision::Harmless};
}

}  // namespace

Scattering resolve_collisions(Scattering scattering, const NodePtr& target) {
  if (runs_as_it_is(scattering, *target)) return scattering;
  // A table rewrites every element, and an integer might not come back whole from a float.
  const bool suits_table = scattering.collision != Collision::LastWins &&
                           is_integer(target->dtype) == is_integer(scattering.values->dtype) &&
                           target->size() <= most_elements_per_value * scattering.values->size();
  return suits_table ? merge_in_table(scattering, target) : merge_by_sorting(std::move(scattering), target);
}

}  // namespace curium::detail
