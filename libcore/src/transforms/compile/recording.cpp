#include <algorithm>
#include <bit>

#include "array/writing.hpp"
#include "curium/compile.hpp"
#include "curium/origin.hpp"
#include "graph/barrier.hpp"
#include "graph/build.hpp"
#include "graph/claims.hpp"
#include "graph/engine_guard.hpp"
#include "graph/evaluate.hpp"
#include "support/message.hpp"
#include "transforms/compile/call_arguments.hpp"
#include "transforms/compile/recording_state.hpp"

namespace curium {

using namespace detail;

namespace {

constexpr std::int64_t longest_unchecked_run = 1024;

bool is_on(const Engine& engine, std::span<const Array> arrays) {
  return std::ranges::all_of(arrays, [&](const Array& array) { return &engine_of(array) == &engine; });
}

/// An argument that is also captured is one buffer to the recording, or if it is only a part and is only read, two.
bool has_same_aliasing(const RecordingState& recording, const CallArguments& arguments) {
  for (std::size_t slot = 0; slot < recording.argument_slots; ++slot) {
    const CallArguments::Memory& memory = arguments.memories()[slot];
    const auto captured = recording.captured_slots.find(memory.storage);
    if (captured == recording.captured_slots.end()) {
      if (recording.slots[slot].captured) return false;
    } else if (captured->second != slot &&
               (memory.is_whole() || recording.slots[slot].captured || recording.bindings[slot].is_written ||
                recording.bindings[captured->second].is_written)) {
      return false;
    }
  }
  return true;
}

bool serves(const RecordingState& recording, const CallArguments& arguments) {
  return arguments.signature() == recording.signature && has_same_aliasing(recording, arguments);
}

/// One call of a recording. Until `run`, it changes no value, and may throw Retry.
class Replay {
 public:
  Replay(RecordingState& recording, const CallArguments& arguments)
      : recording_(recording),
        engine_(recording.engine),
        arguments_(arguments),
        places_(recording.bindings.size() + 1) {
    // Storing one array must not undo the barrier of another.
    for (std::size_t slot = 0; slot < recording.slots.size(); ++slot) store(slot);
    for (std::size_t slot = 0; slot < recording.slots.size(); ++slot) bind(slot);
    for (const Binding& binding : std::span(recording.bindings).subspan(recording.slots.size())) {
      computed_.emplace_back(engine_, binding.bytes);
      places_[recording.slots.size() + computed_.size()] = computed_.back().start();
    }
  }

  std::vector<Array> run(Executor& executor, std::span<const Scalar> numbers) {
    RecycledVector<Element> parameters(recording_.parameters.size());
    for (std::size_t index = 0, number = 0; index < parameters.size(); ++index) {
      if (recording_.parameters[index].source) continue;
      parameters[index] = to_element(numbers[number], recording_.number_types[number]);
      ++number;
    }
    if (recording_.is_running) refuse_guest();
    executor.prepare(places_);
    const ErrorWatch watch = executor.plan().status ? watch_next_replay(engine_) : ErrorWatch();

    if (recording_.has_effects) {
      const PastRetrying visible;
      const ClaimScope exclusive(ClaimScope::Exclusive{});
      for (std::size_t index = 0; index < parameters.size(); ++index) {
        const auto& [buffer, source, counters] = recording_.parameters[index];
        if (source) parameters[index] = std::bit_cast<Element>(source->take(counters));
      }
      executor.run(places_, parameters, watch);
    } else {
      run_cancellably(executor, parameters, watch);
    }
    const CooperationGuard never_retries({});
    return results(watch);
  }

 private:
  CallArguments::Memory memory_of(std::size_t slot) const {
    if (slot < recording_.argument_slots) return arguments_.memories()[slot];
    Storage& captured = *recording_.slots[slot].captured;
    return {&captured, {0, captured.size()}};
  }

  bool is_used(std::size_t slot) const {
    return recording_.slots[slot].first_use != TraceState::Use::None && recording_.bindings[slot].bytes > 0;
  }

  void store(std::size_t slot) const {
    if (!is_used(slot)) return;
    const CallArguments::Memory memory = memory_of(slot);
    Storage& storage = *memory.storage;
    const TraceState::Use use = recording_.slots[slot].first_use;
    if (storage.is_allocated() || use == TraceState::Use::Read) return evaluate(*storage.node());
    storage.bind(node_to_write(storage, use == TraceState::Use::Overwrite && memory.is_whole()));
  }

  void bind(std::size_t slot) {
    if (!is_used(slot)) return;
    const auto [storage, span] = memory_of(slot);
    if (recording_.bindings[slot].is_written) {
      storage->claim_for_writing();
      storage->bind(open_for_writing({storage->node(), {{span.end - span.begin}, {1}, span.begin}, std::nullopt}));
    }
    places_[slot + 1] = storage->node()->buffer.start() + bytes_of(span.begin, storage->dtype());
  }

  void run_cancellably(Executor& executor, std::span<const Element> parameters, const ErrorWatch& watch) const {
    constexpr double steps_per_second = 2e9;
    if (!engine_.capabilities.is_asynchronous) expect_long_passes(executor.last_duration().count() * steps_per_second);
    // The slots' nodes are claimed already, and the commands write only what no array has.
    const NodePtr none = stored_node(engine_, DType::Bit, {0}, {});
    const ClaimScope lends(*none);
    recording_.is_running = true;
    try {
      executor.run(places_, parameters, watch);
    } catch (...) {
      recording_.is_running = false;
      throw;
    }
    recording_.is_running = false;
  }

  /// The storage, and where in it the recording's positions start.
  std::pair<std::shared_ptr<Storage>, std::int64_t> storage_for(const RecordingState::ResultMemory& memory,
                                                                const ErrorWatch& watch) {
    using enum RecordingState::ResultMemory::Kind;
    if (memory.kind == Slot)
      return {memory_of(memory.binding).storage->shared_from_this(), memory_of(memory.binding).span.begin};
    std::shared_ptr<Storage> storage = Storage::make(engine_, memory.dtype, memory.size);
    storage->kept = memory.is_kept;
    if (memory.kind == Unallocated) return {storage, 0};
    Buffer buffer = memory.kind == Computed ? std::move(computed_[memory.binding - recording_.slots.size()]) : Buffer();
    if (watch.flag != nullptr) buffer.watch(watch);
    const NodePtr node = stored_node(engine_, memory.dtype, {memory.size}, std::move(buffer));
    node->bounds = memory.bounds;
    storage->bind(node);
    return {storage, 0};
  }

  std::vector<Array> results(const ErrorWatch& watch) {
    RecycledVector<std::pair<std::shared_ptr<Storage>, std::int64_t>> storages;
    for (const RecordingState::ResultMemory& memory : recording_.memories)
      storages.push_back(storage_for(memory, watch));
    std::vector<Array> arrays;
    arrays.reserve(recording_.results.size());
    for (const auto& [recorded, elements, offsets] : recording_.results) {
      auto view = make_recycled<View>(recorded);
      const auto& [storage, start] = storages[elements];
      view->storage = storage;
      view->layout.offset += storages[offsets.value_or(elements)].second;
      if (offsets) view->offsets = storages[*offsets].first;
      if (offsets && start != 0) {
        const NodeView positions = whole(view->offsets->node());
        view->offsets =
            Storage::holding(applied(Op::Add, positions, index_constant(engine_, start, positions.layout.shape)).node);
      }
      arrays.emplace_back(std::move(view));
    }
    return arrays;
  }

  RecordingState& recording_;
  Engine& engine_;
  const CallArguments& arguments_;
  RecycledVector<BufferRef> places_;
  RecycledVector<Buffer> computed_;
};

}  // namespace

std::size_t Recording::result_count() const { return state_->results.size(); }

bool Recording::accepts(std::span<const Array> arguments) const {
  if (!is_on(state_->engine, arguments)) return false;
  const std::lock_guard held(state_->engine.lock());
  return serves(*state_, CallArguments(arguments));
}

bool Recording::is_due() const {
  const auto call = static_cast<std::uint64_t>(state_->replays + 1);
  return call > 1 && (std::has_single_bit(call) || call % longest_unchecked_run == 0);
}

bool Recording::is_same(const Recording& other) const {
  return &state_->engine == &other.state_->engine && state_->fingerprint == other.state_->fingerprint;
}

void Recording::confirm(const Recording& again) const {
  if (is_same(again)) return;
  const auto [old_entry, new_entry] =
      std::ranges::mismatch(state_->log, again.state_->log, {}, &TraceEntry::digest, &TraceEntry::digest);
  const std::int64_t origin = new_entry != again.state_->log.end() ? new_entry->origin
                              : old_entry != state_->log.end()     ? old_entry->origin
                                                                   : OriginGuard::use_current();
  throw RecordingError(
      located(origin != 0 ? origin : OriginGuard::use_current(),
              "the block does something else here than when it was recorded, so a replay would use stale "
              "values; pass what changes as an argument, or keep it in an array and write to that"));
}

std::optional<std::vector<Array>> Recording::replay(std::span<const Array> arguments,
                                                    std::span<const Scalar> parameters) const {
  refuse_in_trace("a replay", "run its function as a part of this trace");
  RecordingState& recording = *state_;
  if (parameters.size() != recording.number_types.size())
    fail<ArgumentError>("the recording has {} parameters, not {}", recording.number_types.size(), parameters.size());
  if (!is_on(recording.engine, arguments)) return std::nullopt;
  const EngineGuard guard(recording.engine);
  const CallArguments given(arguments);
  if (!serves(recording, given)) return std::nullopt;

  if (!recording.executor) {
    before_blocking();
    recording.executor.emplace(recording.engine, plan_execution(recording.traced, recording.engine.capabilities));
    recording.traced = {};
  }
  std::vector<Array> results = Replay(recording, given).run(*recording.executor, parameters);
  ++(recording.replays++ == 0 ? counters().recordings : counters().replays);
  return results;
}

}  // namespace curium
