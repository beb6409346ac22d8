// All device work is a command, and goes through `submit`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <variant>

#include "device/backend.hpp"
#include "device/profile_sink.hpp"
#include "device/workspace.hpp"
#include "ir/kernel.hpp"
#include "runtime/buffer.hpp"
#include "support/recycler.hpp"

namespace curium::detail {

class Engine;

/// A buffer that a command touches.
struct BufferUse {
  BufferRef place;
  bool is_written = false;
  bool is_optional = false;  ///< the command can do without it, so a recording in which nothing reads it gives none
};

inline BufferUse reads(BufferRef place) { return {place, false}; }
inline BufferUse writes(BufferRef place) { return {place, true}; }
inline BufferUse writes_if_wanted(BufferRef place) { return {place, true, true}; }

using BufferUses = RecycledVector<BufferUse>;

/// A generated kernel. The command has a buffer for each of its accesses, in order.
struct KernelLaunch {
  Kernel kernel;
};

/// What a LibraryCall is given as it is issued.
struct CallContext {
  Backend& backend;
  std::span<std::byte* const> addresses;  ///< of the command's buffers, in order; null for an empty one
  Workspace& workspace;
  int passes = 1;                            ///< what the call adds to the count of launches
  std::span<const Element> parameters = {};  ///< of the replay, if this is one

  template <class T = std::byte>
  T* at(std::size_t buffer) const {
    return reinterpret_cast<T*>(addresses[buffer]);
  }
};

/// Work that the back end has ready made: a library's routine, a built-in kernel or a user's.
struct LibraryCall {
  std::function<Work()> describe;  ///< called only during a profile
  std::function<void(CallContext&)> issue;

  // A recording keeps the two functions, which must then hold all that they need. It asks for these too.
  std::uint64_t identity = 0;     ///< a digest of all that tells it from other calls on the same buffers
  bool is_capturable = true;      ///< it only starts work on the stream, and the same each time
  bool has_side_effects = false;  ///< it may do more than write its buffers
};

/// A copy between the host and the command's first buffer.
struct Copy {
  enum class Direction : std::uint8_t { ToDevice, ToHost };

  Direction direction;
  std::int64_t bytes;
  /// If it is null, the host's side is a second buffer, of the CPU's engine. If that is pinned, nothing waits for the
  /// copy; otherwise the host's memory is free for use once the command has been submitted.
  std::byte* host = nullptr;
  bool is_staged = false;  ///< `host` is pinned, and stays as it is until the stream has got past the copy
};

struct Command {
  BufferUses buffers;
  std::variant<KernelLaunch, LibraryCall, Copy> work;
  std::int64_t origin = 0;  ///< in a trace, that of the node that it computes, if it has one
};

/// Starts a command on the engine's current stream, after the earlier uses of its buffers on other streams. It counts
/// the command and shows it to a profile. During a trace, it records the command instead. It needs the engine's lock.
void submit(Engine& engine, Command&& command);

void upload(Engine& engine, BufferRef destination, std::span<const std::byte> source);
void download(Engine& engine, std::span<std::byte> destination, BufferRef source);

}  // namespace curium::detail
