#pragma once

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
    Collecting,     ///< run the next stronger collection
    AllowingBlock,  ///< release the interpreter lock, and set `may_block`
  };

  explicit Retry(After after) : after_(after) {}
  explicit Retry(Event awaited) : after_(After::AllowingBlock), awaited_(std::move(awaited)) {}

  After after() const { return after_; }
  /// If the call would wait for a GPU, the point that it needs. The caller may wait for that in its own way first.
  const std::optional<Event>& awaited() const { return awaited_; }
  const char* what() const noexcept override { return "the call must be repeated"; }

 private:
  After after_;
  std::optional<Event> awaited_;
};

}  // namespace curium
