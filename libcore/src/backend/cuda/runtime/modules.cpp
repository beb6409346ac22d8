#include "backend/cuda/runtime/modules.hpp"

#include <algorithm>

#include "device/caller.hpp"

namespace curium::detail::cuda {

CUfunction Modules::find(const std::string& key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return nullptr;
  found->second.last_use = ++uses_;
  return found->second.build->function();
}

CUfunction Modules::require(const std::string& key, const Source& source) {
  const auto found = entries_.find(key);
  const std::shared_ptr<Build> build = found != entries_.end() ? found->second.build : start(key, source, Urgency::Awaited);
  build->wait();
  if (build->function() == nullptr) entries_.erase(key);  // it may have been for want of memory
  return build->finish();
}

void Modules::note_small(const std::string& key, const Source& source) {
  if (entries_.contains(key)) return;
  if (seen_once_.size() >= 4 * capacity_) seen_once_.clear();
  if (!seen_once_.insert(std::hash<std::string>()(key)).second) start(key, source, Urgency::Whenever);
}

CUfunction Modules::offer_large(const std::string& key, const Source& source, bool is_slow) {
  const bool waits = entries_.contains(key) ? is_slow : start(key, source, Urgency::Awaited)->is_cached();
  return waits ? require(key, source) : nullptr;
}

void Modules::finish_all() {
  for (; !unfinished_.empty(); unfinished_.pop_back()) {
    if (const auto build = unfinished_.back().lock()) build->wait();
  }
}

std::shared_ptr<Build> Modules::start(const std::string& key, const Source& source, Urgency urgency) {
  if (entries_.size() >= capacity_) unload_older_half();
  const auto build = Build::start(context_, generated_job(source(), architecture_), urgency);
  std::erase_if(unfinished_, [](const std::weak_ptr<Build>& earlier) {
    const auto alive = earlier.lock();
    return !alive || alive->is_reached();
  });
  unfinished_.push_back(build);
  entries_.insert({key, {build, ++uses_}});
  return build;
}

void Modules::unload_older_half() {
  before_blocking();
  std::vector<std::uint64_t> uses;
  uses.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) uses.push_back(entry.last_use);
  const auto median = uses.begin() + std::ssize(uses) / 2;
  std::ranges::nth_element(uses, median);
  check(driver().cuCtxSynchronize(), "finish the GPU's work");  // one of them may still be running
  std::erase_if(entries_, [&](const auto& entry) { return entry.second.last_use < *median; });
}

}  // namespace curium::detail::cuda
