#include "runtime/history.hpp"

#include <algorithm>

namespace curium::detail {

void History::before_read(const Timeline& timeline) {
  if (is_exported) return before_write(timeline);
  if (timeline.is_now(reads_.empty() ? write_ : reads_.back())) return;
  Queue& queue = timeline.queue();
  const auto own = std::ranges::find(reads_, &queue, [](const StretchPtr& read) { return read->queue.get(); });
  if (own == reads_.end()) {
    order(queue, *write_);
    std::erase_if(reads_, [](const StretchPtr& read) { return read->end && read->end->is_reached(); });
  } else {
    reads_.erase(own);
  }
  reads_.push_back(timeline.now());
}

void History::before_write(const Timeline& timeline) {
  if (reads_.empty()) {
    if (timeline.is_now(write_)) return;
    order(timeline.queue(), *write_);
  }
  for (const StretchPtr& read : reads_) order(timeline.queue(), *read);
  reads_.clear();
  write_ = timeline.now();
}

Queue& History::gather_uses() {
  Queue& latest = *(reads_.empty() ? write_ : reads_.back())->queue;
  for (const StretchPtr& read : reads_) order(latest, *read);
  return latest;
}

std::vector<std::shared_ptr<const Marker>> History::ends_of_uses() const {
  std::vector<std::shared_ptr<const Marker>> ends;
  if (write_->end) ends.push_back(write_->end);
  for (const StretchPtr& read : reads_) {
    if (read->end) ends.push_back(read->end);
  }
  return ends;
}

/// A stretch of another queue that has no end yet is the CPU's, whose work is done.
void History::order(Queue& queue, const Stretch& earlier) const {
  if (earlier.queue.get() == &queue) return;
  if (is_exported) {
    queue.follow(*earlier.queue->mark(Queue::Timing::Off));
  } else if (earlier.end) {
    queue.follow(*earlier.end);
  }
}

}  // namespace curium::detail
