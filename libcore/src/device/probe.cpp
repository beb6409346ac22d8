#include "device/probe.hpp"

#include <array>
#include <exception>
#include <utility>

#include "device/caller.hpp"
#include "profiler/recording.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

struct PassProbe::State {
  std::shared_ptr<Recording> recording;
  int device;
  Work work;
  int exceptions = std::uncaught_exceptions();
  BackendStream* stream = nullptr;  ///< set if events time the pass
  std::shared_ptr<const BackendEvent> start_event = nullptr;
  std::int64_t start = host_time();
};

void PassProbe::begin(int device, Work work) {
  auto recording = Recording::current();
  if (!recording || probing().pass != nullptr) return;
  auto state = std::make_unique<State>(State{std::move(recording), device, std::move(work)});
  if (device >= 0 && !state->recording->is_traced()) {
    state->stream = &Engine::of(Device::cuda(device)).timeline().stream();
    state->start_event = state->stream->mark(BackendStream::Timing::On);
  }
  probing().pass = &state->work;
  state_.reset(state.release());
}

void PassProbe::End::operator()(State* state) const noexcept {
  const std::unique_ptr<State> owned(state);
  auto& [recording, device, work, exceptions, stream, start_event, start] = *state;
  probing().pass = nullptr;
  if (std::uncaught_exceptions() > exceptions || (device >= 0 && recording->is_traced())) return;
  try {
    auto end_event = stream != nullptr ? stream->mark(BackendStream::Timing::On) : nullptr;
    recording->add_pass(device, work, {start, host_time()}, stream, {std::move(start_event), std::move(end_event)});
  } catch (const std::exception&) {
    recording->add_dropped(1);
  }
}

struct HostProbe::State {
  std::shared_ptr<Recording> recording;
  std::int64_t span;
  bool is_wait;
  int exceptions = std::uncaught_exceptions();
};

void HostProbe::begin(Kind kind, std::string_view name) {
  constexpr std::array kinds{Activity::Kind::Wait, Activity::Kind::Compile, Activity::Kind::Load};
  const bool is_wait = kind == Kind::Wait;
  auto recording = Recording::current();
  if (!recording || (is_wait && probing().is_waiting)) return;
  const std::int64_t span = recording->begin_span(kinds.at(static_cast<std::size_t>(kind)), name);
  state_.reset(new State{std::move(recording), span, is_wait});
  if (is_wait) probing().is_waiting = true;
}

void HostProbe::End::operator()(State* state) const noexcept {
  const std::unique_ptr<State> owned(state);
  if (state->is_wait) probing().is_waiting = false;
  const bool will_resume = state->is_wait && !caller().may_block && std::uncaught_exceptions() > state->exceptions;
  try {
    state->recording->end_span(state->span, will_resume);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the wait then shows as two
  }
}

}  // namespace curium::detail
