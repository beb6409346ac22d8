#pragma once

#include <optional>
#include <vector>

#include "backend/cuda/cudnn/library.hpp"
#include "device/networks.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {

/// A graph of cuDNN's operations, from which it makes a plan.
class CudnnGraph {
 public:
  struct Tensor {
    Descriptor descriptor;
    Layout layout;
  };

  /// Where a plan finds one of the graph's tensors as it runs.
  struct Binding {
    enum class Kind : std::uint8_t { Argument, Scratch, Constant };

    Kind kind;
    std::int64_t id;
    std::int64_t place = 0;  ///< among the plan's addresses, or in its scratch memory
    Element constant = {};
  };

  struct Demands {
    bool allows_tensor_cores;
    std::int64_t most_workspace_bytes;
  };

  explicit CudnnGraph(std::shared_ptr<const Cudnn> cudnn) : cudnn_(std::move(cudnn)) {}

  Descriptor describe(cudnnBackendDescriptorType_t type) const { return {cudnn_, type}; }

  /// The memory at that place among a plan's addresses.
  Tensor argument(std::int64_t place, DType dtype, const Layout& layout);
  /// Memory of the plan's own.
  Tensor scratch(DType dtype, const Layout& layout);
  /// A value that is never stored.
  Tensor intermediate(DType dtype, const Layout& layout);
  /// One number, for tensors of four axes.
  Tensor constant(const Scalar& number, DType dtype);

  /// `operation` has been described in full.
  void add(const Descriptor& operation) { operations_.push_back(operation.finalize()); }

  // These add an operation, and return its result. With none given, that is a dense intermediate of SFloat.

  Tensor pointwise(cudnnPointwiseMode_t mode, std::initializer_list<Tensor> operands,
                   const std::optional<Tensor>& result = {}, DType compute_type = DType::SFloat);
  /// Each element's Int32 index along an axis.
  Tensor indices(const Tensor& source, std::int64_t axis);
  Tensor matmul(const Tensor& a, const Tensor& b, const std::optional<Tensor>& result = {});
  /// Along the last axis.
  Tensor reduce(cudnnReduceTensorOp_t mode, const Tensor& source);
  /// An intermediate of that type with the last two axes swapped.
  Tensor transposed(const Tensor& source, DType dtype);

  /// By the first engine that cuDNN's heuristics propose, and that meets the demands. Null if there is none.
  Networks::Plan plan(const Demands& demands) const;

 private:
  Tensor tensor(DType dtype, const Layout& layout, std::optional<Binding> binding);
  Tensor add_pointwise(const Descriptor& settings, std::initializer_list<Tensor> operands, const Tensor& result);

  std::shared_ptr<const Cudnn> cudnn_;
  std::vector<Descriptor> operations_;
  std::vector<Binding> bindings_;
  std::int64_t last_id_ = 0;
  std::int64_t scratch_bytes_ = 0;
};

}  // namespace curium::detail::cuda
