#include "backend/cuda/algorithms/algorithms.hpp"

#include "backend/cuda/algorithms/count.hpp"
#include "backend/cuda/algorithms/exchange.hpp"
#include "backend/cuda/algorithms/merge_sort.hpp"
#include "backend/cuda/algorithms/radix_sort.hpp"
#include "backend/cuda/algorithms/scan.hpp"
#include "backend/cuda/algorithms/search.hpp"
#include "backend/cuda/kernels/arguments.hpp"

namespace curium::detail::cuda {
namespace {

/// One row of this length fills the GPU, and merging it would take more passes than it has digits.
constexpr std::int64_t long_row = std::int64_t{1} << 21;

/// The merge sort counts a row's elements in an int, up to twice its length.
constexpr std::int64_t longest_merged_row = std::int64_t{1} << 29;

bool sorts_by_radix(const Sort& job) {
  if (job.length < long_row) return false;
  if (has_cub_sort && driver().runs_code_of(CUDA_VERSION)) return true;
  if (job.length <= longest_merged_row) return false;
  fail<DeviceError>("cannot sort a row of {} elements on this GPU: over {}, that needs {}; sort it on the CPU",
                    job.length, longest_merged_row,
                    has_cub_sort ? "the NVIDIA driver, version 580 or later" : "a library that is not cross-built");
}

class CudaAlgorithms final : public Algorithms {
 public:
  CudaAlgorithms(const Context& context, BuiltinKernels& builtins)
      : context_(context), builtins_(builtins), radix_sorter_(context, builtins_) {}

  std::int64_t chunk_length(const Lines& lines) const override { return scan_chunk_length(lines); }
  std::int64_t tile_state_bytes(DType dtype, const Lines& lines) const override {
    return scan_tile_state_bytes(dtype, lines);
  }

  void scan(Reducer reducer, DType dtype, const ScanPass& pass) override {
    if (pass.tile_states == nullptr) return run_scan(reducer, dtype, pass, builtins_);
    const auto tile_states = device_address(static_cast<std::byte*>(pass.tile_states));
    check(context_.bind().cuMemsetD8Async(tile_states, 0, tile_state_bytes(dtype, pass.lines), context_.stream()),
          "clear GPU memory");
    run_single_pass_scan(reducer, dtype, pass, builtins_);
  }

  void select(DType position_type, const SelectPass& pass) override { run_select(position_type, pass, builtins_); }

  void search(DType dtype, DType position_type, const SearchPass& pass) override {
    builtins_.launch(search_kernel(dtype, position_type), pass.size, &pass);
  }

  void count(DType dtype, const CountPass& pass) override {
    builtins_.launch(count_kernel(dtype), pass.chunks() * device::block_threads, &pass);
  }

  void deliver(const DeliveryPass& pass) override { builtins_.launch(delivery_kernel(), device::block_threads, &pass); }

  void exchange(const ExchangePass& pass) override {
    std::int64_t threads = device::block_threads;
    for (const ExchangePass::Move& move : std::span(pass.moves, pass.move_count)) threads += move.pieces();
    builtins_.launch(exchange_kernel(), threads, &pass);
  }

  std::int64_t scratch_bytes(const Sort& job) override {
    return sorts_by_radix(job) ? radix_sorter_.scratch_bytes(job) : merge_scratch_bytes(job);
  }

  int sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch) override {
    return sorts_by_radix(job) ? radix_sorter_.sort(job, source, results, scratch)
                               : merge_sort(job, source, results, scratch, builtins_);
  }

 private:
  const Context& context_;
  BuiltinKernels& builtins_;
  RadixSorter radix_sorter_;
};

}  // namespace

std::unique_ptr<Algorithms> make_algorithms(const Context& context, BuiltinKernels& builtins) {
  return std::make_unique<CudaAlgorithms>(context, builtins);
}

}  // namespace curium::detail::cuda
