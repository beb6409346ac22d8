#pragma once

#include <atomic>
#include <string_view>
#include <vector>

#include "runtime/recording/command_list.hpp"

namespace curium::detail {

/// One thing that a trace did. Two traces that differ are compared by these, to find the line.
struct TraceEntry {
  std::uint64_t digest;
  std::int64_t origin;
};

/// Takes the commands of a trace. While it is active on a thread, new buffers are virtual and nothing runs.
class Recorder {
 public:
  /// Makes a recorder, or none, this thread's for its lifetime.
  class Activation {
   public:
    explicit Activation(Recorder* recorder);
    ~Activation();
    Activation(const Activation&) = delete;
    Activation& operator=(const Activation&) = delete;

   private:
    Recorder* outer_;
  };

  Recorder() { ++open_count; }
  ~Recorder() { close(); }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Whether any thread may be tracing.
  static bool is_any_open() { return open_count.load(std::memory_order_relaxed) > 0; }
  static Recorder* active() { return is_any_open() ? of_thread() : nullptr; }

  /// Tells it from every other of the process. It is not 0.
  std::uint64_t number() const { return number_; }

  bool is_open() const { return is_open_; }
  void close() {
    if (is_open_.exchange(false)) --open_count;
  }

  /// Null until the trace has used a device.
  Engine* engine() const { return engine_; }
  /// Throws RecordingError if it has used another.
  void use(Engine& engine);

  int add_buffer(VirtualBuffer buffer);
  /// Of a virtual buffer, or RecordedUse::no_buffer.
  static int number_of(BufferRef place);
  bool varies(BufferRef place) const;

  /// A download runs at once, if it reads what is the same at every call.
  void append(Command&& command);

  /// Lists something that the trace did, at the current origin, which it returns.
  std::int64_t note(std::uint64_t digest);

  CommandList list;
  std::vector<TraceEntry> log;
  // In place of the engine's counts.
  std::int64_t nodes_built = 0;
  std::uint64_t numbers_taken = 0;  ///< each of which the host would have read

 private:
  static Recorder* of_thread();
  void read_constant(const Copy& copy, BufferRef source);

  static inline std::atomic<int> open_count = 0;
  static inline std::atomic<std::uint64_t> made = 0;
  std::uint64_t number_ = ++made;
  std::atomic<bool> is_open_ = true;
  Engine* engine_ = nullptr;
};

/// Throws RecordingError, with the current origin's name.
[[noreturn]] void fail_recording(const std::string& text);

/// Throws RecordingError if this thread is tracing. `what` completes "... cannot be recorded".
void refuse_in_trace(std::string_view what, std::string_view cure);

}  // namespace curium::detail
