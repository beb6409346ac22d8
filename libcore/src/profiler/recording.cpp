#include "profiler/recording.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <unordered_set>
#include <utility>

#include "curium/error.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {
namespace {

constexpr std::int64_t not_ended = INT64_MAX;

/// One lock serves every recording, so that a fork can hold it.
struct Place {
  std::mutex mutex;
  std::shared_ptr<ProfileRecords> holder;
};

Place& place() {
  static Place* const instance = [] {
    const auto in_child = [] {
      find_profile_sink = nullptr;
      place().holder.reset();
      place().mutex.unlock();
    };
    pthread_atfork([] { place().mutex.lock(); }, [] { place().mutex.unlock(); }, in_child);
    Engine::guard_forks();  // a thread that holds an engine may be about to record
    return new Place;
  }();
  return *instance;
}

std::unique_lock<std::mutex> lock() { return std::unique_lock(place().mutex); }

std::int64_t this_thread() {
  thread_local const std::int64_t number = syscall(SYS_gettid);
  return number;
}

Activity started_here(Activity::Kind kind) {
  return {.kind = kind, .thread = this_thread(), .origin = OriginGuard::use_current()};
}

std::int64_t nanoseconds(double seconds) { return std::llround(seconds * 1e9); }

/// An event whose time the host knows.
struct Anchor {
  explicit Anchor(int gpu)
      : event(Engine::of(Device::cuda(gpu)).timeline().default_stream()->record_event(BackendStream::Timing::On)) {
    event->wait();
    time = host_time();
  }

  std::shared_ptr<const BackendEvent> event;
  std::int64_t time;
};

/// Makes the times count from `zero`. A GPU's clock is matched to the host's only roughly, so all of its work is
/// moved as far as it takes for none to precede its launch.
void rebase(std::vector<Activity>& activities, std::int64_t zero) {
  std::map<int, std::int64_t> delays;
  for (const Activity& activity : activities) {
    if (activity.device < 0) continue;
    std::int64_t& delay = delays[activity.device];
    delay = std::max(delay, activity.launch.start - activity.time.start);
  }
  const auto since_zero = [zero](Interval time, std::int64_t delay) {
    return Interval{std::max(time.start + delay, zero) - zero, std::max(time.end + delay, zero) - zero};
  };
  for (Activity& activity : activities) {
    activity.time = since_zero(activity.time, delays[activity.device]);
    activity.launch = since_zero(activity.launch, 0);
  }
}

}  // namespace

std::shared_ptr<ProfileRecords> ProfileRecords::current() {
  const auto held = lock();
  const std::shared_ptr<ProfileRecords>& holder = place().holder;
  return holder && holder->state_ == State::Open ? holder : nullptr;
}

std::shared_ptr<ProfileRecords> ProfileRecords::reserve(std::int64_t limit) {
  const auto held = lock();
  if (place().holder) throw DeviceError("cannot start a profile while another is running; mark a range in that one");
  return place().holder = std::make_shared<ProfileRecords>(limit);
}

ProfileRecords::ProfileRecords(std::int64_t limit) : limit_(limit), process_(getpid()) {}

bool ProfileRecords::is_inherited() const { return process_ != getpid(); }

void ProfileRecords::open(bool is_traced) {
  const auto held = lock();
  is_traced_ = is_traced;
  state_ = State::Open;
  find_profile_sink = []() -> std::shared_ptr<ProfileSink> { return current(); };
  peak_bytes_ = counters().live_bytes;
  time_.start = host_time();
}

void ProfileRecords::close() {
  const auto held = lock();
  if (state_ != State::Open || is_inherited()) return;
  time_.end = host_time();
  state_ = State::Closed;
  find_profile_sink = nullptr;
}

void ProfileRecords::release() {
  const auto held = lock();
  state_ = State::Taken;
  if (place().holder.get() == this) place().holder.reset();
}

void ProfileRecords::add_pass(int device, const Work& work, Interval call, const BackendStream* stream,
                              PassEvents events) {
  const auto held = lock();
  if (state_ != State::Open || !has_room(work_.size())) return;
  Activity pass = described(&work);
  pass.device = device;
  (stream != nullptr ? pass.launch : pass.time) = call;
  if (stream != nullptr) pass.stream = streams_.try_emplace(stream, streams_.size() + 1).first->second;
  work_.push_back({.events = std::move(events), .activity = pass});
}

std::int64_t ProfileRecords::begin_span(Activity::Kind kind, std::string_view name) {
  const auto held = lock();
  if (kind == Activity::Kind::Wait) {
    if (const auto wait = interrupted_waits_.extract(this_thread())) return wait.mapped();
  }
  return add_span(kind, name, {host_time(), not_ended});
}

void ProfileRecords::end_span(std::int64_t span, bool will_resume) {
  const auto held = lock();
  if (state_ != State::Open || span < 0) return;
  spans_[span].time.end = host_time();
  if (will_resume) interrupted_waits_[spans_[span].thread] = span;
}

void ProfileRecords::note_live_bytes(std::int64_t bytes) {
  const auto held = lock();
  if (state_ == State::Open) peak_bytes_ = std::max(peak_bytes_, bytes);
}

void ProfileRecords::add_launch(std::uint32_t correlation, Interval time) {
  const auto held = lock();
  if (state_ != State::Open || launches_.size() >= limit_) return;  // its work is counted as it is dropped
  const PassProbe* const probe = probing().pass;
  launches_.push_back(
      {correlation, described(probe != nullptr ? &probe->work() : nullptr), probe != nullptr ? probe->number() : 0});
  launches_.back().pass.launch = time;
}

void ProfileRecords::add_wait(std::string_view name, Interval time) {
  if (probing().is_waiting) return;
  const auto held = lock();
  add_span(Activity::Kind::Wait, name, time);
}

void ProfileRecords::add_traced(std::uint32_t correlation, const Activity& activity, std::string_view name) {
  const auto held = lock();
  if (state_ == State::Reserved || state_ == State::Taken || !has_room(work_.size())) return;
  work_.push_back({.correlation = correlation, .activity = activity});
  work_.back().activity.name = number_of(name);
}

void ProfileRecords::add_dropped(std::int64_t count) {
  const auto held = lock();
  if (state_ != State::Taken) dropped_ += count;
}

std::uint32_t ProfileRecords::number_of(std::string_view name) {
  if (const auto found = names_.find(name); found != names_.end()) return found->second;
  return names_.emplace(name, names_.size()).first->second;
}

Activity ProfileRecords::described(const Work* work) {
  Activity pass = started_here(Activity::Kind::Kernel);
  if (work == nullptr) return pass;
  if (work->is_copy) pass.kind = Activity::Kind::Copy;
  if (!work->fused_type.empty()) pass.kind = Activity::Kind::FusedKernel;
  pass.name = number_of(work->name);
  pass.detail = number_of(work->fused_type);
  pass.bytes = work->bytes;
  return pass;
}

bool ProfileRecords::has_room(std::size_t count) {
  if (count >= limit_) ++dropped_;
  return count < limit_;
}

std::int64_t ProfileRecords::add_span(Activity::Kind kind, std::string_view name, Interval time) {
  if (state_ != State::Open || !has_room(spans_.size())) return -1;
  Activity& span = spans_.emplace_back(started_here(kind));
  span.name = number_of(name);
  span.time = time;
  return std::ssize(spans_) - 1;
}

/// Gives each traced activity what only the host knew.
void ProfileRecords::join_launches() {
  std::ranges::sort(launches_, {}, &Launch::correlation);
  std::unordered_set<std::uint64_t> credited;  // a command of several kernels moves its bytes once
  for (auto& [correlation, events, activity] : work_) {
    if (correlation == 0) continue;
    const auto launch = std::ranges::lower_bound(launches_, correlation, {}, &Launch::correlation);
    const bool is_known = launch != launches_.end() && launch->correlation == correlation;
    const Activity pass = is_known ? launch->pass : Activity{};
    activity.thread = pass.thread;
    activity.origin = pass.origin;
    activity.launch = pass.launch;
    if (activity.name == 0) {
      activity.kind = pass.kind;
      activity.name = pass.name != 0 ? pass.name : number_of("generated kernel");
      activity.detail = pass.detail;
      activity.bytes = is_known && credited.insert(launch->probe).second ? pass.bytes : 0;
    } else if (pass.kind == Activity::Kind::Kernel && pass.name != activity.name) {
      activity.detail = pass.name;
    }
  }
}

void ProfileRecords::read_events() {
  std::map<int, Anchor> anchors;
  for (auto& [correlation, events, activity] : work_) {
    if (!events.start) continue;
    events.end->wait();  // another thread may have started it after the last wait
    const Anchor& anchor = anchors.try_emplace(activity.device, activity.device).first->second;
    // The anchor's time is read a little late, so a start is good to some microseconds. A length is exact.
    const std::int64_t start = anchor.time - nanoseconds(anchor.event->seconds_since(*events.start));
    activity.time = {start, start + nanoseconds(events.end->seconds_since(*events.start))};
  }
}

Profile ProfileRecords::take() {
  release();
  join_launches();
  read_events();

  Profile profile{.note = {},
                  .duration = time_.end - time_.start,
                  .peak_bytes = peak_bytes_,
                  .dropped = dropped_,
                  .names = std::vector<std::string>(names_.size()),
                  .activities = spans_};
  for (const auto& [name, number] : names_) profile.names[number] = name;
  for (Activity& span : profile.activities) span.time.end = std::min(span.time.end, time_.end);
  for (const Pending& pending : work_) profile.activities.push_back(pending.activity);

  rebase(profile.activities, time_.start);
  std::ranges::stable_sort(profile.activities, {}, [](const Activity& activity) { return activity.time.start; });
  // Not before, so that a call which runs out of memory can be repeated.
  spans_.clear();
  work_.clear();
  launches_.clear();
  return profile;
}

}  // namespace curium::detail
