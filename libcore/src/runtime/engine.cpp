#include "runtime/engine.hpp"

#include <pthread.h>

#include <map>
#include <mutex>

#include "device/caller.hpp"
#include "runtime/recording/error_flags.hpp"
#include "runtime/recording/recorder.hpp"

namespace curium::detail {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<int, Engine> engines;  ///< by device index, which is also the order of locking
};

Registry& registry();

// The engines are frozen before the registry, because a thread that holds one may look up another.
thread_local std::vector<Engine*> frozen;
thread_local int guards_entered = 0;

void before_fork() {
  if (guards_entered++ > 0) return;
  frozen = Engine::started();
  for (Engine* engine : frozen) engine->lock().freeze();
  registry().mutex.lock();
}

void after_fork() {
  if (--guards_entered > 0) return;
  registry().mutex.unlock();
  for (Engine* engine : frozen) engine->lock().thaw();
}

Registry& registry() {
  static Registry* const instance = [] {
    Engine::guard_forks();
    return new Registry;
  }();
  return *instance;
}

}  // namespace

void Engine::guard_forks() { pthread_atfork(before_fork, after_fork, after_fork); }

Engine& Engine::of(Device device) {
  const std::lock_guard held(registry().mutex);
  auto& engines = registry().engines;
  if (const auto found = engines.find(device.index()); found != engines.end()) return found->second;
  return engines.try_emplace(device.index(), device, make_backend(device, guard_forks)).first->second;
}

std::vector<Engine*> Engine::started() {
  const std::lock_guard held(registry().mutex);
  std::vector<Engine*> engines;
  for (auto& [index, engine] : registry().engines) engines.push_back(&engine);
  return engines;
}

}  // namespace curium::detail

namespace curium {

void synchronize() {
  detail::refuse_in_trace("waiting for the device", "do that after the call");
  for (detail::Engine* engine : detail::Engine::started()) {
    const std::lock_guard held(engine->lock());
    engine->synchronize();
  }
  detail::raise_failed_checks();
}

void release_memory() {
  detail::refuse_in_trace("releasing memory", "do that after the call");
  detail::before_blocking();
  for (detail::Engine* engine : detail::Engine::started()) {
    const std::lock_guard held(engine->lock());
    engine->memos.forget_all();
    engine->backend().release_memory();
  }
}

}  // namespace curium
