#include "runtime/buffer.hpp"

#include <exception>
#include <utility>

#include "runtime/allocation.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/recorder.hpp"
#include "support/prefetch.hpp"

namespace curium::detail {
namespace {

/// Null if there is no room, as when other processes have the rest of the device.
std::byte* allocate_on(Engine& engine, std::int64_t bytes) {
  std::byte* const data = engine.backend().allocate(bytes);
  if (data != nullptr || engine.memos.bytes() == 0) return data;
  engine.memos.forget_all();
  return engine.backend().allocate(bytes);
}

}  // namespace

Buffer::Buffer(Engine& engine, std::int64_t bytes, PinnedMemory* pinned) {
  if (bytes == 0) return;
  if (Recorder* const recorder = Recorder::active()) [[unlikely]] {
    if (bytes > engine.budget().capacity()) engine.budget().refuse(bytes);
    *this = standing_for(engine, recorder->add_buffer({VirtualBuffer::Role::Temporary, bytes}));
    return;
  }
  if (!engine.budget().has_room_for(bytes)) engine.memos.forget_all();
  engine.budget().admit(bytes);
  auto allocation = std::make_unique<Allocation>(Allocation{engine, pinned, bytes, History(engine.timeline())});
  allocation->data = pinned != nullptr ? pinned->allocate(bytes) : allocate_on(engine, bytes);
  if (allocation->data == nullptr) engine.budget().refuse(bytes);
  engine.budget().add(bytes);
  allocation_.reset(allocation.release());
}

Buffer::Buffer(Engine& engine, std::byte* data, std::int64_t bytes, std::shared_ptr<void> owner) {
  refuse_in_trace("importing memory", "do that before the call");
  engine.budget().admit_foreign(bytes);
  allocation_.reset(new Allocation{engine, nullptr, bytes, History(engine.timeline()), data,
                                   std::make_unique<ForeignOwner>(std::move(owner))});
  engine.budget().foreign().add(bytes);
  allocation_->history.is_exported = true;
}

Buffer Buffer::standing_for(Engine& engine, int number, bool is_exported) {
  Buffer buffer;
  buffer.allocation_.reset(new Allocation{engine, nullptr, 0, History(engine.timeline()), nullptr, nullptr, number});
  buffer.allocation_->history.is_exported = is_exported;
  return buffer;
}

std::byte* Buffer::export_address() {
  refuse_in_trace("giving an array's address to other code", "launch your kernel through a Program");
  allocation_->history.is_exported = true;
  return allocation_->use(allocation_->engine.timeline(), /*writes=*/true);
}

void Buffer::watch(const ErrorWatch& replay) {
  if (allocation_) allocation_->watch = replay;
}

void Buffer::prefetch() const {
  if (allocation_) detail::prefetch(allocation_.get(), sizeof(Allocation));
}

bool Buffer::is_pinned() const { return allocation_ && allocation_->pinned != nullptr; }
bool Buffer::is_foreign() const { return allocation_ && allocation_->foreign != nullptr; }
bool Buffer::is_exported() const { return allocation_ && allocation_->history.is_exported; }

void Buffer::Release::operator()(Allocation* allocation) const noexcept {
  const std::unique_ptr<Allocation> owned(allocation);
  auto& [engine, pinned, bytes, history, data, foreign, number, watch] = *allocation;
  if (number >= 0) return;
  const bool is_foreign = foreign != nullptr;
  try {
    if (is_foreign) {
      foreign.release()->release_after(engine.capabilities.is_asynchronous ? &history : nullptr);
    } else if (pinned != nullptr) {
      pinned->deallocate(data, bytes, history.ends_of_uses());
    } else {
      engine.backend().deallocate(data, bytes, history.gather_uses());
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): after a fork, a fault or exit, it is gone anyway
  }
  if (is_foreign) return engine.budget().foreign().remove(bytes);
  engine.budget().remove(bytes);
  // A call that is about to be repeated would otherwise count its allocation twice.
  if (std::uncaught_exceptions() > 0) counters().allocated_bytes -= bytes;
}

}  // namespace curium::detail
