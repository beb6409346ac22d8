// Convolutions as cuDNN's graphs.
#include <algorithm>
#include <array>
#include <functional>

#include "backend/cuda/cudnn/graphs.hpp"
#include "types/promotion.hpp"

namespace curium::detail::cuda {

namespace {

struct ConvolutionNames {
  cudnnBackendDescriptorType_t operation;
  std::array<cudnnBackendAttributeName_t, 3> tensors;  ///< by Convolution::Role
  cudnnBackendAttributeName_t settings;
  cudnnBackendAttributeName_t alpha;
  cudnnBackendAttributeName_t beta;
};

#define CURIUM_NAMES(OPERATION, PREFIX, IMAGE, FILTER, WINDOWS)                                                      \
  ConvolutionNames {                                                                                                 \
    CUDNN_BACKEND_OPERATION_CONVOLUTION_##OPERATION##_DESCRIPTOR,                                                    \
        {PREFIX##_##IMAGE, PREFIX##_##FILTER, PREFIX##_##WINDOWS}, PREFIX##_CONV_DESC, PREFIX##_ALPHA, PREFIX##_BETA \
  }
/// By the role of the result.
constexpr std::array convolution_names{
    CURIUM_NAMES(BACKWARD_DATA, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA, DX, W, DY),
    CURIUM_NAMES(BACKWARD_FILTER, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER, X, DW, DY),
    CURIUM_NAMES(FORWARD, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD, X, W, Y)};
#undef CURIUM_NAMES

/// cuDNN wants two axes or three.
std::span<const WindowAxis> axes_of(const Convolution& job) {
  return std::span(job.axes).subspan(job.axes[0] == WindowAxis{} ? 1 : 0);
}

Dims along(std::span<const WindowAxis> axes, const auto& field) {
  Dims values;
  for (const WindowAxis& axis : axes) values.push_back(std::invoke(field, axis));
  return values;
}

/// cuDNN lists the channels second, wherever they lie.
Layout tensor_layout(const Convolution& job, std::int64_t count, std::int64_t channels, const Dims& lengths) {
  Dims shape{count};
  Dims order{0, std::ssize(lengths) + 1};
  for (const std::int64_t length : lengths) {
    order.push_back(std::ssize(shape));
    shape.push_back(length);
  }
  shape.push_back(channels);
  Layout layout = Layout::contiguous(shape).permuted(order);
  return job.has_channels_second ? Layout::contiguous(layout.shape) : layout;
}

/// The same as before the image, if that gives as many windows, since most engines take nothing else.
std::int64_t padding_after(const WindowAxis& axis) {
  const std::int64_t least = std::int64_t{axis.windows - 1} * axis.stride +
                             std::int64_t{axis.taps - 1} * axis.dilation + 1 - axis.length - axis.padding;
  return std::clamp<std::int64_t>(axis.padding, least, least + axis.stride - 1);
}

}  // namespace

Networks::Plan plan_convolution(const std::shared_ptr<const Cudnn>& cudnn, const Convolution& job) {
  const std::span<const WindowAxis> axes = axes_of(job);
  if (std::ranges::any_of(axes, [](const WindowAxis& axis) { return padding_after(axis) < 0; })) return nullptr;
  const DType wide = wide_type(job.dtype);
  const auto result = static_cast<std::size_t>(job.result);
  const ConvolutionNames& names = convolution_names.at(result);
  const std::array layouts{
      tensor_layout(job, job.batch, job.in_channels, along(axes, &WindowAxis::length)),
      tensor_layout(job, job.out_channels, job.in_channels / job.groups, along(axes, &WindowAxis::taps)),
      tensor_layout(job, job.batch, job.out_channels, along(axes, &WindowAxis::windows))};
  if (std::ranges::max(layouts, {}, &Layout::size).size() > INT32_MAX) return nullptr;

  CudnnGraph graph(cudnn);
  const Descriptor settings = graph.describe(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
  settings.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, cudnn_type(wide))
      .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, CUDNN_CROSS_CORRELATION)
      .set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, CUDNN_TYPE_INT64, std::int64_t{std::ssize(axes)})
      .set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, along(axes, &WindowAxis::padding))
      .set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, along(axes, padding_after))
      .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, along(axes, &WindowAxis::dilation))
      .set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, along(axes, &WindowAxis::stride))
      .finalize();

  std::vector<CudnnGraph::Tensor> tensors;
  const Descriptor operation = graph.describe(names.operation);
  for (std::size_t role = 0; role < layouts.size(); ++role) {
    tensors.push_back(role == result && job.has_bias ? graph.intermediate(wide, layouts.at(role))
                                                     : graph.argument(role, job.dtype, layouts.at(role)));
    operation.set(names.tensors.at(role), tensors.back().descriptor);
  }
  const cudnnBackendAttributeType_t factor_type = wide == DType::DFloat ? CUDNN_TYPE_DOUBLE : CUDNN_TYPE_FLOAT;
  graph.add(operation.set(names.settings, settings)
                .set(names.alpha, factor_type, to_element(1, wide))
                .set(names.beta, factor_type, to_element(0, wide)));
  if (job.has_bias) {
    const Layout& layout = layouts.at(result);
    const Layout biases = tensor_layout(job, 1, layout.shape[1], Dims::filled(axes.size(), 1));
    graph.pointwise(CUDNN_POINTWISE_ADD, {tensors[result], graph.argument(layouts.size(), job.dtype, biases)},
                    graph.argument(result, job.dtype, layout), wide);
  }

  // Some engines want a copy of the images, with their channels padded.
  constexpr std::int64_t least_workspace_limit = std::int64_t{1} << 28;
  const std::int64_t workspace_limit =
      least_workspace_limit + 2 * bytes_of(layouts[0].size() + layouts[2].size(), job.dtype);
  return graph.plan(
      {.allows_tensor_cores = job.dtype != DType::SFloat || job.allows_tf32, .most_workspace_bytes = workspace_limit});
}

}  // namespace curium::detail::cuda
