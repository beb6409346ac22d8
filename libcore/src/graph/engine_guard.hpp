#pragma once

#include <mutex>

#include "device/caller.hpp"
#include "graph/retained_buffers.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/recorder.hpp"

namespace curium::detail {

/// Held while a public call works on a device's graph, in the caller's stream. Declare it before any node or
/// view, which must not outlive it.
class EngineGuard {
 public:
  explicit EngineGuard(Engine& engine) : held_(lock_of(engine)) {
    if (!engine.lock().is_outermost() || Recorder::active() != nullptr) return;
    const Stream* const stream = callers_stream();
    Timeline& timeline = engine.timeline();
    timeline.switch_to(stream != nullptr && stream->device() == engine.device() ? stream->impl()
                                                                                : timeline.default_stream());
    const Cooperation::Garbage garbage = caller().garbage;
    if (garbage == Cooperation::Garbage::FullyCollected ||
        (garbage == Cooperation::Garbage::None && engine.budget().has_grown())) {
      release_retained_buffers(engine);
      engine.budget().accept_growth();
    } else if (garbage == Cooperation::Garbage::MinorCollected && engine.budget().is_half_full()) {
      release_retained_buffers(engine);  // by the next full collection there may be no room to store them
    }
  }

 private:
  static GraphLock& lock_of(Engine& engine) {
    if (Recorder* const recorder = Recorder::active()) [[unlikely]]
      recorder->use(engine);
    return engine.lock();
  }

  std::lock_guard<GraphLock> held_;
};

}  // namespace curium::detail
