#include "backend/cuda/algorithms/radix_sort.hpp"

#include "backend/cuda/kernels/algorithms/sort_passes.hpp"
#include "device/caller.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {
namespace {

DType key_type(const Sort& job) {
  return size_of(job.dtype) > 4 || job.position_type == DType::Int64 ? DType::UInt64 : DType::UInt32;
}

}  // namespace

BuiltinKernel to_keys_kernel(const Sort& job) {
  return {"algorithms/radix_keys", "KeyPass",
          message("to_keys<{}, {}, {}>", element_type_name(job.dtype), element_type_name(key_type(job)),
                  job.position_type ? element_type_name(*job.position_type) : "void")};
}

BuiltinKernel from_keys_kernel(const Sort& job) {
  return {"algorithms/radix_keys", "KeyPass",
          message("from_keys<{}, {}>", element_type_name(job.dtype), element_type_name(key_type(job)))};
}

std::int64_t RadixSorter::scratch_bytes(const Sort& job) {
  Carver scratch(nullptr);
  carve(job, scratch);
  return scratch.taken();
}

int RadixSorter::sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch) {
  Carver carver(scratch);
  const CubSort buffers = carve(job, carver);
  const std::int64_t threads = divide_up(job.length, device::spread_elements);
  for (std::int64_t row = 0; row < job.rows; ++row) {
    std::byte* const row_results = results + bytes_of(row * job.length, job.position_type.value_or(job.dtype));
    const device::KeyPass encoding{source + bytes_of(row * job.length, job.dtype), buffers.keys, row_results,
                                   job.length};
    builtins_.launch(to_keys_kernel(job), threads, &encoding);

    CubSort sort = buffers;
    sort.positions = row_results;
    start(sort);
    if (job.position_type) continue;

    const device::KeyPass decoding{sort.keys, row_results, nullptr, job.length};
    builtins_.launch(from_keys_kernel(job), threads, &decoding);
  }
  return static_cast<int>(job.rows) * (job.position_type ? 2 : 3);
}

CubSort RadixSorter::carve(const Sort& job, Carver& scratch) {
  CubSort sort{.key_bytes = static_cast<int>(size_of(key_type(job))),
               .key_bits = static_cast<int>(8 * size_of(job.dtype)),
               .position_bytes = job.position_type ? static_cast<int>(size_of(*job.position_type)) : 0,
               .length = job.length};
  start(sort);
  sort.keys = scratch.take(job.length * sort.key_bytes);
  sort.spare_keys = scratch.take(job.length * sort.key_bytes);
  sort.spare_positions = scratch.take(job.length * sort.position_bytes);
  sort.workspace = scratch.take(static_cast<std::int64_t>(sort.workspace_bytes));
  return sort;
}

void RadixSorter::start(CubSort& sort) {
  if (!is_loaded_) before_blocking();
  context_.bind();
  if (const char* problem = start_cub_sort(sort, context_.stream())) fail<DeviceError>("cannot sort: {}", problem);
  is_loaded_ = true;
}

}  // namespace curium::detail::cuda
