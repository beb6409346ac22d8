#include "ops/nn/windows.hpp"

#include "array/call.hpp"
#include "curium/error.hpp"
#include "graph/engine_guard.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium::detail {

namespace {

constexpr std::int64_t most_window_length = std::int64_t{1} << 30;

/// Its operands are the source, and perhaps the choices; or those are its second output.
Primitive window_primitive(bool spreads, WindowMode mode, DType dtype, WindowPass pass, bool gives_choices = false) {
  const auto run = [=](Invocation& call) {
    BufferUses buffers{reads(call.input(0)), writes(call.output())};
    if (call.operand_count() > 1) buffers.push_back(reads(call.input(1)));
    if (gives_choices) buffers.push_back(writes(call.output(1)));
    call.submit(std::move(buffers), [=, bound = pass](CallContext& context) mutable {
      bound.source = context.at(0);
      bound.results = context.at(1);
      bound.choices = context.addresses.size() > 2 ? context.at<std::int32_t>(2) : nullptr;
      Networks& networks = context.backend.networks();
      return spreads ? networks.spread_windows(mode, dtype, bound) : networks.take_windows(mode, dtype, bound);
    });
  };
  const std::string_view name =
      mode == WindowMode::Columns ? (spreads ? "fold" : "unfold") : (spreads ? "unpool" : "pool");
  return {name, run, digest_of(mode, digest_of_axes(std::to_array(pass.axes)))};
}

WindowPass pass_over(const WindowAxes& axes, std::int64_t batch, std::int64_t channels) {
  return {nullptr, nullptr, nullptr, batch, channels, {axes[0], axes[1], axes[2]}};
}

std::vector<NodeView> window_operands(const Array& source, const std::optional<Array>& choices) {
  std::vector<NodeView> operands{dense(source)};
  if (choices) operands.push_back(dense(*choices));
  return operands;
}

}  // namespace

WindowAxis WindowSettings::with_windows(std::string_view operation, std::int64_t windows) const {
  if (std::max({length + 2 * padding, extent(), windows}) > most_window_length)
    fail<ArgumentError>("{}: an axis or a window is longer than {}, with its padding", operation, most_window_length);
  if (windows < 1 || length < 1)
    fail<ShapeError>("{}: a window that spans {} does not fit an axis of {} with a padding of {}", operation, extent(),
                     length, padding);
  const auto narrow = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
  return {narrow(length), narrow(windows), narrow(taps), narrow(stride), narrow(padding), narrow(dilation)};
}

std::int64_t setting_of(std::string_view operation, std::string_view name, const Dims& values, std::size_t axis,
                        std::size_t rank, std::int64_t usual, std::int64_t least) {
  if (values.size() > 1 && values.size() != rank)
    fail<ArgumentError>("{}: the {} is {}, but needs one value or {}", operation, name, values, rank);
  const std::int64_t value = values.empty() ? usual : values[values.size() == 1 ? 0 : axis];
  if (value < least || value > most_window_length)
    fail<ArgumentError>("{}: the {} is {}, but must be from {} to {}", operation, name, value, least,
                        most_window_length);
  return value;
}

void check_taps(std::string_view operation, const WindowAxes& axes) {
  if (static_cast<double>(axes[0].taps) * axes[1].taps * axes[2].taps > INT32_MAX)
    fail<ArgumentError>("{}: a window has more than {} elements", operation, INT32_MAX);
}

Dims window_shape(std::int64_t batch, const WindowAxes& axes, std::int32_t WindowAxis::* field, std::int64_t channels) {
  Dims shape{batch, axes[0].*field, axes[1].*field, axes[2].*field, channels};
  checked_size(shape);
  return shape;
}

Array take_windows(WindowMode mode, const WindowAxes& axes, const Array& image, const std::optional<Array>& choices) {
  const EngineGuard guard(engine_of(image));
  const WindowPass pass = pass_over(axes, image.shape()[0], image.shape().back());
  const Dims shape = mode == WindowMode::Columns ? Dims{pass.window_count(), pass.taps(), pass.channels}
                                                 : window_shape(pass.batch, axes, &WindowAxis::windows, pass.channels);
  return call(window_primitive(false, mode, image.dtype(), pass), window_operands(image, choices),
              {image.dtype(), shape});
}

Array spread_windows(WindowMode mode, const WindowAxes& axes, const Array& values,
                     const std::optional<Array>& choices) {
  const EngineGuard guard(engine_of(values));
  WindowPass pass = pass_over(axes, 1, values.shape().back());
  pass.batch = mode == WindowMode::Columns ? values.shape()[0] / pass.window_count() : values.shape()[0];
  return call(window_primitive(true, mode, values.dtype(), pass), window_operands(values, choices),
              {values.dtype(), window_shape(pass.batch, axes, &WindowAxis::length, pass.channels)});
}

std::pair<Array, Array> maxima_and_choices(const WindowAxes& axes, const Array& image) {
  const EngineGuard guard(engine_of(image));
  const WindowPass pass = pass_over(axes, image.shape()[0], image.shape().back());
  const Dims shape = window_shape(pass.batch, axes, &WindowAxis::windows, pass.channels);
  const std::vector<NodePtr> nodes =
      call_nodes(window_primitive(false, WindowMode::Maxima, image.dtype(), pass, true), engine_of(image),
                 window_operands(image, std::nullopt), {{image.dtype(), shape}, {DType::Int32, shape}});
  return {array_of(nodes[0]), array_of(nodes[1])};
}

}  // namespace curium::detail
