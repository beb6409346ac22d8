#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "array/call.hpp"
#include "array/tape.hpp"
#include "curium/compile.hpp"
#include "graph/engine_guard.hpp"
#include "ops/elementwise/traced_operands.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"
#include "support/room.hpp"
#include "transforms/compile/call_arguments.hpp"
#include "transforms/compile/recording_state.hpp"

namespace curium {

using namespace detail;

struct detail::TraceParts {
  TraceState state;
  RecycledVector<std::int64_t> signature;
  std::size_t argument_slots = 0;
  std::vector<Array> stand_ins;
  std::vector<DType> number_types;
  std::recursive_mutex mutex;  ///< by which threads take turns
};

struct TraceGuard::Held {
  Held(std::shared_ptr<TraceParts> trace, std::unique_lock<std::recursive_mutex> held)
      : parts(std::move(trace)), turn(std::move(held)) {}

  std::shared_ptr<TraceParts> parts;
  std::unique_lock<std::recursive_mutex> turn;
  /// A call that was repeated would be traced twice.
  CooperationGuard never_retries{{}};
  Recorder::Activation activation{&parts->state};
};

namespace {

using ResultMemory = RecordingState::ResultMemory;

/// Waits, as the caller would have it, for whatever holds the engine. After that it is seldom held for long.
void wait_for_turn(Engine& engine) {
  if (Trace::is_active()) return;
  const std::lock_guard held(engine.lock());
  refuse_guest();
}

/// Turns a trace that is about to end into a recording.
class Finisher {
 public:
  Finisher(TraceState& trace, RecordingState& recording)
      : trace_(trace), recording_(recording), traced_(recording.traced) {}

  void finish(std::span<const Array> results) {
    store(results);
    for (std::size_t slot = 0; slot < trace_.slots.size(); ++slot) add_slot(slot);
    for (const Array& result : results) add_result(result.impl());
    trace_.write_back();
    if (trace_.status) traced_.status = {buffer_of(trace_.status->failure), buffer_of(trace_.status->offender)};
    for (const TraceState::Parameter& parameter : trace_.parameters) traced_.parameters.push_back(parameter.buffer);

    traced_.list = std::move(trace_.list);
    recording_.slots = trace_.slots;
    recording_.parameters = trace_.parameters;
    find_writes();
    refuse_overlaps();
    recording_.log = std::move(trace_.log);
    recording_.fingerprint = fingerprint();
  }

 private:
  static int buffer_of(const Array& stored) { return Recorder::number_of(node_view(stored).node->buffer.start()); }

  /// Together, so that they share passes. A view of a captured array may be what first gives that a slot.
  void store(std::span<const Array> results) {
    std::vector<NodePtr> nodes;
    for (const Array& result : results) {
      for (Storage* const storage : {result.impl().storage.get(), result.impl().offsets.get()}) {
        if (storage == nullptr) continue;
        if (!storage->is_traced()) trace_.stand_in_for(*storage);
        if (!trace_.is_external(*storage) && (!trace_.owns(*storage) || storage->is_allocated()))
          nodes.push_back(storage->node());
      }
    }
    if (!nodes.empty()) evaluate_together(nodes);
  }

  void add_slot(std::size_t number) {
    const TraceState::Slot& slot = trace_.slots[number];
    const Binding::Kind kind = slot.captured ? Binding::Kind::Captured : Binding::Kind::Argument;
    traced_.bindings.push_back({{kind, trace_.list.buffers[slot.buffer].bytes, false, slot.is_foreign}, slot.buffer});
    if (slot.captured) recording_.captured_slots[slot.captured.get()] = number;
  }

  void add_result(const View& view) {
    RecordingState::Result result{view, memory_of(*view.storage), std::nullopt};
    if (view.offsets) result.offsets = memory_of(*view.offsets);
    result.view.storage = result.view.offsets = nullptr;
    result.view.is_derived |= recording_.memories[result.elements].kind == ResultMemory::Kind::Slot;
    recording_.results.push_back(std::move(result));
  }

  std::size_t memory_of(const Storage& storage) {
    const auto [known, is_new] = memories_.try_emplace(&storage, recording_.memories.size());
    if (!is_new) return known->second;
    ResultMemory& memory =
        recording_.memories.emplace_back(ResultMemory::Kind::Unallocated, 0, storage.dtype(), storage.size());
    memory.is_kept = storage.kept;
    if (const auto slot = trace_.slot_of(storage)) {
      memory.kind = ResultMemory::Kind::Slot;
      memory.binding = *slot;
    } else if (storage.size() == 0) {
      memory.kind = ResultMemory::Kind::Empty;
    } else if (storage.is_allocated()) {
      const auto buffer_in = [](const NodePtr& node) { return Recorder::number_of(node->buffer.start()); };
      NodePtr node = storage.node();
      memory.bounds = node->bounds;
      if (trace_.list.buffers[buffer_in(node)].role != VirtualBuffer::Role::Temporary) node = stored_copy(whole(node));
      VirtualBuffer& buffer = trace_.list.buffers[buffer_in(node)];
      buffer.role = VirtualBuffer::Role::Result;
      memory.kind = ResultMemory::Kind::Computed;
      memory.binding = traced_.bindings.size();
      traced_.bindings.push_back({{Binding::Kind::Result, buffer.bytes}, buffer_in(node)});
    }
    return known->second;
  }

  void find_writes() {
    std::vector<bool> is_written(traced_.list.buffers.size());
    for (const RecordedCommand& command : traced_.list.commands) {
      recording_.has_effects |= command.has_side_effects();
      for (const RecordedUse& use : command.uses) {
        if (use.is_written && use.buffer != RecordedUse::no_buffer) is_written[use.buffer] = true;
      }
    }
    for (auto& [binding, buffer] : traced_.bindings) {
      binding.is_written = is_written[buffer];
      recording_.has_effects |= binding.is_written && binding.kind != Binding::Kind::Result;
      recording_.bindings.push_back(binding);
    }
    recording_.has_effects |= trace_.parameters.size() > recording_.number_types.size();
  }

  void refuse_overlaps() const {
    for (const auto& [part, whole] : trace_.overlaps) {
      if (!recording_.bindings[part].is_written && !recording_.bindings[whole].is_written) continue;
      fail_recording(
          "an argument is a part of an array that the block also captures, and one of the two is written to, "
          "which cannot be recorded; pass both as arguments, or pass a copy");
    }
  }

  std::uint64_t fingerprint() const {
    Digest digest;
    digest.add(traced_.status, recording_.number_types);
    for (const RecordedCommand& command : traced_.list.commands) digest.add(digest_of_command(command));
    for (const VirtualBuffer& buffer : traced_.list.buffers) digest.add(buffer.role, buffer.bytes, buffer.contents);
    for (const TraceState::Slot& slot : recording_.slots) digest.add(slot.captured.get());
    for (const auto& [buffer, source, counters] : recording_.parameters) digest.add(source.get(), counters);
    for (const ResultMemory& memory : recording_.memories)
      digest.add(memory.kind, memory.binding, memory.dtype, memory.size);
    for (const auto& [view, elements, offsets] : recording_.results)
      digest.add(view.layout.shape, view.layout.strides, view.layout.offset, elements, offsets.value_or(SIZE_MAX));
    return digest.value();
  }

  TraceState& trace_;
  RecordingState& recording_;
  TracedCommands& traced_;
  std::unordered_map<const Storage*, std::size_t> memories_;
};

}  // namespace

TraceGuard::TraceGuard(const Trace& trace) {
  std::unique_lock turn(trace.parts_->mutex);
  const TraceState& state = trace.parts_->state;
  if (!state.is_open()) throw ArgumentError("the trace has been finished");
  if (state.engine() != nullptr) wait_for_turn(*state.engine());
  held_ = std::make_unique<Held>(trace.parts_, std::move(turn));
}

TraceGuard::~TraceGuard() = default;

bool Trace::is_active() { return Recorder::active() != nullptr; }

bool Trace::is_any_open() { return Recorder::is_any_open(); }

Trace::Trace(std::span<const Array> arguments) : parts_(std::make_shared<TraceParts>()) {
  refuse_in_trace("another trace", "run its function as a part of this one");
  if (arguments.empty()) return;
  wait_for_turn(engine_of(arguments.front()));
  const TraceGuard tracing(*this);
  const EngineGuard guard(engine_of(arguments.front()));
  for (const Array& argument : arguments) {
    parts_->state.use(engine_of(argument));
    if (argument.is_traced()) node_view(argument);  // which says why it cannot be used
  }

  const CallArguments given(arguments);
  std::vector<std::shared_ptr<Storage>> storages;
  for (const auto& [storage, span] : given.memories())
    storages.push_back(parts_->state.add_argument(*storage, span.end - span.begin));
  for (std::size_t index = 0; index < arguments.size(); ++index)
    parts_->stand_ins.push_back(given.view_in(index, storages));
  parts_->signature = given.signature();
  parts_->argument_slots = storages.size();
}

const std::vector<Array>& Trace::stand_ins() const { return parts_->stand_ins; }

Operand Trace::parameter(DType dtype, Device device) const {
  if (dtype != DType::Int64 && dtype != DType::DFloat) fail<TypeError>("a parameter is Int64 or DFloat, not {}", dtype);
  const TraceGuard tracing(*this);
  Engine& engine = parts_->state.engine() != nullptr ? *parts_->state.engine() : Engine::of(device);
  const EngineGuard guard(engine);
  make_room_for_one(parts_->number_types);
  Operand number = Operand::traced(parts_->state.add_parameter(engine, dtype));
  parts_->number_types.push_back(dtype);
  return number;
}

void Trace::check(const Array& mask, ErrorKind kind, const std::string& message) const {
  const TraceGuard tracing(*this);
  const EngineGuard guard(engine_of(mask));
  check_in_replay(mask, {kind, message});
}

Recording Trace::finish(std::span<const Array> results) const {
  const TraceGuard tracing(*this);
  TraceState& trace = parts_->state;
  Engine& engine = trace.engine() != nullptr ? *trace.engine()
                   : !results.empty()        ? engine_of(results.front())
                                             : Engine::of(Device::cpu());
  const EngineGuard guard(engine);
  const auto destroy = [](RecordingState* state) { state->engine.lock().without_waiting([state] { delete state; }); };
  const std::shared_ptr<RecordingState> recording(new RecordingState{engine, parts_->signature, parts_->argument_slots},
                                                  destroy);
  recording->number_types = parts_->number_types;
  try {
    Finisher(trace, *recording).finish(results);
  } catch (...) {
    trace.end();
    throw;
  }
  trace.end();
  return Recording(recording);
}

Operand number_in(const Array& array) {
  if (Trace::is_active() || is_taped(array)) {
    const EngineGuard guard(engine_of(array));
    if (std::optional<Operand> number = traced_number_in(array)) return std::move(*number);
  }
  return array.item();
}

}  // namespace curium
