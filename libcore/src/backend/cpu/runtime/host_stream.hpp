#pragma once

#include <algorithm>
#include <chrono>
#include <memory>

#include "device/stream.hpp"

namespace curium::detail::cpu {

/// The CPU's work is done when its call returns, so a marker is just the time.
class HostMarker final : public Marker {
 public:
  bool is_reached() const override { return true; }
  void wait() const override {}

  double seconds_since(const Marker& start) const override {
    return std::chrono::duration<double>(time_ - static_cast<const HostMarker&>(start).time_).count();
  }

 private:
  std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

class HostQueue final : public Queue {
 public:
  std::shared_ptr<const Marker> mark(Timing /*timing*/) override { return std::make_shared<HostMarker>(); }
  void follow(const Marker& marker) override { marker.wait(); }
  void follow_device() override {}
  void lead(void* /*stream*/) override {}
  void* native_handle() const override { return nullptr; }

  std::shared_ptr<const Marker> copy(std::byte* destination, const std::byte* source, std::int64_t bytes) override {
    auto end = mark(Timing::Off);
    std::copy_n(source, bytes, destination);
    return end;
  }
};

}  // namespace curium::detail::cpu
