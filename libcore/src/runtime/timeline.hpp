#pragma once

#include <memory>
#include <utility>

#include "device/backend.hpp"
#include "device/stream.hpp"

namespace curium::detail {

/// Work that was started on one queue with no other in between. Another queue that needs its results waits for its
/// end, and so not for what that queue was given later.
struct Stretch {
  std::shared_ptr<Queue> queue;
  std::shared_ptr<const Marker> end;  ///< null while it is the latest of its device
};

using StretchPtr = std::shared_ptr<const Stretch>;

/// Cuts a device's work into stretches. A program that keeps to one stream has just one, and records no event.
class Timeline {
 public:
  explicit Timeline(Backend& backend) : backend_(backend), default_queue_(backend.make_queue()) {
    begin(stretch_on(default_queue_));
  }

  /// This needs no lock.
  const std::shared_ptr<Queue>& default_queue() const { return default_queue_; }

  Queue& queue() const { return *now_->queue; }
  bool is_now(const StretchPtr& stretch) const { return stretch == now_; }
  StretchPtr now() const { return now_; }

  void switch_to(const std::shared_ptr<Queue>& queue) {
    if (queue != now_->queue) cut(queue);
  }

  /// Ends the stretch here.
  void cut() { cut(now_->queue); }

  /// As Queue::copy. The copy ends its stretch, so that whatever needs it waits for nothing later.
  void copy(std::byte* destination, const std::byte* source, std::int64_t bytes) {
    std::shared_ptr<Stretch> next = stretch_on(now_->queue);
    now_->end = queue().copy(destination, source, bytes);
    begin(std::move(next));
  }

 private:
  static std::shared_ptr<Stretch> stretch_on(const std::shared_ptr<Queue>& queue) {
    return std::make_shared<Stretch>(Stretch{queue, nullptr});
  }

  void cut(const std::shared_ptr<Queue>& next_queue) {
    std::shared_ptr<Stretch> next = stretch_on(next_queue);
    now_->end = queue().mark(Queue::Timing::Off);
    begin(std::move(next));
  }

  void begin(std::shared_ptr<Stretch> stretch) {
    now_ = std::move(stretch);
    backend_.use(*now_->queue);
  }

  Backend& backend_;
  std::shared_ptr<Queue> default_queue_;
  std::shared_ptr<Stretch> now_;
};

}  // namespace curium::detail
