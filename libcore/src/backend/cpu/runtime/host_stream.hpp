#pragma once

#include <algorithm>
#include <chrono>
#include <memory>

#include "device/stream.hpp"

namespace curium::detail::cpu {

/// The CPU's work is done when its call returns, so an event is just the time.
class HostEvent final : public BackendEvent {
 public:
  bool is_reached() const override { return true; }
  void wait() const override {}

  double seconds_since(const BackendEvent& start) const override {
    return std::chrono::duration<double>(time_ - static_cast<const HostEvent&>(start).time_).count();
  }

 private:
  std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

class HostStream final : public BackendStream {
 public:
  std::shared_ptr<const BackendEvent> record_event(Timing /*timing*/) override { return std::make_shared<HostEvent>(); }
  void wait_event(const BackendEvent& event) override { event.wait(); }
  void wait_device() override {}
  void make_stream_wait(void* /*other*/) override {}
  void* native_handle() const override { return nullptr; }

  std::shared_ptr<const BackendEvent> copy(std::byte* destination, const std::byte* source,
                                           std::int64_t bytes) override {
    auto end = record_event(Timing::Off);
    std::copy_n(source, bytes, destination);
    return end;
  }
};

}  // namespace curium::detail::cpu
