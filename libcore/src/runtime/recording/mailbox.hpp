#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "device/algorithms.hpp"
#include "device/stream.hpp"
#include "runtime/command.hpp"

namespace curium::detail {

/// A ring of messages in host memory, of which each launch of a graph takes the next. So a replay with new arguments
/// is one call of the driver, and the graph never changes. It needs the engine's lock, and so does its destructor.
class Mailbox {
 public:
  Mailbox(Engine& engine, std::int64_t message_words);
  ~Mailbox();
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;

  /// The pass with which the graph starts, and the buffer that its launches must name for that.
  DeliveryPass delivery(BufferRef destination) const;
  BufferUse use() const { return writes(received_.start()); }

  /// Waits if the host is so far ahead that the ring is full. It may throw Retry.
  void make_room();
  /// Inside the command that launches the graph, which `launch` does.
  void post(std::span<const scalar::u64> message, const std::function<void()>& launch);

 private:
  std::int64_t ring_bytes() const { return slots_ * words_ * std::int64_t{sizeof(scalar::u64)}; }

  Engine& engine_;
  std::int64_t words_;
  std::int64_t slots_;
  Buffer received_;
  std::vector<scalar::u64> unpinned_;  ///< the ring, for a device that has the host's memory
  scalar::u64* ring_;
  std::int64_t posted_ = 0;
  std::array<std::shared_ptr<const BackendEvent>, 2> half_ends_;  ///< after which each half of the ring is free
};

}  // namespace curium::detail
