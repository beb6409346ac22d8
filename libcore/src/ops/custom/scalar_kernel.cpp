#include "curium/scalar_kernel.hpp"

#include <algorithm>

#include "array/call.hpp"
#include "array/tape.hpp"
#include "array/writing.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/shaping.hpp"
#include "curium/sorting.hpp"
#include "device/caller.hpp"
#include "device/long_pass.hpp"
#include "graph/engine_guard.hpp"
#include "ops/custom/routine_formula.hpp"
#include "ops/custom/snippet_call.hpp"
#include "ops/elementwise/traced_operands.hpp"
#include "ops/index/assignment.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "runtime/recording/error_flags.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

using RoutinePtr = std::shared_ptr<const ScalarRoutine>;

/// The arguments of one call, checked against the routine.
struct RoutineArguments {
  /// The first `implied` inputs are not among them.
  RoutineArguments(const ScalarRoutine& routine, std::span<const Operand> all, std::size_t implied)
      : first(first_array(all)) {
    const std::size_t expected = routine.input_count + routine.is_written.size();
    if (implied + all.size() != expected || all.size() < routine.is_written.size())
      fail<ArgumentError>("{} takes {} arguments, not {}", routine.name, expected, implied + all.size());
    inputs = all.first(routine.input_count - implied);
    memories = all.subspan(inputs.size());
    for (const Operand& argument : all) {
      if (argument.array() != nullptr) check_same_device(routine.name, *first, *argument.array());
    }
    for (std::size_t index = 0; index < memories.size(); ++index) {
      const Array* const array = memories[index].array();
      const ScalarCode::Memory& memory = routine.memories[index];
      if (array == nullptr || array->dtype() != memory.dtype || std::cmp_not_equal(array->rank(), memory.rank))
        fail<TypeError>("{}: memory {} must be a {} of {} axes", routine.name, index, memory.dtype, memory.rank);
    }
  }

  Dims broadcast_with(std::string_view name, Dims shape) const {
    for (const Operand& input : inputs) {
      if (input.array() == nullptr || input.array()->shape() == shape) continue;
      shape = shape.empty() ? input.array()->shape() : broadcast_shapes(name, shape, input.array()->shape());
    }
    checked_size(shape);
    return shape;
  }

  /// Appends their elements to the inputs that are there.
  void add_inputs(const ScalarRoutine& routine, const Dims& shape, Engine& engine,
                  RecycledVector<NodeView>& views) const {
    for (const Operand& input : inputs)
      views.push_back(elements_of(input, routine.type_of(static_cast<int>(views.size())), shape, engine));
  }

  /// A view through an index array is copied in, once however often it is given.
  void add_memories(RecycledVector<NodeView>& views) const {
    const std::size_t start = views.size();
    for (const Operand& memory : memories) {
      const Array& array = *memory.array();
      const auto is_same = [&](const Operand& other) { return other.array()->is(array); };
      const std::size_t place = start + (std::ranges::find_if(memories, is_same) - memories.begin());
      const NodeView view = place < views.size() ? views[place] : node_view(array);
      const bool is_copied = place == views.size() && array.impl().offsets && array.size() > 0;
      views.push_back(is_copied ? whole(stored_copy(view)) : view);
    }
  }

  const Array* first;
  std::span<const Operand> inputs;
  std::span<const Operand> memories;
};

/// Several results come from one pass, which fuses its inputs but not its readers.
std::vector<NodePtr> joint_result_nodes(const RoutinePtr& routine, std::span<const NodeView> operands,
                                        const Dims& shape) {
  const auto run = [routine, shape](Invocation& call) {
    std::vector<NodeView> views;
    views.reserve(call.operand_count());
    for (std::size_t index = 0; index < call.operand_count(); ++index) views.push_back(call.operand(index));
    Plan plan(call.engine(), shape);
    const std::uint16_t step = plan.add_routine(routine, views);
    std::vector<BufferRef> targets;
    targets.reserve(routine->outputs.size());
    for (std::size_t index = 0; index < routine->outputs.size(); ++index) targets.push_back(call.output(index));
    plan.run_routine(step, targets);
  };
  std::vector<Output> outputs;
  for (const DType dtype : routine->outputs) outputs.push_back({dtype, shape});
  return call_nodes({routine->name, run}, operands.front().node->engine, operands, std::move(outputs));
}

/// A user's loop may never end, so its pass can be cancelled although it writes to arrays.
class InterruptiblePass final : public PassOwner {
 public:
  InterruptiblePass() = default;
  ~InterruptiblePass() override { pass_state().owner = outer_; }
  InterruptiblePass(const InterruptiblePass&) = delete;
  InterruptiblePass& operator=(const InterruptiblePass&) = delete;

  bool is_invisible() const override { return true; }
  bool lend_lock() override { return false; }
  void reclaim_lock() noexcept override {}

 private:
  PassOwner* outer_ = std::exchange(pass_state().owner, this);
};

Array places_of(const Array& array) { return flatten(array_of(stored_copy(offsets_of(array)))); }

/// A view through an index array is copied in and back, so one repeat of an element would undo a write to another.
void refuse_repeats(std::string_view name, const Array& written) {
  if (!written.impl().offsets || !written.may_repeat() || written.size() < 2) return;
  const Array places = sort(places_of(written));
  const Array repeats = places[{Range{1, places.size() - 1}}] == places[{Range{0, places.size() - 2}}];
  refuse_any(
      repeats, ErrorKind::Argument,
      message("{}: it writes to a view that repeats an element; index the whole array in the block instead", name));
}

/// Nor would such a copy and another view of its elements see each other's writes.
void refuse_sharing(std::string_view name, const Array& a, const Array& b) {
  if (!(a.impl().offsets || b.impl().offsets) || a.impl().storage != b.impl().storage) return;
  if (a.is(b) || a.size() == 0 || b.size() == 0) return;
  refuse_any(isin(places_of(a), places_of(b)), ErrorKind::Argument,
             message("{}: it reaches the elements that it writes both through an index array and in another way; index "
                     "the whole array in the block instead",
                     name));
}

void refuse_lost_writes(const ScalarRoutine& routine, std::span<const Operand> memories) {
  for (std::size_t index = 0; index < memories.size(); ++index) {
    if (routine.is_written[index]) refuse_repeats(routine.name, *memories[index].array());
    for (std::size_t other = 0; other < index; ++other) {
      if (routine.is_written[index] || routine.is_written[other])
        refuse_sharing(routine.name, *memories[index].array(), *memories[other].array());
    }
  }
}

}  // namespace

ScalarKernel::ScalarKernel(ScalarCode code) {
  auto routine = std::make_shared<ScalarRoutine>(std::move(code));
  if (routine->may_raise()) {
    std::vector<Failure> failures;
    for (const auto& [kind, text, after_offender] : routine->failures)
      failures.push_back({kind, text, after_offender, /*is_of_replay=*/false});
    routine->first_failure = first_number_of(failures);
  }
  routine_ = std::move(routine);
}

std::size_t ScalarKernel::result_count() const { return routine_->outputs.size(); }

std::vector<Array> ScalarKernel::map(std::span<const Operand> arguments) const {
  const ScalarRoutine& routine = *routine_;
  if (routine.results.empty() || std::ranges::count(routine.is_written, true) > 0)
    fail<ArgumentError>("{}: a function of elements has results, and writes to no array", routine.name);
  const RoutineArguments given(routine, arguments, 0);
  if (first_array(given.inputs) == nullptr) fail<ArgumentError>("{} needs an array among its arguments", routine.name);
  const Dims shape = given.broadcast_with(routine.name, {});

  Engine& engine = engine_of(*given.first);
  const EngineGuard guard(engine);
  if (is_any_taped(arguments)) [[unlikely]] {
    const std::vector<Array> formulas = formulas_of(routine, given.inputs, given.memories, shape);
    std::vector<Array> values = untaped([&] { return map(arguments); });
    for (std::size_t index = 0; index < formulas.size(); ++index) {
      if (is_taped(formulas[index])) values[index] = record_as(values[index], formulas[index]);
    }
    return values;
  }

  RecycledVector<NodeView> operands;
  operands.reserve(arguments.size());
  given.add_inputs(routine, shape, engine, operands);
  for (const Operand& memory : given.memories) operands.push_back(node_view(*memory.array()));
  if (routine.outputs.size() == 1) return {array_of(routine_node(routine_, operands))};
  std::vector<Array> results;
  for (const NodePtr& node : joint_result_nodes(routine_, operands, shape)) results.push_back(array_of(node));
  return results;
}

void ScalarKernel::for_each_index(const Dims& shape, std::span<const Operand> arguments, Device device) const {
  const ScalarRoutine& routine = *routine_;
  if (!routine.outputs.empty()) fail<ArgumentError>("{}: code that runs at each index has no results", routine.name);
  const std::int64_t size = checked_size(shape);
  const RoutineArguments given(routine, arguments, shape.size());
  if (given.broadcast_with(routine.name, shape) != shape)
    fail<ShapeError>("{}: the inputs do not broadcast to shape {}", routine.name, shape);
  if (is_any_taped(arguments)) fail_derivative(routine.name);
  if (size == 0) return;

  Engine& engine = given.first != nullptr ? engine_of(*given.first) : Engine::of(device);
  const EngineGuard guard(engine);
  refuse_lost_writes(routine, given.memories);
  RecycledVector<NodeView> operands;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (routine.type_of(static_cast<int>(axis)) != DType::Int64) fail<TypeError>("{}: an index is Int64", routine.name);
    Layout along = Layout::still(shape);
    along.strides[axis] = 1;
    operands.push_back(positions(engine, along));
  }
  given.add_inputs(routine, shape, engine, operands);
  for (std::size_t index = 0; index < given.memories.size(); ++index) {
    if (routine.is_written[index]) open_for_writing(*given.memories[index].array());
  }
  given.add_memories(operands);  // only now, since the barrier may have moved a storage
  Plan plan(engine, shape);
  const std::uint16_t step = plan.add_routine(routine_, operands);
  {
    const InterruptiblePass interruptible;
    plan.run_routine(step, {});
  }

  const PastRetrying launched;
  for (std::size_t index = 0; index < given.memories.size(); ++index) {
    const Array& array = *given.memories[index].array();
    if (routine.is_written[index] && array.impl().offsets)
      write(array, cast_node(operands[routine.input_count + index], array.dtype()));
  }
  if (!engine.capabilities.is_asynchronous && Recorder::active() == nullptr) raise_failed_checks();
}

}  // namespace curium
