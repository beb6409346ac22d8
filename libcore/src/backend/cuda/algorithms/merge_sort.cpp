#include "backend/cuda/algorithms/merge_sort.hpp"

#include <array>
#include <bit>

#include "backend/cuda/algorithms/carver.hpp"
#include "backend/cuda/generic/prebuilt.hpp"
#include "backend/cuda/kernels/algorithms/sort_passes.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {
namespace {

/// How many elements a thread holds. Each is one more than a power of two, so that a row of such a length
/// wastes little, and a tile of wide keys is smaller, so that it fits in shared memory.
int items_per_thread(const Sort& job) {
  if (job.length <= 5) return 5;
  return job.length <= 9 || size_of(job.dtype) > 4 ? 9 : 17;
}

std::int64_t tile_size(const Sort& job) { return std::int64_t{device::block_threads} * items_per_thread(job); }

int merges_of(const Sort& job) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>((job.length - 1) / tile_size(job))));
}

/// The passes write to the two of each in turn, and the last one to number 0.
struct Buffers {
  std::array<std::byte*, 2> elements{};
  std::array<std::byte*, 2> positions{};
};

Buffers carve(const Sort& job, std::byte* results, Carver& scratch) {
  const std::int64_t size = job.rows * job.length;
  const int merges = merges_of(job);
  Buffers buffers;
  if (merges > 0) buffers.elements[1] = scratch.take(bytes_of(size, job.dtype));
  if (!job.position_type) {
    buffers.elements[0] = results;
    return buffers;
  }
  buffers.positions[0] = results;
  if (merges > 0) buffers.positions[1] = scratch.take(bytes_of(size, DType::Int32));
  if (merges > 1) buffers.elements[0] = scratch.take(bytes_of(size, job.dtype));
  return buffers;
}

/// In a short row, each element counts those that go before it.
int generic_ways(const Sort& job) { return job.length <= 256 ? 256 : 4; }

/// The generic sort writes positions to two buffers in turn, unless it needs just one pass.
std::array<int*, 2> carve_orders(const Sort& job, Carver& scratch) {
  const std::int64_t size = job.rows * job.length;
  if (size >= least_tuned_size || job.length <= generic_ways(job)) return {};
  const auto take = [&] { return reinterpret_cast<int*>(scratch.take(bytes_of(size, DType::Int32))); };
  return {take(), take()};
}

void sort_generically(const Sort& job, const std::byte* source, std::byte* results, Carver& scratch,
                      BuiltinKernels& builtins) {
  std::array<int*, 2> orders = carve_orders(job, scratch);
  device::AnySortPass pass{source,
                           nullptr,
                           nullptr,
                           nullptr,
                           static_cast<int>(job.rows * job.length),
                           static_cast<int>(job.length),
                           1,
                           generic_ways(job),
                           job.position_type.has_value(),
                           static_cast<std::uint8_t>(job.dtype)};
  for (bool is_last = false; !is_last; pass.run *= pass.ways) {
    is_last = pass.run * pass.ways >= pass.length;
    pass.new_order = is_last ? reinterpret_cast<int*>(results) : orders[0];
    pass.sorted = is_last && !job.position_type ? results : nullptr;
    builtins.launch(generic_sort_kernel(), pass.size, &pass);
    pass.order = orders[0];
    std::swap(orders[0], orders[1]);
  }
}

}  // namespace

BuiltinKernel merge_kernel(std::string_view step, const Sort& job) {
  return {"algorithms/merge_sort", "MergePass",
          message("{}<{}, {}, {}>", step, element_type_name(job.dtype), job.position_type.has_value(),
                  items_per_thread(job))};
}

std::int64_t merge_scratch_bytes(const Sort& job) {
  Carver scratch(nullptr);
  carve(job, nullptr, scratch);
  Carver generic_scratch(nullptr);
  carve_orders(job, generic_scratch);
  return std::max(scratch.taken(), generic_scratch.taken());
}

int merge_sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch,
               BuiltinKernels& builtins) {
  Carver carver(scratch);
  const auto is_missing = [&](std::string_view step) {
    return builtins.needs_generic(merge_kernel(step, job), job.rows * job.length);
  };
  // Both are asked for, so that they compile side by side.
  if (const bool lacks_merge = merges_of(job) > 0 && is_missing("merge_tiles");
      is_missing("sort_tiles") || lacks_merge) {
    sort_generically(job, source, results, carver, builtins);
    return merges_of(job) + 1;
  }
  const Buffers buffers = carve(job, results, carver);
  const int items = items_per_thread(job);
  device::MergePass pass{source, nullptr, nullptr, nullptr, job.rows, static_cast<int>(job.length), 1};
  const std::int64_t tiles = divide_up(job.rows, pass.rows_per_tile(items)) * pass.tiles_per_row(items);

  for (int merges_left = merges_of(job); merges_left >= 0; --merges_left) {
    const bool is_first = pass.run == 1;
    pass.elements = job.position_type && merges_left == 0 ? nullptr : buffers.elements.at(merges_left % 2);
    pass.positions = reinterpret_cast<std::int32_t*>(buffers.positions.at(merges_left % 2));
    builtins.launch(merge_kernel(is_first ? "sort_tiles" : "merge_tiles", job), tiles * device::block_threads, &pass);
    pass.source = pass.elements;
    pass.source_positions = pass.positions;
    pass.run = is_first ? static_cast<int>(tile_size(job)) : 2 * pass.run;
  }
  return merges_of(job) + 1;
}

}  // namespace curium::detail::cuda
