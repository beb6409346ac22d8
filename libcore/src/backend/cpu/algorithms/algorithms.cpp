#include "backend/cpu/algorithms/algorithms.hpp"

#include "backend/cpu/algorithms/count.hpp"
#include "backend/cpu/algorithms/scan.hpp"
#include "backend/cpu/algorithms/sort.hpp"
#include "device/caller.hpp"
#include "device/counters.hpp"
#include "device/work.hpp"

namespace curium::detail::cpu {
namespace {

/// About a millisecond's worth of simple steps.
constexpr std::int64_t many_steps = std::int64_t{1} << 20;

/// Roughly what sorting an element, or searching for one, takes.
constexpr std::int64_t ordering_steps = 32;

template <class Describe>
[[nodiscard]] PassProbe begin_pass(std::int64_t steps, Describe describe) {
  if (steps > many_steps) before_blocking();
  ++counters().launches;
  return {Device::cpu().index(), describe};
}

class CpuAlgorithms final : public Algorithms {
 public:
  explicit CpuAlgorithms(ThreadPool& pool) : pool_(pool) {}

  std::int64_t chunk_length(const Lines& lines) const override { return scan_chunk_length(lines); }

  std::int64_t link_bytes(DType /*dtype*/, const Lines& /*lines*/) const override { return 0; }

  void scan(Reducer reducer, DType dtype, const ScanPass& pass) override {
    const PassProbe probe = begin_pass(pass.lines.size(), [&] { return work_of(reducer, dtype, pass); });
    run_scan(reducer, dtype, pass, pool_);
  }

  void select(DType position_type, const SelectPass& pass) override {
    const PassProbe probe = begin_pass(pass.size, [&] { return work_of(position_type, pass); });
    run_select(position_type, pass, pool_);
  }

  void search(DType dtype, DType position_type, const SearchPass& pass) override {
    const PassProbe probe = begin_pass(pass.size * ordering_steps, [&] { return work_of(dtype, position_type, pass); });
    run_search(dtype, position_type, pass, pool_);
  }

  void count(DType dtype, const CountPass& pass) override {
    const PassProbe probe = begin_pass(pass.size, [&] { return work_of(dtype, pass); });
    run_count(dtype, pass, pool_);
  }

  std::int64_t scratch_bytes(const Sort& job) override { return sort_scratch_bytes(job, pool_); }

  void sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch) override {
    const PassProbe probe = begin_pass(job.rows * job.length * ordering_steps, [&] { return work_of(job); });
    run_sort(job, source, results, scratch, pool_);
  }

 private:
  ThreadPool& pool_;
};

}  // namespace

std::unique_ptr<Algorithms> make_algorithms(Workers& workers) {
  return std::make_unique<CpuAlgorithms>(workers.pool());
}

}  // namespace curium::detail::cpu
