#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace curium::detail {

class Engine;
class PinnedMemory;

/// Device memory that counts against its engine's budget. Made, used and destroyed under the engine's lock.
///
/// Asking for its address orders the current stream after the buffer's earlier uses on others, so ask anew in
/// each call.
class Buffer {
 public:
  Buffer() = default;
  /// If there is `pinned` memory, the buffer comes from there, and the engine is the CPU's.
  Buffer(Engine& engine, std::int64_t bytes, PinnedMemory* pinned = nullptr);
  /// Other code's memory, which counts against no limit and is exported from the start. `owner` is released after
  /// the buffer's last use.
  Buffer(Engine& engine, std::byte* data, std::int64_t bytes, std::shared_ptr<void> owner);

  /// For reading; or, in the call that made the buffer, for anything. Null if it is empty.
  std::byte* data() const;
  std::byte* data_to_write() const;

  /// As those, for a copy that a GPU makes from or to a pinned buffer.
  std::byte* data_for(Engine& gpu) const;
  std::byte* data_to_write_for(Engine& gpu) const;

  /// Of what describes it, not of its contents.
  void prefetch() const;

  bool is_pinned() const;
  bool is_exported() const;
  void mark_exported();

  /// Whether an array must keep this very buffer when it is written to.
  bool must_stay() const { return is_pinned() || is_exported(); }

 private:
  struct Memory;
  struct Release {
    void operator()(Memory* memory) const noexcept;
  };

  std::unique_ptr<Memory, Release> memory_;
};

}  // namespace curium::detail
