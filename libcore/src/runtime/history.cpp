#include "runtime/history.hpp"

#include <algorithm>

namespace curium::detail {

void History::before_read(const Timeline& timeline) {
  if (is_exported) return before_write(timeline);
  if (timeline.is_now(reads_.empty() ? write_ : reads_.back())) return;
  BackendStream& stream = timeline.stream();
  const auto own = std::ranges::find(reads_, &stream, [](const EpochPtr& read) { return read->stream.get(); });
  if (own == reads_.end()) {
    order(stream, *write_);
    std::erase_if(reads_, [](const EpochPtr& read) { return read->end && read->end->is_reached(); });
  } else {
    reads_.erase(own);
  }
  reads_.push_back(timeline.now());
}

void History::before_write(const Timeline& timeline) {
  if (reads_.empty()) {
    if (timeline.is_now(write_)) return;
    order(timeline.stream(), *write_);
  }
  for (const EpochPtr& read : reads_) order(timeline.stream(), *read);
  reads_.clear();
  write_ = timeline.now();
}

BackendStream& History::gather_uses() {
  BackendStream& latest = *(reads_.empty() ? write_ : reads_.back())->stream;
  for (const EpochPtr& read : reads_) order(latest, *read);
  return latest;
}

std::vector<std::shared_ptr<const BackendEvent>> History::ends_of_uses() const {
  std::vector<std::shared_ptr<const BackendEvent>> ends;
  if (write_->end) ends.push_back(write_->end);
  for (const EpochPtr& read : reads_) {
    if (read->end) ends.push_back(read->end);
  }
  return ends;
}

/// An epoch of another stream that has no end yet is the CPU's, whose work is done.
void History::order(BackendStream& stream, const Epoch& earlier) const {
  if (earlier.stream.get() == &stream) return;
  if (is_exported) {
    stream.wait_event(*earlier.stream->record_event(BackendStream::Timing::Off));
  } else if (earlier.end) {
    stream.wait_event(*earlier.end);
  }
}

}  // namespace curium::detail
