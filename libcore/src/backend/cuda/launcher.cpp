#include "backend/cuda/launcher.hpp"

#include <array>
#include <bit>

#include "backend/cuda/codegen.hpp"
#include "backend/cuda/device/arguments.hpp"
#include "profiler/work.hpp"

namespace curium::detail::cuda {
namespace {

std::int64_t as_word(const std::byte* address) { return reinterpret_cast<std::int64_t>(address); }

device::Axis axis_of(std::int64_t length) {
  if (length > INT32_MAX) return {length, 0, 0};
  const auto shift = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(length - 1)));
  return {length, (((std::int64_t{1} << shift) - length) << 32) / length + 1, shift};
}

}  // namespace

void Launcher::launch(const Kernel& kernel, DeviceQueue& queue) {
  const Driver& functions = context_.bind();
  const Schedule schedule = schedule_for(kernel);
  if (schedule.tiles > INT32_MAX)
    fail<ArgumentError>("a pass over {} elements is too large for one launch", kernel.size());
  write_key(kernel, schedule, key_);
  CUfunction function = modules_.function_for(key_, [&] { return generate_source(kernel, schedule); });
  write_arguments(kernel, schedule, schedule.chunks > 1 ? queue.workspace() : nullptr);
  void* parameter = arguments_.data();
  const PassProbe probe(context_.device(), [&] { return work_of(kernel); });
  check(functions.cuLaunchKernel(function, schedule.tiles, schedule.chunks, 1, schedule.block_x, schedule.block_y, 1, 0,
                                 context_.stream(), &parameter, nullptr),
        "launch a kernel");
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
