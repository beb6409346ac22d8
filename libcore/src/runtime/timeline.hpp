#pragma once

#include <memory>

#include "backend/backend.hpp"
#include "backend/queue.hpp"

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
    begin(default_queue_);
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

 private:
  void cut(const std::shared_ptr<Queue>& next) {
    now_->end = queue().mark(Queue::Timing::Off);
    begin(next);
  }

  void begin(const std::shared_ptr<Queue>& queue) {
    now_ = std::make_shared<Stretch>(Stretch{queue, nullptr});
    backend_.use(*now_->queue);
  }

  Backend& backend_;
  std::shared_ptr<Queue> default_queue_;
  std::shared_ptr<Stretch> now_;
};

}  // namespace curium::detail
