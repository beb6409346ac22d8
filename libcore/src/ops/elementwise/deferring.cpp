#include "curium/deferring.hpp"

#include <algorithm>
#include <mutex>

#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/cooperation.hpp"
#include "curium/elementwise.hpp"
#include "graph/build.hpp"
#include "graph/materialization.hpp"
#include "ops/shape/axis_group.hpp"
#include "runtime/engine.hpp"
#include "types/exactness.hpp"

namespace curium::detail {
namespace {

/// Holds an engine without entering a stream, and lets nothing be evaluated meanwhile.
class Deferring {
 public:
  explicit Deferring(Engine& engine) : held_(engine.lock()), engine_(engine) { engine.only_defers = true; }
  ~Deferring() { engine_.only_defers = false; }
  Deferring(const Deferring&) = delete;
  Deferring& operator=(const Deferring&) = delete;

 private:
  CooperationGuard cooperation_{{Cooperation::Garbage::Uncollected, /*may_block=*/false}};
  std::lock_guard<GraphLock> held_;
  Engine& engine_;
};

/// The usual reasons for an operation to evaluate something. An exception would find them too, but takes microseconds.
bool is_likely_to_launch(const Operand& operand, Engine& engine) {
  if (operand.array() == nullptr) return false;
  if (&engine_of(*operand.array()) != &engine) return true;
  const Node& node = *operand.array()->impl().storage->node();
  if (node.operands.empty()) return node.buffer.is_exported();
  return node.computations > 0 || node.built_at_read != engine.host_reads || has_too_many_calls(node.cost, engine);
}

bool is_large(const Node& node) {
  return std::max(node.bytes(), node.cost.largest_bytes) > node.engine.capabilities.most_small_bytes;
}

template <class Build>
std::optional<Deferred> try_to_build(std::span<const Operand> operands, Build build) {
  if (is_eager() || Recorder::is_any_open() || operands.empty() || operands.front().array() == nullptr)
    return std::nullopt;
  Engine& engine = engine_of(*operands.front().array());
  try {
    const Deferring deferring(engine);
    if (is_any_taped(operands)) return std::nullopt;
    if (std::ranges::any_of(operands, [&](const Operand& operand) { return is_likely_to_launch(operand, engine); }))
      return std::nullopt;
    Array result = build();
    const Node& node = *result.impl().storage->node();
    if (node.size() == 0) return std::nullopt;
    return Deferred{std::move(result), is_large(node)};
  } catch (const Retry&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<Deferred> try_to_defer(Op op, std::span<const Operand> operands) {
  return try_to_build(operands, [&] { return apply_op(op, operands); });
}

std::optional<Deferred> try_to_defer(Reduction reduction, const Array& array, const ReduceOptions& options) {
  if (array.size() == 0 || AxisGroup("reduce", array.shape(), options.axes).reduced_shape(options.keepdims).empty())
    return std::nullopt;
  const Operand operand = array;
  return try_to_build({&operand, 1}, [&] { return reduce(reduction, array, options); });
}

std::optional<Deferred> try_to_defer(const Scalar& number, const Array& like) {
  if (Recorder::is_any_open() || !is_element(number, like.dtype())) return std::nullopt;
  Engine& engine = engine_of(like);
  try {
    const Deferring deferring(engine);
    return Deferred{array_of(constant_node(engine, to_element(number, like.dtype()), like.dtype(), {})), false};
  } catch (const Retry&) {
    return std::nullopt;
  }
}

std::optional<Deferred> try_to_defer(const ScalarKernel& kernel, std::span<const Operand> arguments) {
  if (kernel.result_count() != 1) return std::nullopt;
  return try_to_build(arguments, [&] { return kernel.map(arguments).front(); });
}

Weight weight_of(const Array& array) {
  const View& view = array.impl();
  const std::unique_lock held(engine_of(array).lock(), std::try_to_lock);
  if (held && view.storage->is_traced()) return {.is_large = false, .views_large = false};
  if (!held || view.storage->own_node() == nullptr) return {.is_large = true, .views_large = false};
  // Other code waits for its own memory to be released.
  const Node& node = *view.storage->own_node();
  const bool has_large_storage = is_large(node) || node.buffer.must_stay();
  if (!view.is_derived) return {.is_large = has_large_storage, .views_large = false};
  return {.is_large = view.offsets && !view.offsets->is_traced() && is_large(*view.offsets->own_node()),
          .views_large = has_large_storage};
}

}  // namespace curium::detail
