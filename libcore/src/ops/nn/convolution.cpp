#include "array/memoized.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/nn.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "graph/engine_guard.hpp"
#include "ops/nn/operands.hpp"
#include "ops/nn/planned.hpp"
#include "ops/nn/unfolding.hpp"
#include "ops/nn/windows.hpp"
#include "ops/shape/composing.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

using Role = Convolution::Role;

/// Dense from a multiple of 16 bytes. A copy is made here, once, so that the pullback has it too.
Array packed(const Array& array) {
  return array.is_contiguous() && bytes_of(array.impl().layout.offset, array.dtype()) % 16 == 0 ? array : array.copy();
}

// Between the axes of an operand, with its channels last, and their order in memory.
Array in_memory_order(const Convolution& job, const Array& array) {
  return job.has_channels_second ? moved_axis(array, 4, 1) : array;
}
Array with_channels_last(const Convolution& job, const Array& stored) {
  return job.has_channels_second ? moved_axis(stored, 1, 4) : stored;
}

Array packed_for(const Convolution& job, const Array& array) {
  return with_channels_last(job, packed(in_memory_order(job, array)));
}

Dims stored_shape(const Convolution& job) {
  Dims shape = shape_of(job, job.result);
  if (job.has_channels_second) std::rotate(shape.begin() + 1, shape.end() - 1, shape.end());
  return shape;
}

// These two give the result in its order in memory.

std::optional<Array> planned_convolution(Engine& engine, Convolution job, const ConvolutionOperands& operands,
                                         const std::optional<Array>& bias) {
  job.has_bias = bias.has_value();
  const Networks::Plan plan =
      engine.capabilities.has_network_plans ? engine.backend().networks().plan_convolution(job) : nullptr;
  if (!plan) return std::nullopt;
  std::vector<PlanSlot> slots;
  for (const std::optional<Array>& operand : operands)
    slots.push_back(operand ? PlanSlot(node_view(*operand)) : PlanSlot(Output{job.dtype, stored_shape(job)}));
  if (bias) slots.emplace_back(node_view(packed(*bias)));
  return call_plan("convolution", plan, slots, digest_of(job.result, job.allows_tf32, digest_of_axes(job.axes)))
      .front();
}

/// Without tensor cores, the kernels that give the image in a fixed order are half as fast as the forward ones. At a
/// stride of 1, those give it too, from a mirrored filter.
bool is_mirrored_forward(const Convolution& job) {
  return job.result == Role::Image && job.has_channels_second && job.groups == 1 &&
         std::ranges::all_of(job.axes, [](const WindowAxis& axis) {
           return axis.stride == 1 && axis.padding <= (axis.taps - 1) * axis.dilation;
         });
}

std::pair<Convolution, ConvolutionOperands> mirrored(Convolution job, const Array& filter, const Array& windows) {
  job.result = Role::Windows;
  std::swap(job.in_channels, job.out_channels);
  for (WindowAxis& axis : job.axes) {
    std::swap(axis.length, axis.windows);
    axis.padding = (axis.taps - 1) * axis.dilation - axis.padding;
  }
  return {job,
          {windows, packed_for(job, transpose(filter[{all, reversed, reversed, reversed, all}], {4, 1, 2, 3, 0}))}};
}

Array untaped_convolution(Engine& engine, Convolution job, ConvolutionOperands operands,
                          const std::optional<Array>& bias) {
  if (const auto [image, filter, windows] = operands; is_mirrored_forward(job) && filter && windows)
    std::tie(job, operands) = mirrored(job, *filter, *windows);
  const bool is_empty = job.batch == 0 || job.in_channels == 0 || job.out_channels == 0;
  if (is_half(job.dtype)) {
    if (const auto result = is_empty ? std::nullopt : planned_convolution(engine, job, operands, bias)) return *result;
    for (std::optional<Array>& operand : operands) {
      if (operand) operand = widened(*operand);
    }
    job.allows_tf32 = true;  // which holds every number of a half type
    const DType dtype = std::exchange(job.dtype, DType::SFloat);
    return untaped_convolution(engine, job, operands, bias ? std::optional(widened(*bias)) : std::nullopt).cast(dtype);
  }
  std::optional<Array> result = is_empty ? zeros(stored_shape(job), job.dtype, engine.device())
                                         : planned_convolution(engine, job, operands, std::nullopt);
  if (!result) result = in_memory_order(job, convolve_by_unfolding(job, operands));
  if (bias) return *result + in_memory_order(job, in_shape(*bias, {1, 1, 1, 1, bias->size()}));
  return result->is_view() ? result->copy() : *result;
}

/// The cotangent of each operand is another of the three products, with the result's cotangent in the result's role.
Array convolved(const Convolution& job, ConvolutionOperands operands, const std::optional<Array>& bias) {
  for (std::optional<Array>& operand : operands) {
    if (operand) operand = packed_for(job, *operand);
  }
  const std::array inputs{or_constant(operands[0]), or_constant(operands[1]), or_constant(operands[2]),
                          or_constant(bias)};
  Engine& engine = engine_of(*inputs[job.result == Role::Image ? 1 : 0].array());
  const EngineGuard guard(engine);
  Array value = untaped([&] { return untaped_convolution(engine, job, operands, bias); });
  if (!is_any_taped(inputs)) return with_channels_last(job, value);

  Pullback pullback = [job, kept = std::array{saved(operands[0]), saved(operands[1]), saved(operands[2])}](
                          const Array& cotangent, const std::vector<bool>& wanted) {
    const Array g = with_channels_last(job, packed(cotangent));
    store_for_reuse(g);
    Cotangents cotangents(wanted.size());
    for (std::size_t role = 0; role < kept.size(); ++role) {
      if (!wanted[role]) continue;
      ConvolutionOperands others;
      std::ranges::transform(kept, others.begin(),
                             [&](const std::optional<Saved>& operand) { return operand ? **operand : g; });
      others.at(role).reset();
      Convolution adjoint = job;
      adjoint.result = static_cast<Role>(role);
      cotangents[role] = convolved(adjoint, others, std::nullopt);
    }
    if (wanted.back()) cotangents.back() = sum(widened(g), {.axes = {0, 1, 2, 3}});
    start_now(std::array{cotangents[static_cast<std::size_t>(Role::Filter)], cotangents.back()});
    return cotangents;
  };
  return with_channels_last(job, record_result(value, inputs, [&](const Array& /*result*/) { return pullback; }));
}

/// One call of conv or conv_transpose, whose input is the image or else the windows' values.
class ConvolutionCall {
 public:
  ConvolutionCall(std::string_view operation, Role result, const Array& input, const Array& weight,
                  const nn::ConvOptions& options)
      : operation_(operation), input_(input), weight_(weight), options_(options), rank_(weight.rank() - 2) {
    check_floats(operation, "input", input);
    check_floats(operation, "weight", weight);
    check_same_device(operation, input, weight);
    if (weight.rank() < 3 || rank_ > WindowPass::rank || input.rank() + 1 < weight.rank() ||
        input.rank() > weight.rank()) {
      fail<ShapeError>(
          "{}: an input of shape {} does not fit a weight of shape {}; each has two axes and then 1 to 3 lengths",
          operation, input.shape(), weight.shape());
    }
    const std::int64_t groups = setting_of(operation, "number of groups", {options.groups}, 0, 1, 1, 1);
    if (weight.shape()[0] % groups != 0)
      fail<ShapeError>("{}: a weight of shape {} does not divide into {} groups", operation, weight.shape(), groups);
    job_ = {.result = result,
            .dtype = promote(input.dtype(), weight.dtype()),
            .batch = channel_axis() == 1 ? input.shape()[0] : 1,
            .in_channels = weight.shape()[1] * groups,
            .out_channels = weight.shape()[0],
            .groups = groups,
            .axes = {},
            .allows_tf32 = options.allows_tf32};
    // Tensor cores want the channels last, and a GPU's other kernels want them second.
    job_.has_channels_second = engine_of(input).capabilities.has_network_plans && !is_half(job_.dtype) &&
                               !(job_.dtype == DType::SFloat && options.allows_tf32);
    if (const std::int64_t needed = shape_of(job_, input_role()).back(); input.shape()[channel_axis()] != needed) {
      fail<ShapeError>("{}: the input of shape {} has {} channels, but a weight of shape {} in {} group(s) takes {}",
                       operation, input.shape(), input.shape()[channel_axis()], weight.shape(), groups, needed);
    }
  }

  std::size_t rank() const { return rank_; }

  std::int64_t setting(std::string_view name, const Dims& values, std::size_t axis, std::int64_t least) const {
    return setting_of(operation_, name, values, axis, rank_, least, least);
  }

  /// With the input's length.
  WindowSettings settings(std::size_t axis) const {
    return {input_.shape()[channel_axis() + 1 + axis], setting("kernel size", {weight_.shape()[2 + axis]}, axis, 1),
            setting("stride", options_.stride, axis, 1), setting("padding", options_.padding, axis, 0),
            setting("dilation", options_.dilation, axis, 1)};
  }

  void set(std::size_t axis, const WindowSettings& settings, std::int64_t windows) {
    job_.axes.at(job_.axes.size() - rank_ + axis) = settings.with_windows(operation_, windows);
  }

  Array result(const std::optional<Array>& bias) const {
    check_taps(operation_, job_.axes);
    const Dims full_shape = shape_of(job_, job_.result);
    check_parameter(operation_, "bias", bias, {full_shape.back()}, input_);
    const EngineGuard guard(engine_of(input_));
    ConvolutionOperands operands;
    operands.at(static_cast<std::size_t>(input_role())) = arranged(input_, channel_axis(), input_role());
    operands.at(static_cast<std::size_t>(Role::Filter)) =
        memoized({&weight_}, digest_of("filter", job_.dtype, job_.has_channels_second),
                 [&] { return packed_for(job_, arranged(weight_, 1, Role::Filter)); });
    const Array value = convolved(job_, operands, bias ? std::optional(bias->cast(job_.dtype)) : std::nullopt);

    Dims shape = channel_axis() == 1 ? Dims{job_.batch} : Dims{};
    for (const std::int64_t length : std::span(full_shape).last(rank_ + 1)) shape.push_back(length);
    return as_result(moved_axis(in_shape(value, shape), shape.size() - 1, channel_axis()));
  }

 private:
  std::size_t channel_axis() const { return input_.rank() - rank_ - 1; }
  Role input_role() const { return job_.result == Role::Image ? Role::Windows : Role::Image; }

  Array arranged(const Array& array, std::size_t channels, Role role) const {
    return in_shape(moved_axis(array, channels, array.rank() - 1).cast(job_.dtype), shape_of(job_, role));
  }

  std::string_view operation_;
  const Array& input_;
  const Array& weight_;
  const nn::ConvOptions& options_;
  std::size_t rank_;
  Convolution job_{};
};

}  // namespace

Array nn::conv(const Array& input, const Array& weight, const std::optional<Array>& bias, const ConvOptions& options) {
  ConvolutionCall call("conv", Role::Windows, input, weight, options);
  for (std::size_t axis = 0; axis < call.rank(); ++axis) {
    WindowSettings own = call.settings(axis);
    if (options.pads_to_same && own.stride != 1)
      fail<ArgumentError>("conv: padding to the same lengths needs a stride of 1, not {}", own.stride);
    if (options.pads_to_same) own.padding = (own.extent() - 1) / 2;
    const std::int64_t room = own.length + 2 * own.padding - own.extent();
    call.set(axis, own, options.pads_to_same ? own.length : room < 0 ? 0 : room / own.stride + 1);
  }
  return call.result(bias);
}

Array nn::conv_transpose(const Array& input, const Array& weight, const std::optional<Array>& bias,
                         const ConvOptions& options, const Dims& output_padding) {
  if (options.pads_to_same) throw ArgumentError("conv_transpose takes only numbers as its padding");
  ConvolutionCall call("conv_transpose", Role::Image, input, weight, options);
  for (std::size_t axis = 0; axis < call.rank(); ++axis) {
    WindowSettings own = call.settings(axis);
    const std::int64_t extra = call.setting("output padding", output_padding, axis, 0);
    if (extra >= std::max(own.stride, own.dilation))
      fail<ArgumentError>("conv_transpose: an output padding of {} is not less than the stride or the dilation", extra);
    const std::int64_t windows = call.setting("input's length", {own.length}, axis, 1);
    own.length = (windows - 1) * own.stride + own.extent() - 2 * own.padding + extra;
    if (own.length < 1) fail<ShapeError>("conv_transpose: a padding of {} leaves nothing of an axis", own.padding);
    call.set(axis, own, windows);
  }
  return call.result(bias);
}

}  // namespace curium
