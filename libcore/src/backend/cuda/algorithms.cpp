#include "backend/cuda/algorithms.hpp"

#include "backend/cuda/scan.hpp"

namespace curium::detail::cuda {
namespace {

class CudaAlgorithms final : public Algorithms {
 public:
  explicit CudaAlgorithms(const Context& context) : routines_(context) {}

  std::int64_t chunk_length(const Lines& lines) const override { return scan_chunk_length(lines); }
  void scan(Reducer reducer, DType dtype, const ScanPass& pass) override { run_scan(reducer, dtype, pass, routines_); }
  void select(DType position_type, const SelectPass& pass) override { run_select(position_type, pass, routines_); }

 private:
  Routines routines_;
};

}  // namespace

std::unique_ptr<Algorithms> make_algorithms(const Context& context) {
  return std::make_unique<CudaAlgorithms>(context);
}

}  // namespace curium::detail::cuda
