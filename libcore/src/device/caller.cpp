#include "device/caller.hpp"

#include <utility>

#include "device/call_end.hpp"

namespace curium {
namespace {

thread_local Cooperation current;
thread_local const Stream* current_stream = nullptr;
thread_local int guards = 0;
thread_local void (*at_end)() noexcept = nullptr;

}  // namespace

CooperationGuard::CooperationGuard(Cooperation cooperation) : outer_(std::exchange(current, cooperation)) { ++guards; }

CooperationGuard::~CooperationGuard() {
  current = outer_;
  if (--guards > 0) return;
  detail::pass_state().steps = 0;
  if (at_end != nullptr) std::exchange(at_end, nullptr)();
}

bool detail::run_at_end_of_call(void (*action)() noexcept) {
  if (guards > 0) at_end = action;
  return guards > 0;
}

StreamGuard::StreamGuard(Stream stream) : stream_(std::move(stream)), outer_(std::exchange(current_stream, &stream_)) {}

StreamGuard::~StreamGuard() { current_stream = outer_; }

const Cooperation& detail::caller() { return current; }

const Stream* detail::callers_stream() { return current_stream; }

}  // namespace curium
