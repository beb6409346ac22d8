#include "handles.hpp"

#include <pthread.h>

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace curium::capi {
namespace {

constexpr unsigned index_bits = 32;

/// Keeps handles within the small integers of Ruby and other languages.
constexpr std::uint32_t last_generation = (1U << 30U) - 1;

struct Slot {
  std::optional<Object> object;
  std::uint32_t generation = 1;
  std::optional<std::uint32_t> next_free;
};

struct Table {
  Slot& slot_of(curium_handle handle) {
    const auto index = static_cast<std::uint32_t>(handle);
    if (index < slots.size() && slots[index].object && slots[index].generation == handle >> index_bits)
      return slots[index];
    throw BadHandle(handle == 0 ? "the handle is null"
                                : "handle " + std::to_string(handle) + " was released, or never made");
  }

  std::mutex mutex;
  std::deque<Slot> slots;
  std::optional<std::uint32_t> first_free;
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

curium_handle make_handle(Object object) {
  Table& all = table();
  const std::lock_guard held(all.mutex);
  const std::uint32_t index = all.first_free.value_or(all.slots.size());
  Slot& slot = all.first_free ? all.slots[index] : all.slots.emplace_back();
  all.first_free = slot.next_free;
  slot.object = std::move(object);
  return curium_handle{slot.generation} << index_bits | index;
}

void release_handle(curium_handle handle) {
  std::optional<Object> released;  // destroyed after the table is unlocked
  Table& all = table();
  const std::lock_guard held(all.mutex);
  Slot& slot = all.slot_of(handle);
  released.swap(slot.object);
  if (slot.generation++ < last_generation)
    slot.next_free = std::exchange(all.first_free, static_cast<std::uint32_t>(handle));
}

Object object_at(curium_handle handle) {
  const std::lock_guard held(table().mutex);
  return *table().slot_of(handle).object;  // NOLINT(bugprone-unchecked-optional-access): slot_of has checked
}

void reject_handle(curium_handle handle, const char* kind_name) {
  throw BadHandle("handle " + std::to_string(handle) + " is not " + kind_name);
}

Array array_at(curium_handle handle) {
  Object object = object_at(handle);
  if (Array* array = std::get_if<Array>(&object)) return std::move(*array);
  reject_handle(handle, "an array");
}

}  // namespace curium::capi
