#include "runtime/buffer.hpp"

#include <exception>
#include <utility>

#include "runtime/engine.hpp"
#include "runtime/foreign_owner.hpp"
#include "runtime/history.hpp"
#include "support/prefetch.hpp"
#include "support/recycler.hpp"

namespace curium::detail {
namespace {

/// The address of every buffer of a dry run.
alignas(Element) std::byte stand_in;

}  // namespace

struct Buffer::Memory {
  Engine& engine;
  PinnedMemory* pinned;
  std::int64_t bytes;
  History history;
  std::byte* data = nullptr;
  std::unique_ptr<ForeignOwner> foreign = nullptr;

  static void* operator new(std::size_t size) { return take_piece(size); }
  static void operator delete(void* memory, std::size_t size) noexcept { recycle_piece(memory, size); }

  std::byte* mapped_data() const {
    if (pinned != nullptr) pinned->check_mapped();
    return data;
  }
};

Buffer::Buffer(Engine& engine, std::int64_t bytes, PinnedMemory* pinned) {
  if (bytes == 0) return;
  if (engine.dry_run_kernels != nullptr) {
    memory_.reset(new Memory{engine, nullptr, 0, History(engine.timeline()), &stand_in});
    return;
  }
  engine.budget().admit(bytes);
  auto memory = std::make_unique<Memory>(Memory{engine, pinned, bytes, History(engine.timeline())});
  memory->data = pinned != nullptr ? pinned->allocate(bytes) : engine.backend().allocate(bytes);
  if (memory->data == nullptr) engine.budget().refuse(bytes);
  engine.budget().add(bytes);
  memory_.reset(memory.release());
}

Buffer::Buffer(Engine& engine, std::byte* data, std::int64_t bytes, std::shared_ptr<void> owner) {
  engine.budget().admit_foreign(bytes);
  memory_.reset(new Memory{engine, nullptr, bytes, History(engine.timeline()), data,
                           std::make_unique<ForeignOwner>(std::move(owner))});
  engine.budget().foreign().add(bytes);
  mark_exported();
}

std::byte* Buffer::data() const { return memory_ ? data_for(memory_->engine) : nullptr; }
std::byte* Buffer::data_to_write() const { return memory_ ? data_to_write_for(memory_->engine) : nullptr; }

std::byte* Buffer::data_for(Engine& gpu) const {
  memory_->history.before_read(gpu.timeline());
  return memory_->mapped_data();
}

std::byte* Buffer::data_to_write_for(Engine& gpu) const {
  memory_->history.before_write(gpu.timeline());
  return memory_->mapped_data();
}

void Buffer::prefetch() const {
  if (memory_) detail::prefetch(memory_.get(), sizeof(Memory));
}

bool Buffer::is_pinned() const { return memory_ && memory_->pinned != nullptr; }
bool Buffer::is_exported() const { return memory_ && memory_->history.is_exported; }
void Buffer::mark_exported() { memory_->history.is_exported = true; }

void Buffer::Release::operator()(Memory* memory) const noexcept {
  const std::unique_ptr<Memory> owned(memory);
  auto& [engine, pinned, bytes, history, data, foreign] = *memory;
  if (data == &stand_in) return;
  const bool is_foreign = foreign != nullptr;
  try {
    if (is_foreign) {
      foreign.release()->release_after(engine.device().is_cpu() ? nullptr : &history);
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
