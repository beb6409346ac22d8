#include "ops/index/assignment.hpp"

#include <algorithm>
#include <utility>

#include "array/trace_state.hpp"
#include "array/view.hpp"
#include "array/writing.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/scatter.hpp"
#include "graph/barrier.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "graph/evaluate.hpp"
#include "ops/derivatives.hpp"
#include "ops/elementwise/traced_operands.hpp"
#include "ops/index/collisions.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/sort/sorted_rows.hpp"
#include "support/message.hpp"
#include "types/promotion.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

using Collision = Scatter::Collision;

void check_source(std::string_view operation, const Array& target, const Operand& source) {
  const Array* const array = source.array();
  if (array == nullptr) return;
  check_same_device(operation, target, *array);
  if (!fills(array->shape(), target.shape())) {
    fail<ShapeError>("{}: shape {} does not broadcast to {}", operation, array->shape(), target.shape());
  }
}

NodePtr source_node(const Array& target, const Operand& source) {
  return cast_node(elements_of(source, target.dtype(), target.shape(), engine_of(target)), target.dtype());
}

/// Whether a trace is active, and the storage was there before. If so, it notes the use.
bool outlasts_trace(const Storage& storage, TraceState::Use use) {
  TraceState* const trace = TraceState::active();
  if (trace == nullptr || !trace->is_external(storage)) return false;
  trace->note_use(storage, use);
  return true;
}

void scatter(const Array& target, Scattering scattering) {
  Storage& storage = *target.impl().storage;
  const bool is_guarded = outlasts_trace(storage, TraceState::Use::Write);
  const NodePtr node = node_to_write(storage, false);
  scattering = resolve_collisions(std::move(scattering), node);
  if (is_guarded) {
    const Dims shape = scattering.offsets.layout.shape;
    scattering.offsets = unless_failed(std::move(scattering.offsets), index_constant(node->engine, -1, shape));
  }
  storage.bind(write_through_barrier({node, {}, scattering.offsets, scattering.collision}, scattering.values));
}

void scatter_extreme(std::string_view name, Collision collision, const Array& target, std::span<const Index> indices,
                     const Operand& values) {
  check_ordered(name, target.dtype());
  check_writable(target);
  const EngineGuard guard(engine_of(target));
  const Array selected = target[indices];
  check_source(name, selected, values);
  if (selected.size() == 0) return;

  if (is_taped(target) || is_taped(values))
    return taped_scatter_extreme(selected, values, [&] { scatter_extreme(name, collision, target, indices, values); });
  const DType dtype = target.dtype();
  const Array offered = array_of(source_node(selected, values));
  selected.evaluate();
  // A value that an integer type cannot hold must lose or win as it is, before it is converted.
  const bool may_wrap = is_integer(dtype) && (values.array() == nullptr || values.array()->dtype() != dtype);
  const Array candidates =
      may_wrap ? where(collision == Collision::Max ? selected < values : selected > values, offered, selected)
               : offered;
  scatter(selected, {offsets_of(selected), cast_node(node_view(candidates), dtype), collision});
}

/// Keeps the host's copy of the neighbours, which a loop over elements is about to read.
void write_element(const Array& target, const Scalar& number) {
  Storage& storage = *target.impl().storage;
  const Element value = to_element(number, target.dtype());
  const std::int64_t position = position_of(target);
  HostPages pages = std::exchange(storage.pages(), {});
  write(target, source_node(target, number));
  pages.update(*storage.node(), position, value);
  storage.pages() = std::move(pages);
}

}  // namespace

void detail::write(const Array& target, const NodePtr& source) {
  check_writable(target);
  if (target.size() == 0) return;
  const View& view = target.impl();
  Storage& storage = *view.storage;
  const bool replaces_all = target.size() == storage.size();

  if (view.offsets) {
    const auto is_uniform = [](const Edge& operand) { return operand.layout.distinct_size() == 1; };
    const bool may_differ = view.offsets_may_repeat && !std::ranges::all_of(source->operands, is_uniform);
    scatter(target, {offsets_of(target), source, may_differ ? Collision::LastWins : Collision::Harmless});
  } else if (outlasts_trace(storage, replaces_all ? TraceState::Use::Overwrite : TraceState::Use::Write)) {
    const NodePtr node = node_to_write(storage, false);
    const NodePtr guarded = unless_failed(whole(source), {node, view.layout}).node;
    storage.bind(write_through_barrier({node, view.layout, std::nullopt}, guarded));
  } else if (replaces_all && (is_tracing() || !has_memory(storage)) && target.is_contiguous()) {
    // With no memory to write to, the expression itself becomes the array, and fuses with what follows.
    storage.bind(source);
  } else {
    storage.bind(write_through_barrier({node_to_write(storage, replaces_all), view.layout, std::nullopt}, source));
  }
}

const Array& Array::assign(const Operand& source) const {
  check_source("store", *this, source);
  if (size() > 0 && (is_taped(*this) || is_taped(source))) [[unlikely]] {
    taped_assign(*this, source);
    return *this;
  }
  const EngineGuard guard(engine_of(*this));
  if (size() == 1 && source.scalar() != nullptr && !is_tracing()) {
    write_element(*this, *source.scalar());
  } else {
    write(*this, source_node(*this, source));
  }
  return *this;
}

void scatter_add(const Array& target, std::span<const Index> indices, const Operand& values) {
  if (target.dtype() == DType::Bit) throw TypeError("scatter_add is not defined for Bit");
  check_writable(target);
  const EngineGuard guard(engine_of(target));
  const Array selected = target[indices];
  check_source("scatter_add", selected, values);
  if (selected.size() == 0) return;
  if (!selected.impl().offsets_may_repeat) {
    selected += values;
    return;
  }
  if (is_taped(target) || is_taped(values)) return taped_scatter_add(selected, values);

  constexpr double steps_per_addend = 48;
  if (engine_of(target).capabilities.has_host_memory) expect_long_passes(steps_per_addend * selected.size());
  // Floats are added in double precision, and converted once.
  const DType common = values.array() != nullptr ? promote(target.dtype(), values.array()->dtype())
                                                 : promote(target.dtype(), *values.scalar());
  const DType wide = is_inexact(common) ? promote(target.dtype(), DType::DFloat) : target.dtype();
  const NodePtr addends = cast_node(elements_of(values, wide, selected.shape(), engine_of(target)), wide);
  selected.evaluate();  // unlike a store, it needs the elements that are there
  scatter(selected, {offsets_of(selected), addends, Collision::Add});
}

void scatter_min(const Array& target, std::span<const Index> indices, const Operand& values) {
  scatter_extreme("scatter_min", Collision::Min, target, indices, values);
}

void scatter_max(const Array& target, std::span<const Index> indices, const Operand& values) {
  scatter_extreme("scatter_max", Collision::Max, target, indices, values);
}

}  // namespace curium
