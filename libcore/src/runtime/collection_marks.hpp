#pragma once

#include <algorithm>
#include <cstdint>

namespace curium::detail {

/// Two marks that follow a count of live bytes, at a distance that grows with it. An allocation past the first asks for
/// a minor collection. If the bytes that survive that are past the second, it asks for a full one.
class CollectionMarks {
 public:
  CollectionMarks(std::int64_t least_headroom, std::int64_t capacity)
      : least_headroom_(least_headroom), capacity_(capacity), minor_(above(0)), full_(minor_) {}

  std::int64_t live() const { return live_; }
  bool is_due(std::int64_t more_bytes) const { return live_ + more_bytes > minor_; }
  bool has_grown() const { return live_ > full_; }

  void accept_growth() { full_ = above(live_); }
  void accept_allocation(std::int64_t bytes, bool is_fully_collected) {
    minor_ = above(live_ + bytes);
    if (is_fully_collected) full_ = minor_;
  }

  void add(std::int64_t bytes) { live_ += bytes; }
  void remove(std::int64_t bytes) {
    live_ -= bytes;
    minor_ = std::min(minor_, above(live_));
    full_ = std::min(full_, above(live_));
  }

 private:
  std::int64_t above(std::int64_t bytes) const {
    return bytes + std::min(std::max(bytes, least_headroom_), (capacity_ - bytes) / 2);
  }

  std::int64_t least_headroom_;
  std::int64_t capacity_;
  std::int64_t live_ = 0;
  std::int64_t minor_;
  std::int64_t full_;
};

}  // namespace curium::detail
