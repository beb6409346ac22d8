#pragma once

#include <memory>
#include <vector>

#include "runtime/timeline.hpp"

namespace curium::detail {

/// The last write to a block and the reads since, by which the work of different queues on it is ordered.
/// Reads do not wait for each other.
class History {
 public:
  /// Allocating counts as a write.
  explicit History(const Timeline& timeline) : write_(timeline.now()) {}

  /// These precede work on the timeline's queue.
  void before_read(const Timeline& timeline);
  void before_write(const Timeline& timeline);

  /// A queue on which every use so far comes before any later work.
  Queue& gather_uses();
  std::vector<std::shared_ptr<const Marker>> ends_of_uses() const;

  /// Other code may write to the block on a queue that has used it, at any time.
  bool is_exported = false;

 private:
  void order(Queue& queue, const Stretch& earlier) const;

  StretchPtr write_;
  std::vector<StretchPtr> reads_;  ///< one for each queue, with the latest last; each comes after the write
};

}  // namespace curium::detail
