#include "backend/cuda/runtime/arguments.hpp"

#include <bit>
#include <cstring>

#include "backend/cuda/kernels/arguments.hpp"
#include "backend/cuda/runtime/cuda_stream.hpp"

namespace curium::detail::cuda {
namespace {

std::int64_t as_word(const std::byte* address) { return reinterpret_cast<std::int64_t>(address); }

device::Axis axis_of(std::int64_t length) {
  if (length == 1) return {1, 1, 0};
  if (length > INT32_MAX) return {length, 0, 0};
  const auto shift = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(length - 1)));
  return {length, (((std::int64_t{1} << shift) - length) << 32) / length + 1, shift};
}

}  // namespace

void append_arguments(const Kernel& kernel, const Schedule& schedule, std::byte* workspace,
                      std::vector<std::int64_t>& words) {
  constexpr std::size_t word = sizeof(std::int64_t);
  const std::size_t rank = Ranks(kernel, schedule).all;
  const std::size_t first = words.size();
  words.resize(
      first +
      (sizeof(device::Extent) + rank * sizeof(device::Axis) + (kernel.constants.size() + 1) * sizeof(Element)) / word +
      kernel.accesses.size() * (rank + 1));
  std::int64_t* next = words.data() + first;
  const auto append = [&](const auto& part) {
    std::memcpy(next, &part, sizeof part);
    next += sizeof part / word;
  };
  const std::size_t kept_rank = kernel.kept_rank();
  const auto for_each_axis = [&](const Dims& values, std::int64_t padding, auto take) {
    for (std::size_t axis = 0; axis < values.size(); ++axis) {
      const std::size_t added = axis == 0 ? schedule.kept_padding : axis == kept_rank ? schedule.reduced_padding : 0;
      for (std::size_t count = 0; count < added; ++count) take(padding);
      take(values[axis]);
    }
  };
  append(device::Extent{kernel.kept_size(), kernel.reduced_size(), schedule.chunk, schedule.threads_per_output,
                        schedule.run, axis_of(schedule.width), as_word(workspace) + CudaStream::arrival_bytes,
                        as_word(workspace)});
  for_each_axis(kernel.shape, 1, [&](std::int64_t length) { append(axis_of(length)); });
  for (const Access& access : kernel.accesses) {
    append(access.base != nullptr ? as_word(access.first()) : access.offset);
    for_each_axis(access.strides, 0, append);
  }
  std::int64_t* const constants = next;
  for (const Element& constant : kernel.constants) append(constant);
  for (std::size_t index = 0; index < schedule.inner.size(); ++index) {
    const InnerReduction& inner = kernel.inner_reductions[index];
    next = constants + inner.length_constant * sizeof(Element) / word;
    append(device::InnerExtent{inner.length, static_cast<int>(schedule.inner[index].run),
                               static_cast<int>(schedule.inner[index].threads_per_output)});
  }
}

}  // namespace curium::detail::cuda
