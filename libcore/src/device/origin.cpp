#include "curium/origin.hpp"

#include <pthread.h>

#include <mutex>
#include <unordered_map>
#include <utility>

namespace curium {

namespace {

thread_local OriginGuard* current_origin = nullptr;

struct OriginNames {
  std::mutex mutex;
  std::unordered_map<std::int64_t, std::string> names;
};

OriginNames& origin_names() {
  static OriginNames* const instance = [] {
    const auto unlock = [] { origin_names().mutex.unlock(); };
    pthread_atfork([] { origin_names().mutex.lock(); }, unlock, unlock);
    return new OriginNames;
  }();
  return *instance;
}

}  // namespace

OriginGuard::OriginGuard(std::int64_t origin) : origin_(origin), outer_(std::exchange(current_origin, this)) {}
OriginGuard::~OriginGuard() { current_origin = outer_; }

std::int64_t OriginGuard::use_current() {
  if (current_origin == nullptr) return 0;
  current_origin->was_used_ = true;
  return current_origin->origin_;
}

void name_origin(std::int64_t origin, std::string name) {
  const std::lock_guard held(origin_names().mutex);
  origin_names().names[origin] = std::move(name);
}

std::string detail::located(std::int64_t origin, const std::string& text) {
  const std::lock_guard held(origin_names().mutex);
  const auto found = origin_names().names.find(origin);
  return found != origin_names().names.end() ? found->second + ": " + text : text;
}

}  // namespace curium
