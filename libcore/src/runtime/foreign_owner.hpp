#pragma once

#include <memory>
#include <utility>

namespace curium::detail {

class History;
class BackendEvent;

/// What keeps other code's memory alive. Releasing it runs that code, which may reuse the memory at once, take an
/// interpreter's lock or call this library. So it waits in a list until the device is done and no lock is held.
class ForeignOwner {
 public:
  explicit ForeignOwner(std::shared_ptr<void> owner) : owner_(std::move(owner)) {}

  /// Gives this object, which came from `new`, to the list. If the device is lost, to a fork, a fault or exit, it is
  /// never released, since the other code would fail on that device too. `uses` is null on the CPU, whose work is done.
  void release_after(History* uses);

  /// Called by a thread that has just let go of its last lock. It does not wait.
  static void release_those_due() noexcept;

 private:
  void enlist();
  void release_or_enlist() noexcept;

  std::shared_ptr<void> owner_;
  std::shared_ptr<const BackendEvent> last_use_;
  ForeignOwner* next_ = nullptr;
};

}  // namespace curium::detail
