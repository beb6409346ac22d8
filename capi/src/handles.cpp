#include "handles.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "curium/deferring.hpp"

namespace curium::capi {
namespace {

constexpr unsigned index_bits = 32;

/// What these take fits the L1 cache.
constexpr std::size_t most_released_together = 16;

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
  Object* find(curium_handle handle) {
    const auto index = static_cast<std::uint32_t>(handle);
    if (index >= slots.size()) return nullptr;
    Slot& slot = slots[index];
    return slot.object && slot.generation == handle >> index_bits ? &*slot.object : nullptr;
  }

  Object& at(curium_handle handle) {
    Object* const object = find(handle);
    if (object == nullptr) reject_stale(handle);
    return *object;
  }

  Object remove(curium_handle handle) {
    Object object = std::move(at(handle));
    const auto index = static_cast<std::uint32_t>(handle);
    Slot& slot = slots[index];
    slot.object.reset();
    if (slot.generation++ < last_generation) make_free(index);
    return object;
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
  Object& object = table().at(reserved);
  const auto* const content = std::get_if<std::any>(&object);
  if (content == nullptr || content->has_value()) reject_handle(reserved, "a reserved one");
  object = std::move(array);
}

void release_handle(curium_handle handle) {
  std::optional<Object> released;  // destroyed after the table is unlocked
  const std::lock_guard held(table().mutex);
  released = table().remove(handle);
}

void release_handles(std::span<const curium_handle> handles) {
  std::optional<curium_handle> bad;
  for (std::size_t first = 0; first < handles.size(); first += most_released_together) {
    const auto group = handles.subspan(first, std::min(most_released_together, handles.size() - first));
    std::array<std::optional<Array>, most_released_together> arrays;
    std::array<std::any, most_released_together> others;
    std::unique_lock held(table().mutex);
    for (std::size_t i = 0; i < group.size(); ++i) {
      if (table().find(group[i]) == nullptr) {
        bad = group[i];
      } else if (Object object = table().remove(group[i]); std::holds_alternative<Array>(object)) {
        arrays[i] = std::get<Array>(std::move(object));
      } else {
        others[i] = std::get<std::any>(std::move(object));
      }
    }
    held.unlock();
    detail::release_together(arrays);
  }
  if (bad) reject_stale(*bad);
}

Object object_at(curium_handle handle) {
  const std::lock_guard held(table().mutex);
  return table().at(handle);
}

void reject_handle(curium_handle handle, const char* kind_name) {
  throw BadHandle("handle " + std::to_string(handle) + " is not " + kind_name);
}

Array array_at(curium_handle handle) {
  const std::lock_guard held(table().mutex);
  if (const Array* array = std::get_if<Array>(&table().at(handle))) return *array;
  reject_handle(handle, "an array");
}

}  // namespace curium::capi
