#include <cmath>
#include <mutex>

#include "curium/distributed.hpp"
#include "device/backend.hpp"
#include "device/caller.hpp"
#include "device/process_group.hpp"
#include "support/environment.hpp"

namespace curium::distributed {

using namespace detail;

namespace {

/// A clock's ticks hold so many seconds, which is as good as for ever.
constexpr double longest_timeout = 1e9;

std::atomic<double> lone_timeout = 0;

ProcessGroup::Seconds checked_timeout(double seconds) {
  if (!(seconds > 0)) fail<ArgumentError>("a timeout must be more than 0 seconds, not {}", seconds);
  return ProcessGroup::Seconds(std::min(seconds, longest_timeout));
}

double default_timeout() {
  const std::string text = environment("CURIUM_DISTRIBUTED_TIMEOUT").value_or("600");
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(seconds > 0))
    fail<ArgumentError>(R"(CURIUM_DISTRIBUTED_TIMEOUT is "{}", not a number of seconds)", text);
  return seconds;
}

/// Where each rank sees only its own GPU, all of them take the first.
Device device_for(const ProcessGroup* group) {
  const Device usual = default_device();
  if (group == nullptr || usual == Device::cpu() || environment("CURIUM_DEVICE").value_or("cuda") != "cuda")
    return usual;
  const std::vector<int>& gpus = survey_gpus().usable;
  return Device::cuda(gpus[group->local_rank % gpus.size()]);
}

}  // namespace

World init(std::optional<double> timeout) {
  static std::mutex mutex;
  static std::optional<World> world;
  before_blocking();
  const std::lock_guard held(mutex);
  if (!world) {
    timeout = timeout ? *timeout : default_timeout();
    default_device();  // which may fail, and MPI starts only once
    ProcessGroup* const group = join_job(checked_timeout(*timeout));
    world = World(group, device_for(group));
    if (group != nullptr) set_default_device(world->device());
  }
  if (timeout) world->set_timeout(*timeout);
  return *world;
}

int World::rank() const { return group_ != nullptr ? group_->rank : 0; }
int World::size() const { return group_ != nullptr ? group_->size : 1; }
int World::local_rank() const { return group_ != nullptr ? group_->local_rank : 0; }

double World::timeout() const { return group_ != nullptr ? group_->timeout.load().count() : lone_timeout.load(); }

void World::set_timeout(double seconds) const {
  lone_timeout = checked_timeout(seconds).count();
  if (group_ != nullptr) group_->timeout = checked_timeout(seconds);
}

}  // namespace curium::distributed
