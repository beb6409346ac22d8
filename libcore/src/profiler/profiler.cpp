#include "curium/profiler.hpp"

#include <algorithm>
#include <utility>

#include "curium/error.hpp"
#include "device/caller.hpp"
#include "device/tracer.hpp"
#include "profiler/recording.hpp"
#include "runtime/engine.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

std::vector<Device> gpus_in_use() {
  std::vector<Device> gpus;
  for (const Engine* engine : Engine::started()) {
    if (engine->capabilities.is_asynchronous) gpus.push_back(engine->device());
  }
  return gpus;
}

}  // namespace

bool profile_is_active() { return is_profiling(); }

Profiler::Profiler(Device device, std::int64_t limit) {
  if (limit < 1) fail<ArgumentError>("a profile's limit must be at least 1, not {}", limit);
  before_blocking();
  is_for_gpu_ = Engine::of(device).capabilities.is_asynchronous;
  synchronize();
  recording_ = ProfileRecords::reserve(limit);
  try {
    try_to_trace();
    recording_->open(tracer_ != nullptr);
  } catch (...) {
    abandon();
    throw;
  }
}

void Profiler::try_to_trace() {
  try {
    // Tracing would start CUDA, which a program on the CPU should not pay for, or be kept from forking by.
    if (gpus_in_use().empty()) throw DeviceError("the profile began on the CPU, before any GPU was in use");
    tracer_ = start_tracer(recording_);
  } catch (const std::runtime_error& error) {
    obstacle_ = error.what();
  }
}

Profiler::~Profiler() {
  if (recording_) abandon();
}

void Profiler::abandon() noexcept {
  detach();
  std::exchange(recording_, nullptr)->release();
}

void Profiler::detach() noexcept {
  probing().is_waiting = false;
  recording_->close();
  tracer_.reset();
}

Profile Profiler::stop() {
  if (!recording_) throw ArgumentError("the profile has been stopped already");
  if (recording_->is_inherited()) throw DeviceError("the profile was started before a fork, and belongs to the parent");
  before_blocking();
  const PastRetrying past_retrying;
  try {
    // This wait is the profiler's, not the program's.
    probing().is_waiting = true;
    synchronize();
    if (tracer_) tracer_->synchronize(gpus_in_use());
    recording_->close();
    if (tracer_) tracer_->finish(gpus_in_use());
  } catch (const std::bad_alloc&) {
    probing().is_waiting = false;
    throw;  // the call may be repeated
  } catch (...) {
    abandon();
    throw;
  }
  detach();

  Profile profile = recording_->take();
  const bool was_traced = std::exchange(recording_, nullptr)->is_traced();
  const auto is_on_gpu = [](const Activity& activity) { return activity.device >= 0; };
  if (!is_for_gpu_ && std::ranges::none_of(profile.activities, is_on_gpu)) return profile;
  profile.timing = was_traced ? Profile::Timing::Cupti : Profile::Timing::Events;
  profile.note = std::move(obstacle_);
  return profile;
}

ProfileRange::ProfileRange(const std::string& label)
    : recording_(is_profiling() ? ProfileRecords::current() : nullptr) {
  if (recording_) span_ = recording_->begin_span(Activity::Kind::Range, label);
  annotation_ = begin_annotation(label);
}

ProfileRange::~ProfileRange() {
  end_annotation(annotation_);
  if (recording_) recording_->end_span(span_, /*will_resume=*/false);
}

}  // namespace curium
