#include "runtime/recording/alarms.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "device/caller.hpp"
#include "runtime/allocation.hpp"
#include "runtime/command.hpp"
#include "runtime/engine.hpp"
#include "support/message.hpp"

namespace curium::detail {

namespace {

using scalar::Alarm;

/// Threads take a device's alarms in turn, so one is shared only among threads that started this far apart.
constexpr std::size_t alarms_per_device = 1024;

struct OwnAlarm {
  const Engine* engine;
  Alarm* alarm;
  std::int64_t reported;  ///< replays up to this one have been
};

thread_local std::vector<OwnAlarm> own_alarms;

std::atomic<std::int64_t> replays = 0;

Alarm common_alarm;
std::atomic<std::int64_t> last_common_report = 0;

struct Failures {
  std::mutex mutex;
  std::map<std::vector<Failure>, std::int64_t> first_numbers;
  std::vector<const Failure*> by_number{nullptr};
};

Failures& failures() {
  static Failures* const instance = [] {
    const auto in_child = [] {
      failures().mutex.unlock();
      std::erase_if(own_alarms, [](const OwnAlarm& own) { return own.engine->capabilities.is_asynchronous; });
    };
    pthread_atfork([] { failures().mutex.lock(); }, [] { failures().mutex.unlock(); }, in_child);
    return new Failures;
  }();
  return *instance;
}

std::span<Alarm> allocate_alarms(const Engine& engine) {
  if (!engine.capabilities.is_asynchronous) return {new Alarm[alarms_per_device](), alarms_per_device};
  auto* const alarms = reinterpret_cast<Alarm*>(pinned_memory()->allocate(alarms_per_device * sizeof(Alarm)));
  if (alarms == nullptr) throw OutOfMemoryError("cannot replay on the GPU: the host cannot pin memory");
  std::fill_n(alarms, alarms_per_device, Alarm{});
  return {alarms, alarms_per_device};
}

std::int64_t failed_replay(Alarm& alarm) { return std::atomic_ref(alarm.replay).load(std::memory_order_acquire); }

[[noreturn]] void raise(const Alarm& alarm) {
  const std::lock_guard held(failures().mutex);
  const auto& [kind, text, after, is_of_replay] = *failures().by_number.at(alarm.failure);
  throw_error(kind, message("{}{}{}", text, after ? message("{}{}", alarm.offender, *after) : "",
                            is_of_replay ? ", in an earlier call of a compiled function" : ""));
}

}  // namespace

std::int64_t number_of(const Failure& failure) { return first_number_of({failure}); }

std::int64_t first_number_of(const std::vector<Failure>& list) {
  auto& [mutex, first_numbers, by_number] = failures();
  const std::lock_guard held(mutex);
  if (const std::size_t size = by_number.size() + list.size(); size > by_number.capacity()) by_number.reserve(2 * size);
  const auto [entry, is_new] = first_numbers.try_emplace(list, std::ssize(by_number));
  if (is_new) {
    for (const Failure& failure : entry->first) by_number.push_back(&failure);
  }
  return entry->second;
}

bool has_failed(const AlarmWatch& watch) {
  return watch.alarm != nullptr && failed_replay(*watch.alarm) == watch.replay;
}

AlarmWatch watch_next_replay(Engine& engine) {
  static std::atomic<std::size_t> alarms_taken = 0;
  const std::int64_t replay = ++replays;
  if (const auto own = std::ranges::find(own_alarms, &engine, &OwnAlarm::engine); own != own_alarms.end())
    return {own->alarm, replay};
  if (engine.alarm_slots.empty()) engine.alarm_slots = allocate_alarms(engine);
  own_alarms.push_back({&engine, &engine.alarm_slots[alarms_taken++ % alarms_per_device], replay - 1});
  return {own_alarms.back().alarm, replay};
}

AlarmWatch watch_next_launch(Engine& engine) {
  if (engine.capabilities.is_asynchronous || caller().cancel == nullptr) return watch_next_replay(engine);
  if (engine.alarm_slots.empty()) engine.alarm_slots = allocate_alarms(engine);  // so that commands pass watches on
  return {&common_alarm, ++replays};
}

void pass_on_alarm(std::span<const BufferUse> buffers) {
  AlarmWatch latest;
  for (const auto& [place, is_written] : buffers) {
    if (!is_written && place.allocation != nullptr && place.allocation->watch.replay > latest.replay)
      latest = place.allocation->watch;
  }
  for (const auto& [place, is_written] : buffers) {
    if (is_written && place.allocation != nullptr) place.allocation->watch = latest;
  }
}

void raise_failed_checks(const Allocation* read) {
  if (const std::int64_t failed = failed_replay(common_alarm);
      failed != last_common_report && last_common_report.exchange(failed) != failed)
    raise(common_alarm);
  for (OwnAlarm& own : own_alarms) {
    const std::int64_t failed = failed_replay(*own.alarm);
    if (failed <= own.reported) continue;
    own.reported = failed;
    raise(*own.alarm);
  }
  if (read != nullptr && has_failed(read->watch)) raise(*read->watch.alarm);
}

}  // namespace curium::detail
