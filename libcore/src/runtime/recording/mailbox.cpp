#include "runtime/recording/mailbox.hpp"

#include <algorithm>

#include "device/caller.hpp"
#include "runtime/allocation.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

namespace {

/// The driver's own queue holds the host up at about as many launches.
constexpr std::int64_t most_slots = 2048;
constexpr std::int64_t least_slots = 16;
constexpr std::int64_t most_ring_words = 16384;

}  // namespace

Mailbox::Mailbox(Engine& engine, std::int64_t message_words)
    : engine_(engine),
      words_(message_words),
      slots_(std::clamp(most_ring_words / message_words / 2 * 2, least_slots, most_slots)),
      received_(engine, sizeof(scalar::i64)),
      unpinned_(engine.capabilities.is_asynchronous ? 0 : slots_ * words_),
      ring_(unpinned_.data()) {
  const auto clear = [](CallContext& context) {
    context.passes = 0;
    context.backend.algorithms().deliver({context.at<scalar::u64>(0), 1});
  };
  submit(engine, {{use()}, LibraryCall{[] { return Work{"exchange"}; }, clear}});
  if (!unpinned_.empty()) return;
  ring_ = reinterpret_cast<scalar::u64*>(pinned_memory()->allocate(ring_bytes()));
  if (ring_ == nullptr) throw OutOfMemoryError("the host cannot pin memory");
}

Mailbox::~Mailbox() {
  if (!unpinned_.empty()) return;
  try {
    pinned_memory()->deallocate(reinterpret_cast<std::byte*>(ring_), ring_bytes(),
                                received_.start().allocation->history.ends_of_uses());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): after a fork, a fault or exit, it is gone anyway
  }
}

DeliveryPass Mailbox::delivery(BufferRef destination) const {
  return {unordered_address<scalar::u64>(destination), words_, ring_, slots_,
          unordered_address<scalar::i64>(received_.start())};
}

void Mailbox::make_room() {
  std::shared_ptr<const BackendEvent>& end = half_ends_.at(posted_ / (slots_ / 2) % 2);
  if (!end) return;
  if (!end->is_reached()) {
    before_awaiting({engine_.device(), end});
    end->wait();
  }
  end.reset();
}

void Mailbox::post(std::span<const scalar::u64> message, const std::function<void()>& launch) {
  const std::int64_t slot = posted_ % slots_;
  std::ranges::copy(message, ring_ + (slot * words_));
  launch();
  if (++posted_ % (slots_ / 2) == 0)
    half_ends_.at(slot / (slots_ / 2)) = engine_.timeline().stream().record_event(BackendStream::Timing::Off);
}

}  // namespace curium::detail
