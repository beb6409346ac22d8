#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "array/view.hpp"
#include "runtime/recording/recorder.hpp"
#include "scalar/philox.hpp"

namespace curium::detail {

/// A stream of random numbers that lasts from one replay to the next.
class RandomSource {
 public:
  virtual ~RandomSource() = default;

  /// Moves on by so many counters, and gives the first. It needs the lock of the engine that uses them.
  virtual scalar::RandomStream take(std::uint64_t counters) = 0;
};

/// What a trace knows of the world outside it. All but `active` needs the engine's lock.
class TraceState final : public Recorder {
 public:
  enum class Use : std::uint8_t { None, Read, Write, Overwrite };

  /// Memory that is there before a call: a captured array's, or the part of a storage that arguments lie in.
  struct Slot {
    std::shared_ptr<Storage> captured;  ///< null, if the block reaches it through arguments alone
    int buffer;
    bool is_foreign;
    Use first_use = Use::None;
  };

  /// What a replay is given.
  struct Parameter {
    int buffer;
    std::shared_ptr<RandomSource> source = nullptr;  ///< null for a number of the caller's
    std::uint64_t counters = 0;                      ///< that the trace has drawn from the source
  };

  /// Arrays of no axes that sum up the checks so far: see runtime/recording/error_flags.hpp.
  struct Status {
    Array has_failed;
    Array failure;
    Array offender;
  };

  static TraceState* active() { return static_cast<TraceState*>(Recorder::active()); }

  TraceState() = default;
  ~TraceState() { end(); }
  TraceState(const TraceState&) = delete;
  TraceState& operator=(const TraceState&) = delete;

  /// Lets go of the graph. It takes the lock itself.
  void end();

  /// Keeps a new storage until the end, so that no plan depends on the caller's garbage collector.
  void adopt(const std::shared_ptr<Storage>& storage);
  bool owns(const Storage& storage) const { return owned_.contains(&storage); }

  /// Adds a slot for so many of a storage's elements, and gives what stands for them.
  std::shared_ptr<Storage> add_argument(Storage& real, std::int64_t size);
  /// For a captured storage.
  Storage& stand_in_for(Storage& real);

  /// Of a real storage or a stand-in.
  std::optional<std::size_t> slot_of(const Storage& storage) const;
  bool is_external(const Storage& storage) const { return !storage.is_traced() || slot_of(storage); }
  void note_use(const Storage& storage, Use use);

  /// An array of no axes.
  Array add_parameter(Engine& engine, DType dtype);
  /// The place of a number among the replay's parameters, if it is one.
  std::optional<std::size_t> parameter_of(const Array& number) const;
  Parameter& parameter_for(const std::shared_ptr<RandomSource>& source);

  /// Copies each external array that a write has moved back to its own memory.
  void write_back();

  std::vector<Slot> slots;  ///< those of the arguments come first
  std::vector<Parameter> parameters;
  std::optional<Status> status;
  /// What has been derived from a traced number, by its storage and a key, so that its uses share the work.
  std::map<std::pair<const Storage*, int>, Array> derived;
  /// For each argument that is a part of an array that the block also captures, the two slots.
  std::vector<std::pair<std::size_t, std::size_t>> overlaps;

 private:
  struct StandIn {
    std::shared_ptr<Storage> real;
    std::shared_ptr<Storage> storage;
    NodePtr placeholder;
  };

  std::vector<std::shared_ptr<Storage>> storages_;
  std::unordered_set<const Storage*> owned_;
  std::vector<StandIn> stand_ins_;  ///< for each slot
  std::unordered_map<const Storage*, std::size_t> slot_numbers_;
};

}  // namespace curium::detail
