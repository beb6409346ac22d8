#include "backend/cuda/algorithms/scan.hpp"

#include <algorithm>

#include "backend/cuda/generic/prebuilt.hpp"
#include "backend/cuda/kernels/algorithms/scan_shape.hpp"
#include "support/integers.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {
namespace {

/// How lines are cut where they are too few to fill the GPU.
struct Cutting {
  std::int64_t enough_lines;
  std::int64_t wanted_chunks;
  std::int64_t unit;  ///< a chunk is a multiple of this
};

constexpr Cutting warp_per_chunk{.enough_lines = 1 << 12, .wanted_chunks = 1 << 16, .unit = 1024};
constexpr Cutting thread_per_chunk{.enough_lines = 1 << 16, .wanted_chunks = 1 << 19, .unit = 32};

void launch_scan(const BuiltinKernel& builtin, Reducer reducer, DType dtype, const ScanPass& pass, std::int64_t threads,
                 BuiltinKernels& builtins) {
  if (!builtins.needs_generic(builtin, pass.lines.size())) return builtins.launch(builtin, threads, &pass);
  const device::AnyScanPass any{pass, code_for(reducer, widened(dtype)), static_cast<std::uint8_t>(dtype)};
  builtins.launch(generic_scan_kernel(), threads, &any);
}

}  // namespace

BuiltinKernel scan_kernel(Reducer reducer, DType dtype, bool along_rows) {
  return {"algorithms/scan", "ScanPass",
          message("scan_{}<{}, {}>", along_rows ? "rows" : "columns", reducer, element_type_name(dtype))};
}

BuiltinKernel single_pass_scan_kernel(Reducer reducer, DType dtype) {
  return {"algorithms/single_pass_scan", "ScanPass",
          message("scan_single_pass<{}, {}>", reducer, element_type_name(dtype))};
}

std::int64_t scan_chunk_length(const Lines& lines) {
  const Cutting& cutting = lines.inner == 1 ? warp_per_chunk : thread_per_chunk;
  if (lines.outer * lines.inner >= cutting.enough_lines) return lines.length;
  return std::min(lines.length, round_up(divide_up(lines.size(), cutting.wanted_chunks), cutting.unit));
}

void run_scan(Reducer reducer, DType dtype, const ScanPass& pass, BuiltinKernels& builtins) {
  const bool along_rows = pass.lines.inner == 1;
  const std::int64_t threads_per_chunk = along_rows ? device::scan_group_size(pass.chunk, bytes_of(1, dtype)) : 1;
  launch_scan(scan_kernel(reducer, dtype, along_rows), reducer, dtype, pass,
              pass.lines.outer * pass.chunks() * pass.lines.inner * threads_per_chunk, builtins);
}

std::int64_t scan_tile_state_bytes(DType dtype, const Lines& lines) {
  const device::LineTiles line_tiles(lines.length, bytes_of(1, dtype));
  if (lines.inner > 1 || line_tiles.tiles == 1) return 0;
  return (1 + lines.outer * line_tiles.states()) * device::tile_state_bytes;
}

void run_single_pass_scan(Reducer reducer, DType dtype, const ScanPass& pass, BuiltinKernels& builtins) {
  const device::LineTiles line_tiles(pass.lines.length, bytes_of(1, dtype));
  launch_scan(single_pass_scan_kernel(reducer, dtype), reducer, dtype, pass,
              pass.lines.outer * line_tiles.tiles * device::block_threads, builtins);
}

void run_select(DType position_type, const SelectPass& pass, BuiltinKernels& builtins) {
  builtins.launch(select_kernel(position_type), pass.chunks() * device::max_group_size, &pass);
}

}  // namespace curium::detail::cuda
