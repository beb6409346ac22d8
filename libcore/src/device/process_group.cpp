#include "device/process_group.hpp"

#include <utility>

#include "curium/error.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

std::byte* bytes_at(Notice* notice) { return reinterpret_cast<std::byte*>(notice); }

}  // namespace

const std::vector<Notice>& ProcessGroup::meet(const Notice& own) {
  check_usable();
  own_ = own;
  all_.resize(size);
  transfer({Transfer::Kind::AllGather, sizeof own}, bytes_at(&own_), bytes_at(all_.data()));
  ++meetings_;
  for (int each = size; each-- > 0;) {
    if (all_[each].kind == Notice::Kind::Leaving) departed_ = each;
  }
  return all_;
}

Notice ProcessGroup::meet(int peer, const Notice& own) {
  check_usable();
  own_ = own;
  transfer({Transfer::Kind::Send, sizeof own, peer}, bytes_at(&own_), nullptr);
  const Notice theirs = peek(peer);
  peeked_.erase(peer);
  return theirs;
}

const Notice& ProcessGroup::peek(int peer) {
  check_usable();
  const auto [place, is_new] = peeked_.try_emplace(peer);
  if (is_new) transfer({Transfer::Kind::Receive, sizeof(Notice), peer}, nullptr, bytes_at(&place->second));
  return place->second;
}

void ProcessGroup::leave(int exit_status) noexcept {
  if (getpid() != process_) return;
  const std::unique_lock held(turn, std::try_to_lock);
  if (!held || std::exchange(is_leaving_, true) || exit_status != 0 || broken_because_ || !is_open()) return;
  try {
    if (!departed_) meet({});
    finalize();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the launcher reports a rank that did not finalize
  }
}

void ProcessGroup::abandon(const std::string& reason) {
  if (!broken_because_) broken_because_ = reason;
}

void ProcessGroup::break_off(const std::string& reason) {
  abandon(reason);
  throw DistributedError(reason);
}

void ProcessGroup::check_usable() const {
  if (getpid() != process_) throw DistributedError("a forked process is no rank of its parent's world");
  if (broken_because_) fail<DistributedError>("the world is of no more use, since {}", *broken_because_);
  if (!is_open()) throw DistributedError("the program has finalized MPI");
  if (departed_) fail<DistributedError>("rank {} has ended", *departed_);
}

}  // namespace curium::detail
