#include "handles.hpp"

#include <pthread.h>

#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace curium::capi {
namespace {

constexpr unsigned index_bits = 32;

/// Keeps handles within the small integers of Ruby and other languages.
constexpr std::uint32_t last_generation = (1U << 30U) - 1;

[[noreturn, gnu::noinline]] void reject_stale(curium_handle handle) {
  throw BadHandle(handle == 0 ? "the handle is null"
                              : "handle " + std::to_string(handle) + " was released, or never made");
}

struct Slot {
  std::optional<Object> object;
  std::uint32_t generation = 1;
  std::uint32_t next_free = 0;
};

struct Table {
  Slot& slot_of(curium_handle handle) {
    const auto index = static_cast<std::uint32_t>(handle);
    if (index < slots.size() && slots[index].object && slots[index].generation == handle >> index_bits) [[likely]]
      return slots[index];
    reject_stale(handle);
  }

  void make_room(std::size_t count) {
    while (free_count < promised + count) {
      slots.emplace_back();
      make_free(slots.size() - 1);
    }
  }

  void make_free(std::uint32_t index) {
    slots[index].next_free = std::exchange(first_free, index);
    ++free_count;
  }

  curium_handle add(Object object) {
    const std::uint32_t index = first_free;
    Slot& slot = slots[index];
    first_free = slot.next_free;
    --free_count;
    slot.object = std::move(object);
    return curium_handle{slot.generation} << index_bits | index;
  }

  std::mutex mutex;
  std::deque<Slot> slots;
  std::uint32_t first_free = 0;
  std::size_t free_count = 0;
  std::size_t promised = 0;  ///< of the free slots, to HandleRooms
};

/// Never destroyed, since handles are released during exit.
Table& table() {
  static Table* const instance = [] {
    const auto unlock = [] { table().mutex.unlock(); };
    pthread_atfork([] { table().mutex.lock(); }, unlock, unlock);
    return new Table;
  }();
  return *instance;
}

}  // namespace

HandleRoom::HandleRoom(std::size_t count) : left_(count) {
  const std::lock_guard held(table().mutex);
  table().make_room(count);
  table().promised += count;
}

HandleRoom::~HandleRoom() {
  if (left_ == 0) return;
  const std::lock_guard held(table().mutex);
  table().promised -= left_;
}

curium_handle HandleRoom::make(Object object) noexcept {
  const std::lock_guard held(table().mutex);
  --left_;
  --table().promised;
  return table().add(std::move(object));
}

void reserve_handles(std::span<curium_handle> handles) {
  Table& all = table();
  const std::lock_guard held(all.mutex);
  all.make_room(handles.size());
  for (curium_handle& handle : handles) handle = all.add(std::any());
}

void fill_handle(curium_handle reserved, Array array) {
  const std::lock_guard held(table().mutex);
  Object& object = *table().slot_of(reserved).object;  // NOLINT(bugprone-unchecked-optional-access): it has checked
  const auto* const content = std::get_if<std::any>(&object);
  if (content == nullptr || content->has_value()) reject_handle(reserved, "a reserved one");
  object = std::move(array);
}

void release_handle(curium_handle handle) {
  std::optional<Object> released;  // destroyed after the table is unlocked
  Table& all = table();
  const std::lock_guard held(all.mutex);
  Slot& slot = all.slot_of(handle);
  released.swap(slot.object);
  if (slot.generation++ < last_generation) all.make_free(static_cast<std::uint32_t>(handle));
}

void release_handles(std::span<const curium_handle> handles) {
  std::exception_ptr failure;
  for (const curium_handle handle : handles) {
    try {
      release_handle(handle);
    } catch (const BadHandle&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

Object object_at(curium_handle handle) {
  const std::lock_guard held(table().mutex);
  return *table().slot_of(handle).object;  // NOLINT(bugprone-unchecked-optional-access): slot_of has checked
}

void reject_handle(curium_handle handle, const char* kind_name) {
  throw BadHandle("handle " + std::to_string(handle) + " is not " + kind_name);
}

Array array_at(curium_handle handle) {
  const std::lock_guard held(table().mutex);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): slot_of has checked
  if (const Array* array = std::get_if<Array>(&*table().slot_of(handle).object)) return *array;
  reject_handle(handle, "an array");
}

}  // namespace curium::capi
