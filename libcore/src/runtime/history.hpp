#pragma once

#include <memory>
#include <vector>

#include "runtime/timeline.hpp"

namespace curium::detail {

/// The last write to a buffer and the reads since, by which the work of different streams on it is ordered.
/// Reads do not wait for each other.
class History {
 public:
  /// Allocating counts as a write.
  explicit History(const Timeline& timeline) : write_(timeline.now()) {}

  /// These precede work on the timeline's stream.
  void before_read(const Timeline& timeline);
  void before_write(const Timeline& timeline);

  /// A stream on which every use so far comes before any later work.
  BackendStream& gather_uses();
  std::vector<std::shared_ptr<const BackendEvent>> ends_of_uses() const;

  /// Other code may write to the buffer on a stream that has used it, at any time.
  bool is_exported = false;

 private:
  void order(BackendStream& stream, const Epoch& earlier) const;

  EpochPtr write_;
  std::vector<EpochPtr> reads_;  ///< one for each stream, with the latest last; each comes after the write
};

}  // namespace curium::detail
