#include "backend/cuda/launcher.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "backend/cuda/codegen.hpp"
#include "backend/cuda/device/arguments.hpp"
#include "profiler/work.hpp"
#include "runtime/caller.hpp"

namespace curium::detail::cuda {
namespace {

/// Each takes a thread, and some tens of megabytes.
constexpr std::size_t most_compiles_at_once = 8;

std::int64_t as_word(const std::byte* address) { return reinterpret_cast<std::int64_t>(address); }

device::Axis axis_of(std::int64_t length) {
  if (length > INT32_MAX) return {length, 0, 0};
  const auto shift = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(length - 1)));
  return {length, (((std::int64_t{1} << shift) - length) << 32) / length + 1, shift};
}

}  // namespace

void Launcher::launch(const Kernel& kernel, const Forecast* forecast, DeviceQueue& queue) {
  const Driver& functions = context_.bind();
  const Schedule schedule = schedule_for(kernel);
  if (schedule.tiles > INT32_MAX)
    fail<ArgumentError>("a pass over {} elements is too large for one launch", kernel.size());
  write_key(kernel, schedule, key_);
  CUfunction function = modules_.find(key_);
  if (function == nullptr) function = load(kernel, forecast);
  write_arguments(kernel, schedule, schedule.chunks > 1 ? queue.workspace() : nullptr);
  void* parameter = arguments_.data();
  const PassProbe probe(context_.device(), [&] { return work_of(kernel); });
  check(functions.cuLaunchKernel(function, schedule.tiles, schedule.chunks, 1, schedule.block_x, schedule.block_y, 1, 0,
                                 context_.stream(), &parameter, nullptr),
        "launch a kernel");
}

CUfunction Launcher::load(const Kernel& kernel, const Forecast* forecast) {
  before_blocking();
  std::vector<Modules::Source> missing;
  const auto add = [&](const Kernel& wanted) {
    const Schedule schedule = schedule_for(wanted);
    std::string key;
    write_key(wanted, schedule, key);
    if (modules_.find(key) == nullptr && std::ranges::count(missing, key, &Modules::Source::key) == 0)
      missing.push_back({key, generate_source(wanted, schedule)});
  };
  add(kernel);
  for (const Kernel& later : forecast != nullptr ? forecast->kernels() : std::vector<Kernel>()) {
    if (missing.size() < most_compiles_at_once) add(later);
  }
  return modules_.load(missing);
}

/// Lays out a device::Arguments.
void Launcher::write_arguments(const Kernel& kernel, const Schedule& schedule, std::byte* workspace) {
  const auto append = [&](const auto& part) {
    const auto words = std::bit_cast<std::array<std::int64_t, sizeof part / sizeof(std::int64_t)>>(part);
    arguments_.insert(arguments_.end(), words.begin(), words.end());
  };
  arguments_.clear();
  append(device::Extent{kernel.kept_size(), kernel.reduced_size(), schedule.chunk, schedule.sharers,
                        axis_of(schedule.width), as_word(workspace) + arrival_bytes, as_word(workspace)});
  for (const std::int64_t length : kernel.shape) append(axis_of(length));
  for (const Access& access : kernel.accesses) {
    arguments_.push_back(access.base != nullptr ? as_word(access.first()) : access.offset);
    arguments_.insert(arguments_.end(), access.strides.begin(), access.strides.end());
  }
  for (const Element& constant : kernel.constants) append(constant);
  append(Element());
}

}  // namespace curium::detail::cuda
