// Profiles and ranges.
#include "curium/profiler.hpp"

#include <mutex>

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

curium_activity activity_of(const Activity& activity) {
  const auto& [kind, name, detail, time, thread, origin, device, stream, bytes, launch, grid, block, registers,
               shared_bytes] = activity;
  return {static_cast<int64_t>(kind),
          name,
          detail,
          time.start,
          time.end,
          thread,
          origin,
          device,
          stream,
          bytes,
          launch.start,
          launch.end,
          {grid[0], grid[1], grid[2]},
          {block[0], block[1], block[2]},
          registers,
          shared_bytes};
}

/// A profiler, and afterwards the memory that a curium_profile_info points into.
class HeldProfile {
 public:
  HeldProfile(Device device, std::int64_t limit) : profiler_(device, limit) {}

  curium_profile_info stop() {
    const std::lock_guard held(mutex_);
    if (profile_.names.empty()) profile_ = profiler_.stop();
    if (names_.empty()) {
      activities_.reserve(profile_.activities.size());
      names_.reserve(profile_.names.size());
      for (const Activity& activity : std::exchange(profile_.activities, {}))
        activities_.push_back(activity_of(activity));
      for (const std::string& name : profile_.names) names_.push_back(name.c_str());
    }
    return {.timing = static_cast<int64_t>(profile_.timing),
            .note = profile_.note.c_str(),
            .duration = profile_.duration,
            .peak_bytes = profile_.peak_bytes,
            .dropped = profile_.dropped,
            .name_count = std::ssize(names_),
            .names = names_.data(),
            .activity_count = std::ssize(activities_),
            .activities = activities_.data()};
  }

 private:
  std::mutex mutex_;
  Profiler profiler_;
  Profile profile_;
  std::vector<const char*> names_;
  std::vector<curium_activity> activities_;
};

}  // namespace

curium_status curium_profile_start(curium_device device, int64_t limit, curium_profile* result, curium_call* call) {
  return give_handle(result, call, [&] { return std::make_shared<HeldProfile>(device_from(device), limit); });
}

curium_status curium_profile_stop(curium_profile profile, curium_profile_info* info, curium_call* call) {
  return give(info, call, [&] { return object_at<std::shared_ptr<HeldProfile>>(profile, "a profile")->stop(); });
}

curium_status curium_profile_range_begin(const char* label, curium_profile_range* result, curium_call* call) {
  return give_handle(result, call, [&] { return std::make_shared<ProfileRange>(&pointee(label, "label")); });
}
