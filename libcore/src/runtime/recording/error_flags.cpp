#include "runtime/recording/error_flags.hpp"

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
#include "support/error.hpp"
#include "support/message.hpp"

namespace curium::detail {

namespace {

using scalar::ErrorFlag;

/// Threads take a device's error flags in turn, so one is shared only among threads that started this far apart.
constexpr std::size_t flags_per_device = 1024;

struct OwnFlag {
  const Engine* engine;
  ErrorFlag* flag;
  std::int64_t reported;  ///< replays up to this one have been
};

thread_local std::vector<OwnFlag> own_flags;

std::atomic<std::int64_t> replays = 0;

ErrorFlag common_flag;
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
      std::erase_if(own_flags, [](const OwnFlag& own) { return own.engine->capabilities.is_asynchronous; });
    };
    pthread_atfork([] { failures().mutex.lock(); }, [] { failures().mutex.unlock(); }, in_child);
    return new Failures;
  }();
  return *instance;
}

std::span<ErrorFlag> allocate_flags(const Engine& engine) {
  if (!engine.capabilities.is_asynchronous) return {new ErrorFlag[flags_per_device](), flags_per_device};
  auto* const flags = reinterpret_cast<ErrorFlag*>(pinned_memory()->allocate(flags_per_device * sizeof(ErrorFlag)));
  if (flags == nullptr) throw OutOfMemoryError("cannot replay on the GPU: the host cannot pin memory");
  std::fill_n(flags, flags_per_device, ErrorFlag{});
  return {flags, flags_per_device};
}

std::int64_t failed_replay(ErrorFlag& flag) { return std::atomic_ref(flag.replay).load(std::memory_order_acquire); }

[[noreturn]] void raise(const ErrorFlag& flag) {
  const std::lock_guard held(failures().mutex);
  const auto& [kind, text, after, is_of_replay] = *failures().by_number.at(flag.failure);
  throw_error(kind, message("{}{}{}", text, after ? message("{}{}", flag.offender, *after) : "",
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

bool has_failed(const ErrorWatch& watch) { return watch.flag != nullptr && failed_replay(*watch.flag) == watch.replay; }

ErrorWatch watch_next_replay(Engine& engine) {
  static std::atomic<std::size_t> flags_taken = 0;
  const std::int64_t replay = ++replays;
  if (const auto own = std::ranges::find(own_flags, &engine, &OwnFlag::engine); own != own_flags.end())
    return {own->flag, replay};
  if (engine.error_flags.empty()) engine.error_flags = allocate_flags(engine);
  own_flags.push_back({&engine, &engine.error_flags[flags_taken++ % flags_per_device], replay - 1});
  return {own_flags.back().flag, replay};
}

ErrorWatch watch_next_launch(Engine& engine) {
  if (engine.capabilities.is_asynchronous || caller().cancel == nullptr) return watch_next_replay(engine);
  if (engine.error_flags.empty()) engine.error_flags = allocate_flags(engine);  // so that commands pass watches on
  return {&common_flag, ++replays};
}

void pass_on_error_watch(std::span<const BufferUse> buffers) {
  ErrorWatch latest;
  for (const BufferUse& use : buffers) {
    if (!use.is_written && use.place.allocation != nullptr && use.place.allocation->watch.replay > latest.replay)
      latest = use.place.allocation->watch;
  }
  for (const BufferUse& use : buffers) {
    if (use.is_written && use.place.allocation != nullptr) use.place.allocation->watch = latest;
  }
}

void raise_failed_checks(const Allocation* read) {
  if (const std::int64_t failed = failed_replay(common_flag);
      failed != last_common_report && last_common_report.exchange(failed) != failed)
    raise(common_flag);
  for (OwnFlag& own : own_flags) {
    const std::int64_t failed = failed_replay(*own.flag);
    if (failed <= own.reported) continue;
    own.reported = failed;
    raise(*own.flag);
  }
  if (read != nullptr && has_failed(read->watch)) raise(*read->watch.flag);
}

}  // namespace curium::detail
