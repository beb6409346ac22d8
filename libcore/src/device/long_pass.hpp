// A long pass on the CPU holds up neither its caller nor other threads. It can be cancelled, and meanwhile it lends the
// device's lock to guests: calls that can be repeated, should they need anything that the lender's call is using.
#pragma once

#include <atomic>
#include <cstdint>

#include "curium/cooperation.hpp"

namespace curium::detail {

/// A step is about half a nanosecond's work, so this is a millisecond's.
inline constexpr double blocking_steps = 1 << 21;

/// What the layers above allow the pass that this thread is about to run.
class PassOwner {
 public:
  virtual ~PassOwner() = default;
  /// Whether the pass writes only memory that no array has yet.
  virtual bool is_invisible() const = 0;
  /// Returns whether it did.
  virtual bool lend_lock() = 0;
  virtual void reclaim_lock() noexcept = 0;
};

struct PassState {
  PassOwner* owner = nullptr;
  /// While the thread is a guest: reached when the lender has its lock back.
  const Event* loan = nullptr;
  /// Set during a LongPass that may be cancelled, on each thread that works on it.
  const std::atomic<std::int32_t>* cancel = nullptr;
  double steps = 0;  ///< of the long passes of the call so far
};

PassState& pass_state();

inline bool is_guest() { return pass_state().loan != nullptr; }

/// Tells a guest to come back after the loan.
inline void refuse_guest() {
  if (is_guest()) throw Retry(*pass_state().loan);
}

/// If so, a loop may leave the rest of its work undone.
inline bool is_cancelled() {
  const auto* const cancel = pass_state().cancel;
  return cancel != nullptr && cancel->load(std::memory_order_relaxed) != 0;
}

inline void throw_if_cancelled() {
  if (is_cancelled()) throw Cancelled();
}

/// For a call on the CPU that builds and runs several passes, of so many steps in all. It asks for any Retry that they
/// would, since later it would have to repeat the first of them.
void expect_long_passes(double steps);

/// Held by the back end during work that touches nothing but the command's memory. For short work it does nothing.
class LongPass {
 public:
  enum class Cancelling : std::uint8_t { Possible, Impossible };

  explicit LongPass(double steps, Cancelling cancelling = Cancelling::Possible) {
    if (steps > blocking_steps) begin(steps, cancelling);
  }
  ~LongPass();
  LongPass(const LongPass&) = delete;
  LongPass& operator=(const LongPass&) = delete;

 private:
  void begin(double steps, Cancelling cancelling);

  PassOwner* lender_ = nullptr;
  bool has_begun_ = false;
};

}  // namespace curium::detail
