#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace curium::detail {

struct ErrorWatch;
struct Allocation;
class Engine;
class PinnedMemory;

/// A place in a buffer, which must outlive it. That of an empty buffer has no allocation.
struct BufferRef {
  Allocation* allocation = nullptr;
  std::int64_t offset = 0;  ///< in bytes

  BufferRef operator+(std::int64_t bytes) const { return {allocation, offset + bytes}; }
};

/// Device memory that counts against its engine's budget. Made, used and destroyed under the engine's lock.
///
/// It shows no address. Work on it is a Command, which is what orders that work across streams.
class Buffer {
 public:
  Buffer() = default;
  /// If there is `pinned` memory, the buffer comes from there, and the engine is the CPU's.
  /// During a trace, it is virtual.
  Buffer(Engine& engine, std::int64_t bytes, PinnedMemory* pinned = nullptr);
  /// Other code's memory, which counts against no limit and is exported from the start. `owner` is released after
  /// the buffer's last use.
  Buffer(Engine& engine, std::byte* data, std::int64_t bytes, std::shared_ptr<void> owner);

  /// Stands for one of a trace's virtual buffers.
  static Buffer standing_for(Engine& engine, int number, bool is_exported = false);

  BufferRef start() const { return {allocation_.get()}; }

  /// Hands the address to other code, for use in the order of the current stream. From then on that code may write at
  /// any time, so every use counts as a write. The buffer must not be empty.
  std::byte* export_address();

  /// Notes the replay that wrote it.
  void watch(const ErrorWatch& replay);

  /// Of what describes it, not of its contents.
  void prefetch() const;

  bool is_pinned() const;
  bool is_foreign() const;
  bool is_exported() const;

  /// Whether an array must keep this very buffer when it is written to.
  bool must_stay() const { return is_pinned() || is_exported(); }

 private:
  struct Release {
    void operator()(Allocation* allocation) const noexcept;
  };

  std::unique_ptr<Allocation, Release> allocation_;
};

}  // namespace curium::detail
