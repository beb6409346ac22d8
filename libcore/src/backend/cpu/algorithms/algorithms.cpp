#include "backend/cpu/algorithms/algorithms.hpp"

#include "backend/cpu/algorithms/count.hpp"
#include "backend/cpu/algorithms/scan.hpp"
#include "backend/cpu/algorithms/sort.hpp"
#include "device/caller.hpp"

namespace curium::detail::cpu {
namespace {

/// About a millisecond's worth of simple steps.
constexpr std::int64_t many_steps = std::int64_t{1} << 20;

/// Roughly what sorting an element, or searching for one, takes.
constexpr std::int64_t ordering_steps = 32;

void expect_steps(std::int64_t steps) {
  if (steps > many_steps) before_blocking();
}

class CpuAlgorithms final : public Algorithms {
 public:
  explicit CpuAlgorithms(ThreadPool& pool) : pool_(pool) {}

  std::int64_t chunk_length(const Lines& lines) const override { return scan_chunk_length(lines); }

  std::int64_t link_bytes(DType /*dtype*/, const Lines& /*lines*/) const override { return 0; }

  void scan(Reducer reducer, DType dtype, const ScanPass& pass) override {
    expect_steps(pass.lines.size());
    run_scan(reducer, dtype, pass, pool_);
  }

  void select(DType position_type, const SelectPass& pass) override {
    expect_steps(pass.size);
    run_select(position_type, pass, pool_);
  }

  void search(DType dtype, DType position_type, const SearchPass& pass) override {
    expect_steps(pass.size * ordering_steps);
    run_search(dtype, position_type, pass, pool_);
  }

  void count(DType dtype, const CountPass& pass) override {
    expect_steps(pass.size);
    run_count(dtype, pass, pool_);
  }

  std::int64_t scratch_bytes(const Sort& job) override { return sort_scratch_bytes(job, pool_); }

  int sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch) override {
    expect_steps(job.rows * job.length * ordering_steps);
    run_sort(job, source, results, scratch, pool_);
    return 1;
  }

 private:
  ThreadPool& pool_;
};

}  // namespace

std::unique_ptr<Algorithms> make_algorithms(Workers& workers) {
  return std::make_unique<CpuAlgorithms>(workers.pool());
}

}  // namespace curium::detail::cpu
