#include "backend/cpu/algorithms/algorithms.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "backend/cpu/algorithms/count.hpp"
#include "backend/cpu/algorithms/scan.hpp"
#include "backend/cpu/algorithms/sort.hpp"
#include "device/long_pass.hpp"

namespace curium::detail::cpu {
namespace {

/// Roughly what an element takes, in the steps of a LongPass: to scan or count it, and to sort it or search for it.
constexpr double simple_steps = 2;
constexpr double ordering_steps = 64;

class CpuAlgorithms final : public Algorithms {
 public:
  explicit CpuAlgorithms(ThreadPool& pool) : pool_(pool) {}

  std::int64_t chunk_length(const Lines& lines) const override { return scan_chunk_length(lines); }

  std::int64_t tile_state_bytes(DType /*dtype*/, const Lines& /*lines*/) const override { return 0; }

  void scan(Reducer reducer, DType dtype, const ScanPass& pass) override {
    const LongPass work(simple_steps * pass.lines.size());
    run_scan(reducer, dtype, pass, pool_);
  }

  void select(DType position_type, const SelectPass& pass) override {
    const LongPass work(simple_steps * pass.size);
    run_select(position_type, pass, pool_);
  }

  void search(DType dtype, DType position_type, const SearchPass& pass) override {
    const LongPass work(ordering_steps * pass.size);
    run_search(dtype, position_type, pass, pool_);
  }

  void count(DType dtype, const CountPass& pass) override {
    const LongPass work(simple_steps * pass.size);
    run_count(dtype, pass, pool_);
  }

  void deliver(const DeliveryPass& pass) override {
    const scalar::u64* const words =
        pass.ring != nullptr ? pass.ring + ((*pass.received)++ % pass.slots * pass.count) : std::begin(pass.words);
    std::copy_n(words, pass.count, pass.destination);
  }

  void exchange(const ExchangePass& pass) override {
    for (const auto& [staged, outside, bytes] : std::span(pass.moves, pass.move_count))
      std::memcpy(pass.is_outward ? *outside : staged, pass.is_outward ? staged : *outside, bytes);
    if (pass.report != nullptr && *pass.failure != 0)
      *pass.report->flag = {*pass.failure, *pass.offender, pass.report->replay};
  }

  std::int64_t scratch_bytes(const Sort& job) override { return sort_scratch_bytes(job, pool_); }

  int sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch) override {
    const LongPass work(ordering_steps * job.rows * job.length);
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
