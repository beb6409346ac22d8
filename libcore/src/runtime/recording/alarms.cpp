#include "runtime/recording/alarms.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <vector>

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

struct Failures {
  std::mutex mutex;
  std::map<Failure, std::int64_t> numbers;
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
  const auto& [kind, text, after] =
      std::ranges::find(failures().numbers, alarm.failure, &std::pair<const Failure, std::int64_t>::second)->first;
  throw_error(kind, message("{}{}, in an earlier call of a compiled function", text,
                            after ? message("{}{}", alarm.offender, *after) : ""));
}

}  // namespace

std::int64_t number_of(const Failure& failure) {
  const std::lock_guard held(failures().mutex);
  return failures().numbers.try_emplace(failure, std::ssize(failures().numbers) + 1).first->second;
}

AlarmWatch watch_next_replay(Engine& engine) {
  static std::atomic<std::int64_t> replays = 0;
  static std::atomic<std::size_t> alarms_taken = 0;
  const std::int64_t replay = ++replays;
  if (const auto own = std::ranges::find(own_alarms, &engine, &OwnAlarm::engine); own != own_alarms.end())
    return {own->alarm, replay};
  if (engine.alarm_slots.empty()) engine.alarm_slots = allocate_alarms(engine);
  own_alarms.push_back({&engine, &engine.alarm_slots[alarms_taken++ % alarms_per_device], replay - 1});
  return {own_alarms.back().alarm, replay};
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
  for (OwnAlarm& own : own_alarms) {
    const std::int64_t failed = failed_replay(*own.alarm);
    if (failed <= own.reported) continue;
    own.reported = failed;
    raise(*own.alarm);
  }
  Alarm* const alarm = read != nullptr ? read->watch.alarm : nullptr;
  if (alarm != nullptr && failed_replay(*alarm) == read->watch.replay) raise(*alarm);
}

}  // namespace curium::detail
