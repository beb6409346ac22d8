#include "backend/cuda/cudnn/graph.hpp"

#include <algorithm>
#include <array>

namespace curium::detail::cuda {

namespace {

constexpr std::int64_t scratch_alignment = 256;

class GraphPlan final : public NetworkPlan {
 public:
  GraphPlan(std::shared_ptr<const Cudnn> cudnn, Descriptor plan, std::vector<CudnnGraph::Binding> bindings,
            std::int64_t own_bytes, std::int64_t workspace_bytes)
      : cudnn_(std::move(cudnn)),
        plan_(std::move(plan)),
        bindings_(std::move(bindings)),
        own_bytes_(own_bytes),
        workspace_bytes_(workspace_bytes) {}

  std::int64_t scratch_bytes() const override { return own_bytes_ + workspace_bytes_; }

  void run(std::span<std::byte* const> addresses, std::byte* scratch) const override {
    using enum CudnnGraph::Binding::Kind;
    std::vector<std::int64_t> ids;
    std::vector<const void*> pointers;
    for (const auto& [kind, id, place, constant] : bindings_) {
      ids.push_back(id);
      pointers.push_back(kind == Argument  ? addresses[place]
                         : kind == Scratch ? scratch + place
                                           : constant.bytes.data());
    }
    const Descriptor pack(cudnn_, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    pack.set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, ids)
        .set_all(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, std::ssize(pointers),
                 static_cast<const void*>(pointers.data()))
        .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, scratch + own_bytes_)
        .finalize();
    cudnn_->check(cudnn_->functions().cudnnBackendExecute(cudnn_->handle(), plan_.get(), pack.get()), "run cuDNN");
  }

 private:
  std::shared_ptr<const Cudnn> cudnn_;
  Descriptor plan_;
  std::vector<CudnnGraph::Binding> bindings_;
  std::int64_t own_bytes_;
  std::int64_t workspace_bytes_;
};

/// FFTs and Winograd's method spread one NaN, or one large element's rounding error, to windows that do not hold it.
bool is_acceptable(const Descriptor& configuration, bool allows_tensor_cores) {
  const Descriptor engine = configuration.parts(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1).at(0);
  const auto notes = engine.values<cudnnBackendNumericalNote_t>(
      CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE, CUDNN_NUMERICAL_NOTE_TYPE_COUNT);
  return std::ranges::all_of(notes, [&](cudnnBackendNumericalNote_t note) {
    return note == CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP ||
           (note == CUDNN_NUMERICAL_NOTE_TENSOR_CORE && allows_tensor_cores);
  });
}

}  // namespace

CudnnGraph::Tensor CudnnGraph::argument(std::int64_t place, DType dtype, const Layout& layout) {
  return tensor(dtype, layout, Binding{Binding::Kind::Argument, 0, place});
}

CudnnGraph::Tensor CudnnGraph::scratch(DType dtype, const Layout& layout) {
  const std::int64_t place = scratch_bytes_;
  scratch_bytes_ += round_up(bytes_of(layout.size(), dtype), scratch_alignment);
  return tensor(dtype, layout, Binding{Binding::Kind::Scratch, 0, place});
}

CudnnGraph::Tensor CudnnGraph::intermediate(DType dtype, const Layout& layout) {
  return tensor(dtype, layout, std::nullopt);
}

CudnnGraph::Tensor CudnnGraph::constant(const Scalar& number, DType dtype) {
  const Dims ones = Dims::filled(4, 1);
  return tensor(dtype, {ones, ones}, Binding{Binding::Kind::Constant, 0, 0, to_element(number, dtype)});
}

CudnnGraph::Tensor CudnnGraph::tensor(DType dtype, const Layout& layout, std::optional<Binding> binding) {
  constexpr std::int64_t alignment = 16;
  const Descriptor descriptor = describe(CUDNN_BACKEND_TENSOR_DESCRIPTOR);
  descriptor.set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, cudnn_type(dtype))
      .set(CUDNN_ATTR_TENSOR_DIMENSIONS, layout.shape)
      .set(CUDNN_ATTR_TENSOR_STRIDES, layout.strides)
      .set(CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, ++last_id_)
      .set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_TYPE_INT64, alignment)
      .set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, !binding)
      .set(CUDNN_ATTR_TENSOR_IS_BY_VALUE, CUDNN_TYPE_BOOLEAN, binding && binding->kind == Binding::Kind::Constant)
      .finalize();
  if (binding) bindings_.emplace_back(*binding).id = last_id_;
  return {descriptor, layout};
}

CudnnGraph::Tensor CudnnGraph::pointwise(cudnnPointwiseMode_t mode, std::initializer_list<Tensor> operands,
                                         const std::optional<Tensor>& result, DType compute_type) {
  const Descriptor settings = describe(CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
  settings.set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, mode)
      .set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, cudnn_type(compute_type));
  return add_pointwise(
      settings, operands,
      result ? *result : intermediate(compute_type, Layout::contiguous(operands.begin()->layout.shape)));
}

CudnnGraph::Tensor CudnnGraph::indices(const Tensor& source, std::int64_t axis) {
  const Descriptor settings = describe(CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
  settings.set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, CUDNN_POINTWISE_GEN_INDEX)
      .set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
      .set(CUDNN_ATTR_POINTWISE_AXIS, CUDNN_TYPE_INT64, axis);
  return add_pointwise(settings, {source}, intermediate(DType::Int32, source.layout));
}

CudnnGraph::Tensor CudnnGraph::add_pointwise(const Descriptor& settings, std::initializer_list<Tensor> operands,
                                             const Tensor& result) {
  constexpr std::array names{CUDNN_ATTR_OPERATION_POINTWISE_XDESC, CUDNN_ATTR_OPERATION_POINTWISE_BDESC,
                             CUDNN_ATTR_OPERATION_POINTWISE_TDESC};
  const Descriptor operation = describe(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
  for (std::size_t index = 0; index < operands.size(); ++index)
    operation.set(names.at(index), operands.begin()[index].descriptor);
  add(operation.set(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, settings.finalize())
          .set(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, result.descriptor));
  return result;
}

CudnnGraph::Tensor CudnnGraph::matmul(const Tensor& a, const Tensor& b, const std::optional<Tensor>& result) {
  Dims shape = a.layout.shape;
  shape.back() = b.layout.shape.back();
  Tensor product = result ? *result : intermediate(DType::SFloat, Layout::contiguous(shape));
  add(describe(CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR)
          .set(CUDNN_ATTR_OPERATION_MATMUL_ADESC, a.descriptor)
          .set(CUDNN_ATTR_OPERATION_MATMUL_BDESC, b.descriptor)
          .set(CUDNN_ATTR_OPERATION_MATMUL_CDESC, product.descriptor)
          .set(CUDNN_ATTR_OPERATION_MATMUL_DESC,
               describe(CUDNN_BACKEND_MATMUL_DESCRIPTOR)
                   .set(CUDNN_ATTR_MATMUL_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
                   .finalize()));
  return product;
}

CudnnGraph::Tensor CudnnGraph::reduce(cudnnReduceTensorOp_t mode, const Tensor& source) {
  Dims shape = source.layout.shape;
  shape.back() = 1;
  Tensor result = intermediate(DType::SFloat, Layout::contiguous(shape));
  add(describe(CUDNN_BACKEND_OPERATION_REDUCTION_DESCRIPTOR)
          .set(CUDNN_ATTR_OPERATION_REDUCTION_XDESC, source.descriptor)
          .set(CUDNN_ATTR_OPERATION_REDUCTION_YDESC, result.descriptor)
          .set(CUDNN_ATTR_OPERATION_REDUCTION_DESC,
               describe(CUDNN_BACKEND_REDUCTION_DESCRIPTOR)
                   .set(CUDNN_ATTR_REDUCTION_OPERATOR, CUDNN_TYPE_REDUCTION_OPERATOR_TYPE, mode)
                   .set(CUDNN_ATTR_REDUCTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
                   .finalize()));
  return result;
}

CudnnGraph::Tensor CudnnGraph::transposed(const Tensor& source, DType dtype) {
  Tensor result = intermediate(dtype, source.layout.permuted({0, 1, 3, 2}));
  add(describe(CUDNN_BACKEND_OPERATION_RESHAPE_DESCRIPTOR)
          .set(CUDNN_ATTR_OPERATION_RESHAPE_XDESC, source.descriptor)
          .set(CUDNN_ATTR_OPERATION_RESHAPE_YDESC, result.descriptor));
  return result;
}

Networks::Plan CudnnGraph::plan(const Demands& demands) const {
  constexpr std::int64_t most_configurations = 64;
  const Descriptor graph = describe(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
  graph.set(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations_)
      .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, cudnn_->handle());
  if (!graph.try_finalize()) return nullptr;

  for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    const Descriptor heuristics = describe(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    heuristics.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
        .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode);
    if (!heuristics.try_finalize()) continue;
    for (const Descriptor& configuration :
         heuristics.parts(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, most_configurations)) {
      if (!is_acceptable(configuration, demands.allows_tensor_cores)) continue;
      const Descriptor plan = describe(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
      plan.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration)
          .set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, cudnn_->handle());
      if (!plan.try_finalize()) continue;
      const std::int64_t bytes =
          plan.values<std::int64_t>(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1).at(0);
      if (bytes <= demands.most_workspace_bytes)
        return std::make_shared<GraphPlan>(cudnn_, plan, bindings_, scratch_bytes_, bytes);
    }
  }
  return nullptr;
}

}  // namespace curium::detail::cuda
