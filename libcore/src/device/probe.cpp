#include "device/probe.hpp"

#include <array>
#include <atomic>
#include <new>
#include <utility>

#include "device/caller.hpp"

namespace curium::detail {
namespace {

std::atomic<std::uint64_t> probes_made;

}  // namespace

Probing& probing() {
  thread_local Probing state;
  return state;
}

PassProbe::PassProbe(int device, BackendStream* stream, Work work)
    : device_(device), stream_(stream), work_(std::move(work)), number_(++probes_made) {
  if (!sink_) return;
  restart();
  probing().pass = this;
}

void PassProbe::restart() {
  if (stream_ != nullptr && !sink_->is_traced()) start_event_ = stream_->record_event(BackendStream::Timing::On);
  start_ = host_time();
}

PassProbe::~PassProbe() {
  probing().pass = nullptr;
  if (!sink_ || std::uncaught_exceptions() > exceptions_ || (stream_ != nullptr && sink_->is_traced())) return;
  try {
    auto end_event = stream_ != nullptr ? stream_->record_event(BackendStream::Timing::On) : nullptr;
    sink_->add_pass(device_, work_, {start_, host_time()}, stream_, {std::move(start_event_), std::move(end_event)});
  } catch (const std::exception&) {
    sink_->add_dropped(1);
  }
}

struct HostProbe::State {
  std::shared_ptr<ProfileSink> sink;
  std::int64_t span;
  bool is_wait;
  int exceptions = std::uncaught_exceptions();
};

void HostProbe::begin(Kind kind, std::string_view name) {
  constexpr std::array kinds{Activity::Kind::Wait, Activity::Kind::Compile, Activity::Kind::Load};
  const bool is_wait = kind == Kind::Wait;
  auto sink = profile_sink();
  if (!sink || (is_wait && probing().is_waiting)) return;
  const std::int64_t span = sink->begin_span(kinds.at(static_cast<std::size_t>(kind)), name);
  state_.reset(new State{std::move(sink), span, is_wait});
  if (is_wait) probing().is_waiting = true;
}

void HostProbe::End::operator()(State* state) const noexcept {
  const std::unique_ptr<State> owned(state);
  if (state->is_wait) probing().is_waiting = false;
  const bool will_resume = state->is_wait && !caller().may_block && std::uncaught_exceptions() > state->exceptions;
  try {
    state->sink->end_span(state->span, will_resume);
    if (!state->is_wait && probing().pass != nullptr) probing().pass->restart();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a wait then shows as two, or a pass as longer
  }
}

}  // namespace curium::detail
