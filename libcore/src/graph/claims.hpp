// What a call that lends its lock during a long pass keeps for itself. See device/long_pass.hpp.
#pragma once

#include <span>

#include "device/long_pass.hpp"
#include "graph/node.hpp"

namespace curium::detail {

/// Held while nodes are evaluated. Long passes may then lend the lock, and guests store none of the nodes beneath
/// these.
class ClaimScope final : public PassOwner {
 public:
  enum class Writes : std::uint8_t { FreshBuffers, AnArray };

  explicit ClaimScope(std::span<const NodePtr> roots, Writes writes = Writes::FreshBuffers);
  explicit ClaimScope(Node& root, Writes writes = Writes::FreshBuffers);
  /// For code that holds what a guest could change or destroy, such as a list of readers. No pass within lends the
  /// lock.
  struct Exclusive {};
  explicit ClaimScope(Exclusive /*tag*/) : is_exclusive_(true), writes_(Writes::AnArray) {}
  ~ClaimScope() override { state_.owner = outer_; }
  ClaimScope(const ClaimScope&) = delete;
  ClaimScope& operator=(const ClaimScope&) = delete;

  bool is_invisible() const override { return writes_ == Writes::FreshBuffers; }
  bool lend_lock() override;
  void reclaim_lock() noexcept override;

 private:
  PassState& state_ = pass_state();
  ClaimScope* outer_ = static_cast<ClaimScope*>(std::exchange(state_.owner, this));
  Node* root_ = nullptr;
  std::span<const NodePtr> roots_;
  bool is_exclusive_ = false;
  Writes writes_;
};

}  // namespace curium::detail
