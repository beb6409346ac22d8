#include "backend/cpu/algorithms.hpp"

#include "backend/cpu/scan.hpp"
#include "runtime/caller.hpp"
#include "runtime/counters.hpp"

namespace curium::detail::cpu {
namespace {

/// About a millisecond's worth of simple steps.
constexpr std::int64_t many_steps = std::int64_t{1} << 20;

void begin_pass(std::int64_t steps) {
  if (steps > many_steps) before_blocking();
  ++counters().launches;
}

class CpuAlgorithms final : public Algorithms {
 public:
  std::int64_t chunk_length(const Lines& lines) const override { return scan_chunk_length(lines); }

  void scan(Reducer reducer, DType dtype, const ScanPass& pass) override {
    begin_pass(pass.lines.size());
    run_scan(reducer, dtype, pass, pool_);
  }

  void select(DType position_type, const SelectPass& pass) override {
    begin_pass(pass.size);
    run_select(position_type, pass, pool_);
  }

 private:
  ThreadPool pool_;
};

}  // namespace

std::unique_ptr<Algorithms> make_algorithms(Team& /*team*/) { return std::make_unique<CpuAlgorithms>(); }

}  // namespace curium::detail::cpu
