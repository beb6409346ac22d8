#include "device/work.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "ir/expression.hpp"
#include "ir/loop_nest.hpp"
#include "ir/snippet.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

/// The reads of one buffer.
struct Reads {
  std::int64_t bytes = 0;
  std::int64_t first = INT64_MAX;
  std::int64_t last = 0;

  void add(const Access& access, const Dims& shape) {
    std::int64_t count = 1;
    std::int64_t low = access.offset;
    std::int64_t high = access.offset;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const std::int64_t stride = access.strides[axis];
      if (stride != 0) count *= shape[axis];
      (stride < 0 ? low : high) += stride * (shape[axis] - 1);
    }
    bytes += bytes_of(count, access.dtype);
    first = std::min(first, bytes_of(low, access.dtype));
    last = std::max(last, bytes_of(high + 1, access.dtype));
  }

  /// The reads of a stencil overlap.
  std::int64_t distinct_bytes() const { return std::min(bytes, last - first); }
};

/// A snippet is taken to write each of its outputs once, and to go once over each of its raw arrays.
std::int64_t bytes_besides_steps(const Kernel& kernel) {
  if (!kernel.has_output) return 0;
  if (kernel.snippet == nullptr)
    return bytes_of(kernel.reduction ? kernel.kept_size() : kernel.size(), kernel.output().dtype);
  std::int64_t bytes = 0;
  for (const Snippet::Argument& argument : kernel.snippet->arguments) {
    if (argument.is_raw()) {
      bytes += bytes_of(to_scalar(kernel.constants[argument.value], DType::Int64).as<std::int64_t>(), argument.dtype);
    } else if (argument.is_output()) {
      bytes += bytes_of(kernel.kept_size(), argument.dtype);
    }
  }
  return bytes;
}

/// The compiler drops the load of what an output held, unless the snippet reads that.
bool loads_an_output(const Kernel& kernel, const Step& step) {
  return kernel.snippet != nullptr && std::ranges::any_of(kernel.snippet->arguments, [&](const auto& argument) {
           return argument.role == Snippet::Argument::Role::Output && argument.access == step.slot;
         });
}

/// A routine is taken to go once over each array that it indexes.
std::int64_t bytes_of_memories(const Kernel& kernel, const ScalarCall& call) {
  std::int64_t bytes = 0;
  for (std::size_t index = 0; index < call.memories.size(); ++index) {
    const ScalarCode::Memory& memory = call.routine->memories[index];
    std::int64_t count = 1;
    for (int axis = 0; axis < memory.rank; ++axis)
      count *= std::bit_cast<MemoryAxis>(kernel.constants[call.memories[index].first_axis + axis]).length;
    bytes += bytes_of(count, memory.dtype);
  }
  return bytes;
}

std::int64_t bytes_moved(const Kernel& kernel) {
  std::int64_t bytes = bytes_besides_steps(kernel);
  for (const ScalarCall& call : kernel.calls) bytes += bytes_of_memories(kernel, call);
  for (const SiblingReduction& sibling : kernel.siblings)
    bytes += bytes_of(kernel.kept_size(), kernel.accesses[sibling.output].dtype);
  for (const ExtraOutput& extra : kernel.extra_outputs)
    bytes += bytes_of(kernel.size(), kernel.accesses[extra.output].dtype);
  std::map<const std::byte*, Reads> buffers;
  const Dims reach = reach_of(kernel);
  for (const Step& step : kernel.steps) {
    if (step.kind == Step::Kind::Gather) bytes += bytes_of(kernel.size(), step.dtype);
    if (step.kind != Step::Kind::Load || loads_an_output(kernel, step)) continue;
    const Access& access = kernel.accesses[step.slot];
    buffers[access.base].add(access, reach);
  }
  for (const auto& [base, reads] : buffers) bytes += reads.distinct_bytes();
  return bytes;
}

// The host does not know here how many positions it writes.
std::int64_t bytes_moved(const SelectPass& pass) { return bytes_of(pass.size, DType::Bit); }

std::int64_t bytes_moved(DType dtype, DType position_type, const SearchPass& pass) {
  return bytes_of(pass.size + std::min(pass.length, pass.size), dtype) + bytes_of(pass.size, position_type);
}

std::int64_t bytes_moved(DType dtype, const CountPass& pass) {
  return bytes_of(pass.size, dtype) + bytes_of(pass.chunks() * pass.bins, DType::UInt32);
}

}  // namespace

Work work_of(const Kernel& kernel) {
  if (kernel.snippet != nullptr) return {std::string(kernel.snippet->name), bytes_moved(kernel)};
  if (!kernel.has_output) return {kernel.calls.back().routine->name, bytes_moved(kernel)};
  return {.name = expression_of(kernel), .bytes = bytes_moved(kernel), .fused_type = to_string(kernel.result_type())};
}

Work work_of(Reducer reducer, DType dtype, const Lines& lines, bool has_results) {
  return {message("scan<{}, {}>", reducer, element_type_name(dtype)),
          bytes_of(lines.size(), dtype) * (has_results ? 2 : 1)};
}

Work work_of(DType position_type, const SelectPass& pass) {
  return {message("select<{}>", element_type_name(position_type)), bytes_moved(pass)};
}

Work work_of(DType dtype, DType position_type, const SearchPass& pass) {
  return {message("search<{}, {}>", element_type_name(dtype), element_type_name(position_type)),
          bytes_moved(dtype, position_type, pass)};
}

Work work_of(DType dtype, const CountPass& pass) {
  return {message("count<{}>", element_type_name(dtype)), bytes_moved(dtype, pass)};
}

Work work_of(const Sort& job) {
  const std::int64_t size = job.rows * job.length;
  return {message("{}<{}>", job.position_type ? "argsort" : "sort", element_type_name(job.dtype)),
          bytes_of(size, job.dtype) + bytes_of(size, job.position_type.value_or(job.dtype))};
}

Work copy_work(std::string_view from, std::string_view to, std::int64_t bytes) {
  return {.name = message("copy {} to {}", from, to), .bytes = bytes, .is_copy = true};
}

}  // namespace curium::detail
