#include "backend/cuda/runtime/launcher.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backend/cuda/codegen/codegen.hpp"
#include "backend/cuda/kernels/arguments.hpp"
#include "device/caller.hpp"
#include "device/probe.hpp"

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

void Launcher::launch(const Kernel& kernel, const UpcomingKernels* upcoming, CudaStream& stream) {
  const Driver& functions = context_.bind();
  const Schedule schedule = schedule_for(kernel);
  if (schedule.tiles > INT32_MAX)
    fail<ArgumentError>("a pass over {} elements is too large for one launch", kernel.size());
  write_key(kernel, schedule, key_);
  CUfunction function = modules_.find(key_);
  if (function == nullptr) function = load(kernel, upcoming);
  write_arguments(kernel, schedule, schedule.chunks > 1 ? stream.workspace() : nullptr);
  start(functions, function, schedule);
}

/// A dependent launch takes the host less time, and hides the GPU's latency between two kernels. A profile would count
/// the wait as the kernel's own time.
void Launcher::start(const Driver& functions, CUfunction function, const Schedule& schedule) {
  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig configuration{.gridDimX = static_cast<unsigned>(schedule.tiles),
                                     .gridDimY = static_cast<unsigned>(schedule.chunks),
                                     .gridDimZ = 1,
                                     .blockDimX = static_cast<unsigned>(schedule.block_x),
                                     .blockDimY = static_cast<unsigned>(schedule.block_y),
                                     .blockDimZ = 1,
                                     .sharedMemBytes = 0,
                                     .hStream = context_.stream(),
                                     .attrs = &early,
                                     .numAttrs = has_dependent_launch_ && !is_profiling() ? 1U : 0U};
  void* parameter = arguments_.data();
  check(functions.cuLaunchKernelEx(&configuration, function, &parameter, nullptr), "launch a kernel");
}

CUfunction Launcher::load(const Kernel& kernel, const UpcomingKernels* upcoming) {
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
  for (const Kernel& later : upcoming != nullptr ? upcoming->kernels() : std::vector<Kernel>()) {
    if (missing.size() < most_compiles_at_once) add(later);
  }
  return modules_.load(missing);
}

/// Lays out a device::Arguments.
void Launcher::write_arguments(const Kernel& kernel, const Schedule& schedule, std::byte* workspace) {
  constexpr std::size_t word = sizeof(std::int64_t);
  const std::size_t rank = kernel.shape.size();
  arguments_.resize(
      (sizeof(device::Extent) + rank * sizeof(device::Axis) + (kernel.constants.size() + 1) * sizeof(Element)) / word +
      kernel.accesses.size() * (rank + 1));
  std::int64_t* next = arguments_.data();
  const auto append = [&](const auto& part) {
    std::memcpy(next, &part, sizeof part);
    next += sizeof part / word;
  };
  append(device::Extent{kernel.kept_size(), kernel.reduced_size(), schedule.chunk, schedule.threads_per_output,
                        axis_of(schedule.width), as_word(workspace) + arrival_bytes, as_word(workspace)});
  for (const std::int64_t length : kernel.shape) append(axis_of(length));
  for (const Access& access : kernel.accesses) {
    append(access.base != nullptr ? as_word(access.first()) : access.offset);
    std::ranges::for_each(access.strides, append);
  }
  std::ranges::for_each(kernel.constants, append);
}

}  // namespace curium::detail::cuda
