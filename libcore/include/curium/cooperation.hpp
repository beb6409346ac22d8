#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include "curium/stream.hpp"

namespace curium {

/// How a caller with a garbage collector or an interpreter lock wants the library to behave.
/// By default the library waits as long as it takes, and assumes that every array is in use.
struct Cooperation {
  enum class Garbage : std::uint8_t {
    None,            ///< the caller has no collector
    Uncollected,     ///< it has one, and has not run it for this call
    MinorCollected,  ///< it has just run a cheap collection
    FullyCollected,  ///< it has just run a full one
  };

  Garbage garbage = Garbage::None;
  bool may_block = true;
  /// Whether it would rather be given a Retry than wait for a compiler or for another call with the device locked.
  bool waits_outside = false;
  /// If set, a long pass on the CPU that has written nothing visible throws Cancelled soon after this becomes nonzero.
  /// If it is not, a caller that waits outside is asked for one before such a pass.
  const std::atomic<std::int32_t>* cancel = nullptr;
};

/// Applies a Cooperation to the calls that this thread makes during its lifetime.
class CooperationGuard {
 public:
  explicit CooperationGuard(Cooperation cooperation);
  ~CooperationGuard();
  CooperationGuard(const CooperationGuard&) = delete;
  CooperationGuard& operator=(const CooperationGuard&) = delete;

 private:
  Cooperation outer_;
};

/// Asks a cooperating caller to do its part and repeat the call, which has changed nothing.
class Retry : public std::exception {
 public:
  enum class After : std::uint8_t {
    Collecting,      ///< run the next stronger collection
    AllowingBlock,   ///< release the interpreter lock, and set `may_block`
    AllowingCancel,  ///< likewise, and set `cancel`
  };

  explicit Retry(After after) : after_(after) {}
  explicit Retry(Event awaited) : after_(After::AllowingBlock), awaited_(std::move(awaited)) {}

  After after() const { return after_; }
  /// If the call would wait for a GPU, a compiler or another call, the point that it needs. The caller may wait for
  /// that in its own way first.
  const std::optional<Event>& awaited() const { return awaited_; }
  const char* what() const noexcept override { return "the call must be repeated"; }

 private:
  After after_;
  std::optional<Event> awaited_;
};

/// Thrown by a call whose `Cooperation::cancel` was set. It has changed nothing.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "the call was cancelled"; }
};

}  // namespace curium
