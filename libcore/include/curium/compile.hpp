#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "curium/array.hpp"
#include "curium/cooperation.hpp"
#include "curium/error.hpp"

namespace curium {

namespace detail {
class CompiledState;

struct RecordingState;
struct TraceParts;
}  // namespace detail

/// A function whose first call records its device work, and whose later calls replay that: on a GPU, as a CUDA graph.
/// A call returns and writes what the function would, bit for bit, or throws.
///
/// Real numbers among the arguments reach the function as traced operands, and may differ from call to call. It is
/// recorded again for other integers, and for arrays of another type, shape, layout or aliasing. It may use and write
/// to other arrays, but must do the same each time: calls 2, 4, 8 ... and then every 1,024th run it again, and throw
/// RecordingError if it does not. Copies share their recordings, and any thread may call one.
class CompiledFunction {
 public:
  using Function = std::function<std::vector<Array>(std::span<const Operand> arguments)>;

  /// The recordings that it keeps.
  static constexpr std::size_t capacity = 32;

  explicit CompiledFunction(Function function);

  std::vector<Array> operator()(std::span<const Operand> arguments) const;
  std::vector<Array> operator()(std::initializer_list<Operand> arguments) const {
    return (*this)(std::span(arguments.begin(), arguments.size()));
  }

 private:
  std::shared_ptr<detail::CompiledState> state_;
};

inline CompiledFunction compile(CompiledFunction::Function function) { return CompiledFunction(std::move(function)); }

/// The value of an array of one element: a number, or during a trace, if it differs from call to call, a traced one.
Operand number_in(const Array& array);

// The rest is what CompiledFunction is made of, for another language's.

/// The device work of one Trace. Copies share it.
class Recording {
 public:
  explicit Recording(std::shared_ptr<detail::RecordingState> state) : state_(std::move(state)) {}

  std::size_t result_count() const;
  bool accepts(std::span<const Array> arguments) const;

  /// Whether the function should be traced again before the next replay, and the two recordings compared.
  bool is_due() const;
  bool is_same(const Recording& other) const;
  /// Throws RecordingError, with the origin of the first difference, unless it is the same.
  void confirm(const Recording& again) const;

  /// Gives nothing if it does not accept the arguments. There is a number for each `Trace::parameter`. A bad index, a
  /// zero divisor or a solver's failure is thrown by this thread's next wait, and stops the writes that would follow
  /// it.
  std::optional<std::vector<Array>> replay(std::span<const Array> arguments, std::span<const Scalar> parameters) const;

 private:
  std::shared_ptr<detail::RecordingState> state_;
};

/// One run of a function, in which nothing is computed and no array changes. Copies share it.
class Trace {
 public:
  explicit Trace(std::span<const Array> arguments);

  /// What the function gets in place of the arguments.
  const std::vector<Array>& stand_ins() const;
  /// A number that each replay is given, of type Int64 or DFloat. The device counts if the trace has none yet.
  Operand parameter(DType dtype, Device device) const;
  /// Has each replay fail where the mask has a 1.
  void check(const Array& mask, ErrorKind kind, const std::string& message) const;

  /// Ends the trace, also if it throws. The arrays that were made in it can no longer be used.
  Recording finish(std::span<const Array> results) const;

  /// Whether one is active on this thread.
  static bool is_active();
  /// Whether one has been begun and not finished, on any thread.
  static bool is_any_open();

 private:
  friend class TraceGuard;

  std::shared_ptr<detail::TraceParts> parts_;
};

/// Makes this thread's calls part of a trace, for its lifetime. They never throw Retry, though its constructor may.
class TraceGuard {
 public:
  explicit TraceGuard(const Trace& trace);
  ~TraceGuard();
  TraceGuard(const TraceGuard&) = delete;
  TraceGuard& operator=(const TraceGuard&) = delete;

 private:
  struct Held;
  std::unique_ptr<Held> held_;
};

}  // namespace curium
