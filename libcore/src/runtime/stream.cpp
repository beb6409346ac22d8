#include "curium/stream.hpp"

#include <mutex>

#include "curium/error.hpp"
#include "device/caller.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/error_flags.hpp"
#include "runtime/recording/recorder.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

bool Event::is_done() const { return event_->is_reached(); }

void Event::synchronize() const {
  event_->wait();
  raise_failed_checks();
}

double Event::seconds_since(const Event& start) const {
  if (start.device_ != device_) {
    fail<DeviceError>("cannot time from an event on {} to one on {}; record both on one device", start.device_,
                      device_);
  }
  start.synchronize();
  synchronize();
  return event_->seconds_since(*start.event_);
}

Stream::Stream(Device device) : device_(device) {
  Engine& engine = Engine::of(device);
  const std::lock_guard held(engine.lock());
  stream_ = engine.backend().make_stream();
}

Stream Stream::default_of(Device device) { return {device, Engine::of(device).timeline().default_stream()}; }

Stream Stream::current(Device device) {
  const Stream* const chosen = callers_stream();
  return chosen != nullptr && chosen->device_ == device ? *chosen : default_of(device);
}

void* Stream::native_handle() const { return stream_->native_handle(); }

Event Stream::record() const {
  refuse_in_trace("an event", "record it before or after the call");
  return {device_, stream_->record_event(BackendStream::Timing::On)};
}

void Stream::wait(const Event& event) const {
  refuse_in_trace("waiting for an event", "do that before the call");
  stream_->wait_event(*event.event_);
}

}  // namespace curium
