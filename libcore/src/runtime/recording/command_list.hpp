#pragma once

#include <string>
#include <variant>
#include <vector>

#include "runtime/command.hpp"

namespace curium::detail {

/// A buffer that a trace knows only by its number.
struct VirtualBuffer {
  enum class Role : std::uint8_t {
    Temporary,
    Constant,   ///< uploaded by the trace, and never written
    Parameter,  ///< an Element that each replay is given
    External,   ///< the memory of an argument or of a captured array
    Result,     ///< new memory at each replay
  };

  Role role;
  std::int64_t bytes;
  std::string contents = {};                                        ///< of a constant
  bool varies = role == Role::Parameter || role == Role::External;  ///< its values may differ from call to call
};

/// As a BufferUse.
struct RecordedUse {
  static constexpr int no_buffer = -1;

  int buffer = no_buffer;
  std::int64_t offset = 0;
  bool is_written = false;
  bool is_optional = false;

  friend bool operator==(const RecordedUse&, const RecordedUse&) = default;
};

/// As a Command.
struct RecordedCommand {
  std::vector<RecordedUse> uses;
  std::variant<Kernel, LibraryCall> work;
  std::int64_t origin = 0;

  const Kernel* kernel() const { return std::get_if<Kernel>(&work); }
  const LibraryCall* call() const { return std::get_if<LibraryCall>(&work); }
  bool has_side_effects() const { return call() != nullptr && call()->has_side_effects; }

  /// Submits it, with a place for each buffer's number.
  void submit(Engine& engine, std::span<const BufferRef> places, std::span<const Element> parameters = {}) const;
};

struct CommandList {
  std::vector<VirtualBuffer> buffers;
  std::vector<RecordedCommand> commands;
};

/// Of all that decides what the command does.
std::uint64_t digest_of_command(const RecordedCommand& command);

}  // namespace curium::detail
