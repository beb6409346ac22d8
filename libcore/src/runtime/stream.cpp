#include "curium/stream.hpp"

#include <mutex>

#include "curium/error.hpp"
#include "device/caller.hpp"
#include "runtime/engine.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

bool Event::is_done() const { return marker_->is_reached(); }

void Event::synchronize() const { marker_->wait(); }

double Event::seconds_since(const Event& start) const {
  if (start.device_ != device_) {
    fail<DeviceError>("cannot time from an event on {} to one on {}; record both on one device", start.device_,
                      device_);
  }
  start.synchronize();
  synchronize();
  return marker_->seconds_since(*start.marker_);
}

Stream::Stream(Device device) : device_(device) {
  Engine& engine = Engine::of(device);
  const std::lock_guard held(engine.lock());
  queue_ = engine.backend().make_queue();
}

Stream Stream::default_of(Device device) { return {device, Engine::of(device).timeline().default_queue()}; }

Stream Stream::current(Device device) {
  const Stream* const chosen = callers_stream();
  return chosen != nullptr && chosen->device_ == device ? *chosen : default_of(device);
}

void* Stream::native_handle() const { return queue_->native_handle(); }

Event Stream::record() const { return {device_, queue_->mark(Queue::Timing::On)}; }

void Stream::wait(const Event& event) const { queue_->follow(*event.marker_); }

}  // namespace curium
