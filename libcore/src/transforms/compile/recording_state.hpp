#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "array/trace_state.hpp"
#include "runtime/recording/executor.hpp"
#include "transforms/compile/planning.hpp"

namespace curium::detail {

/// What a Recording is. It is used and destroyed under its engine's lock.
struct RecordingState {
  /// The elements of one or more results, or the offsets of their views.
  struct ResultMemory {
    enum class Kind : std::uint8_t { Slot, Computed, Empty, Unallocated };

    Kind kind;
    std::size_t binding;  ///< which follows the arena, so that of a slot is the slot's number
    DType dtype;
    std::int64_t size;
    std::optional<Bounds> bounds = {};
    bool is_kept = false;
  };

  struct Result {
    View view;  ///< with no storages
    std::size_t elements;
    std::optional<std::size_t> offsets;
  };

  Engine& engine;
  RecycledVector<std::int64_t> signature = {};
  std::size_t argument_slots = 0;
  std::vector<TraceState::Slot> slots = {};
  std::unordered_map<const Storage*, std::size_t> captured_slots = {};
  std::vector<TraceState::Parameter> parameters = {};
  std::vector<DType> number_types = {};  ///< of the parameters that the caller gives
  std::vector<ResultMemory> memories = {};
  std::vector<Result> results = {};
  std::vector<Binding> bindings = {};  ///< the slots, and then the memories that are computed
  /// A replay changes more than its own results, so it can be neither repeated nor cancelled.
  bool has_effects = false;

  std::uint64_t fingerprint = 0;
  std::vector<TraceEntry> log = {};

  /// A recording that is made only to be compared with an earlier one is never planned.
  TracedCommands traced = {};
  std::optional<Executor> executor = {};
  std::atomic<std::int64_t> replays = 0;
  bool is_running = false;
};

}  // namespace curium::detail
