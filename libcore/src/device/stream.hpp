// What streams are made of. Unlike the rest of a back end, these may be called from any thread, with no lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace curium::detail {

/// A point in a stream's work.
class BackendEvent {
 public:
  virtual ~BackendEvent() = default;

  virtual bool is_reached() const = 0;
  /// A caller that must not block waits only briefly before it is told to retry.
  virtual void wait() const = 0;
  /// Both are timed, reached, and of one device.
  virtual double seconds_since(const BackendEvent& start) const = 0;
};

/// Work that takes effect in the order in which it was started.
class BackendStream {
 public:
  /// Timed events cost the device more.
  enum class Timing : std::uint8_t { Off, On };

  virtual ~BackendStream() = default;

  /// An event after all that has been started on the stream so far.
  virtual std::shared_ptr<const BackendEvent> record_event(Timing timing) = 0;
  /// Holds later work back until the event, which may be of any device, is reached.
  virtual void wait_event(const BackendEvent& event) = 0;
  /// Holds later work back until all that any code has started on the device so far is done.
  virtual void wait_device() = 0;
  /// Holds the later work of other code's stream, given by its native handle, back until this stream's is done.
  virtual void make_stream_wait(void* other) = 0;
  /// Starts a copy between the device's memory and pinned memory, and records an event at its end. Once it has started,
  /// nothing fails for want of memory.
  virtual std::shared_ptr<const BackendEvent> copy(std::byte* destination, const std::byte* source,
                                                   std::int64_t bytes) = 0;
  virtual void* native_handle() const = 0;
};

/// Host memory that every GPU can copy to and from on its own.
class PinnedMemory {
 public:
  static constexpr std::int64_t staging_bytes = std::int64_t{1} << 20;

  virtual ~PinnedMemory() = default;

  /// Null if there is no room.
  virtual std::byte* allocate(std::int64_t bytes) = 0;
  /// As `allocate(staging_bytes)`, but where uploads that are in flight hold many such buffers, it waits for one.
  virtual std::byte* allocate_staging() = 0;
  /// It does not wait. The memory is reused once every event is reached.
  virtual void deallocate(std::byte* data, std::int64_t bytes,
                          std::vector<std::shared_ptr<const BackendEvent>> last_uses) noexcept = 0;
  /// Unpins what is kept for reuse, which waits for every GPU.
  virtual void release() = 0;
  /// Throws DeviceError in a forked child, where the memory is not mapped.
  virtual void check_mapped() const = 0;
};

}  // namespace curium::detail
