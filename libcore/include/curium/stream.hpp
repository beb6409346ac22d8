// Lines of work that may overlap on a GPU. On the CPU they exist too, and all work is done when its call returns.
#pragma once

#include <memory>
#include <utility>

#include "curium/device.hpp"

namespace curium {

namespace detail {
class BackendEvent;
class BackendStream;
}  // namespace detail

/// A point in a stream's work. Copies share it.
class Event {
 public:
  /// For the library's own use; others get events from Stream::record.
  Event(Device device, std::shared_ptr<const detail::BackendEvent> event) : device_(device), event_(std::move(event)) {}

  Device device() const { return device_; }

  /// Whether the work before it is done. It does not wait.
  bool is_done() const;
  void synchronize() const;

  /// Waits for both events, which must be of one device.
  double seconds_since(const Event& start) const;

 private:
  friend class Stream;

  Device device_;
  std::shared_ptr<const detail::BackendEvent> event_;
};

/// Work goes to the stream that is current when it is evaluated. An array may be used and released on any stream
/// of its device, and the library orders that. Copies of a Stream share it.
class Stream {
 public:
  explicit Stream(Device device = default_device());

  /// Where the device's work goes unless a StreamGuard names another of its streams.
  static Stream default_of(Device device = default_device());
  /// Where this thread's work on the device goes now.
  static Stream current(Device device = default_device());

  Device device() const { return device_; }

  /// The CUstream, or on the CPU, null. CUDA's legacy default stream is ordered with it.
  void* native_handle() const;

  /// The point after all that has been started on the stream so far.
  Event record() const;
  /// Makes later work follow the event, which may be of any device. The host does not wait for a GPU's stream.
  void wait(const Event& event) const;
  void synchronize() const { record().synchronize(); }

  const std::shared_ptr<detail::BackendStream>& impl() const { return stream_; }

 private:
  Stream(Device device, std::shared_ptr<detail::BackendStream> stream) : device_(device), stream_(std::move(stream)) {}

  Device device_;
  std::shared_ptr<detail::BackendStream> stream_;
};

/// Sends this thread's work on the stream's device to the stream, during its lifetime.
class StreamGuard {
 public:
  explicit StreamGuard(Stream stream);
  ~StreamGuard();
  StreamGuard(const StreamGuard&) = delete;
  StreamGuard& operator=(const StreamGuard&) = delete;

 private:
  Stream stream_;
  const Stream* outer_;
};

}  // namespace curium
