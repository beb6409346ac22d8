#include "backend/cuda/runtime/modules.hpp"

#include <algorithm>

#include "backend/cuda/codegen/builtin_kernel.hpp"
#include "device/caller.hpp"
#include "device/probe.hpp"

namespace curium::detail::cuda {
namespace {

/// The interpreter takes some 0.1 ms over so many. Beyond that, a loop of large work gains little by not waiting.
constexpr std::int64_t most_repeated_steps = std::int64_t{1} << 24;
/// A GPU that is never idle is waited for, once generic kernels have cost it some milliseconds.
constexpr std::int64_t most_steps_before_load = std::int64_t{1} << 30;

}  // namespace

LoadedModule load_module(const char* image) {
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, image), "load a kernel");
  return LoadedModule(module);
}

CUfunction function_in(const LoadedModule& module, const std::string& name) {
  CUfunction function = nullptr;
  check(driver().cuModuleGetFunction(&function, module.get(), name.c_str()), "load a kernel");
  return function;
}

CUfunction Modules::find(const std::string& key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return nullptr;
  found->second.last_use = ++uses_;
  if (context_.capture != nullptr) context_.capture->keep(found->second.module);
  return found->second.function;
}

CUfunction Modules::require(const std::string& key, const Source& source) {
  if (CUfunction loaded = find(key)) return loaded;
  before_blocking();
  Entry& entry = entries_.contains(key) ? entries_.at(key) : start(key, source, Urgency::Awaited);
  entry.build->wait();
  if (!entry.build->has_succeeded())
    entries_.extract(key).mapped().build->cubin();  // which throws; it may be for want of memory
  if (context_.capture != nullptr)
    throw Retry(Event(Device::cuda(context_.device()), entry.build));  // it is loaded before the next
  return load(entry);
}

void Modules::expect(const std::string& key, const Source& source) {
  if (!entries_.contains(key)) start(key, source, Urgency::Awaited);
}

void Modules::await(const std::string& key) const {
  if (const auto found = entries_.find(key); found != entries_.end() && found->second.build)
    found->second.build->wait();
}

void Modules::load_finished() {
  for (auto& [key, entry] : entries_) {
    if (entry.build && entry.build->has_succeeded()) load(entry);
  }
}

CUfunction Modules::offer(const std::string& key, const Source& source, std::int64_t steps, bool is_small) {
  const bool is_new = !entries_.contains(key);
  if (is_new && is_small) {
    if (seen_once_.size() >= 4 * capacity_) seen_once_.clear();
    if (seen_once_.insert(std::hash<std::string>()(key)).second) return nullptr;
  }
  Entry& entry = is_new ? start(key, source, is_small ? Urgency::Whenever : Urgency::Awaited) : entries_.at(key);
  const bool is_slow = !is_small && steps > most_repeated_steps;
  if (!entry.build->has_succeeded()) return is_slow && !is_new ? require(key, source) : nullptr;
  if (finds_gpu_idle()) return load(entry);
  entry.generic_steps += steps;
  return is_slow || entry.generic_steps > most_steps_before_load ? require(key, source) : nullptr;
}

void Modules::finish_all() {
  if (!has_unloaded_) return;
  before_blocking();
  for (auto& [key, entry] : entries_) {
    if (entry.build && key != interpreter_key) entry.build->wait();
    if (entry.build && entry.build->has_succeeded()) load(entry);
  }
  has_unloaded_ = false;
}

Modules::Entry& Modules::start(const std::string& key, const Source& source, Urgency urgency) {
  if (entries_.size() >= capacity_ && context_.capture == nullptr) unload_older_half();
  auto build = Build::start(Device::cuda(context_.device()), generated_job(source(), architecture_), urgency);
  has_unloaded_ = true;
  return entries_[key] = {.build = std::move(build), .module = nullptr, .last_use = ++uses_};
}

/// It waits a moment for the latest small kernels. After a failure it does not look again for a hundred times as long.
bool Modules::finds_gpu_idle() {
  constexpr std::chrono::microseconds patience{100};
  if (std::chrono::steady_clock::now() < next_idle_check_) return false;
  if (context_.falls_idle_within(patience)) return true;
  next_idle_check_ = std::chrono::steady_clock::now() + 100 * patience;
  return false;
}

CUfunction Modules::load(Entry& entry) {
  const HostProbe probe(HostProbe::Kind::Load, "kernel");
  entry.module = std::make_shared<LoadedModule>(load_module(entry.build->cubin().data()));
  entry.function = function_in(*entry.module, kernel_name);
  entry.build.reset();
  return entry.function;
}

void Modules::unload_older_half() {
  before_blocking();
  std::vector<std::uint64_t> uses;
  uses.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) uses.push_back(entry.last_use);
  const auto median = uses.begin() + std::ssize(uses) / 2;
  std::ranges::nth_element(uses, median);
  check(driver().cuCtxSynchronize(), "finish the GPU's work");  // one of them may still be running
  std::erase_if(entries_, [&](const auto& entry) {
    return entry.second.last_use < *median && entry.second.module.use_count() <= 1;
  });
}

}  // namespace curium::detail::cuda
