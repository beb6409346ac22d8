#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/nn.hpp"
#include "graph/engine_guard.hpp"
#include "ops/nn/operands.hpp"
#include "ops/nn/windows.hpp"
#include "ops/shape/composing.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

double headroom_of(const WindowAxes& axes) {
  return static_cast<double>(scalar::headroom_for(std::int64_t{axes[0].taps} * axes[1].taps * axes[2].taps));
}

/// Sums or choices, or their adjoint. Each is the other's pullback.
Array pooled(bool spreads, const WindowAxes& axes, const Array& source, const std::optional<Array>& choices) {
  const WindowMode mode = choices ? WindowMode::Choices : WindowMode::Sums;
  Array value = untaped([&] {
    if (spreads) return spread_windows(mode, axes, source, choices);
    return choices ? take_windows(mode, axes, source, choices) : take_windows(mode, axes, source) * headroom_of(axes);
  });
  if (!is_taped(source)) return value;
  return record(value, source, [=](const Array& cotangent) { return pooled(!spreads, axes, cotangent, choices); });
}

Array window_maxima(const WindowAxes& axes, const Array& image) {
  if (!is_taped(image)) return take_windows(WindowMode::Maxima, axes, image);
  const auto both = untaped([&] { return maxima_and_choices(axes, image); });
  return record(both.first, image, [axes, choices = both.second](const Array& cotangent) {
    return pooled(true, axes, cotangent, choices);
  });
}

/// For each window, how many of its taps count, times `unit`. A last one may reach past the padding.
Operand window_sizes(const WindowAxes& axes, bool counts_padding, double unit, const Array& like) {
  std::int64_t common = 1;
  std::optional<Array> sizes;
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const WindowAxis& axis = axes.at(index);
    const std::int64_t begin = counts_padding ? -axis.padding : 0;
    const std::int64_t end = axis.length - begin;
    if (-axis.padding >= begin && std::int64_t{axis.windows - 1} * axis.stride - axis.padding + axis.taps <= end) {
      common *= axis.taps;
      continue;
    }
    Dims shape = Dims::filled(axes.size() + 2, 1);
    shape[index + 1] = axis.windows;
    const Array starts = seq(shape, -axis.padding, axis.stride, DType::Int64, like.device());
    const Array own = minimum(starts + axis.taps, end) - maximum(starts, begin);
    sizes = sizes ? *sizes * own : own;
  }
  return sizes ? Operand((*sizes * common).cast(like.dtype()) * unit) : Operand(common * unit);
}

Array window_means(const WindowAxes& axes, const Array& image, bool counts_padding) {
  Array value = untaped([&] {
    const Array sums = take_windows(WindowMode::Sums, axes, image);
    return divide(sums, window_sizes(axes, counts_padding, 1 / headroom_of(axes), sums));
  });
  if (!is_taped(image)) return value;
  return record(value, image, [=](const Array& cotangent) {
    return pooled(true, axes, divide(cotangent, window_sizes(axes, counts_padding, 1, cotangent)), std::nullopt);
  });
}

WindowAxis pool_axis(std::string_view operation, std::int64_t length, const Dims& taps, std::size_t axis,
                     const nn::PoolOptions& options) {
  const auto setting = [&](std::string_view name, const Dims& values, std::int64_t usual, std::int64_t least) {
    return setting_of(operation, name, values, axis, taps.size(), usual, least);
  };
  const WindowSettings own{length, setting("kernel size", taps, 1, 1), setting("stride", options.stride, taps[axis], 1),
                           setting("padding", options.padding, 0, 0), setting("dilation", options.dilation, 1, 1)};
  if (2 * own.padding > own.taps)
    fail<ArgumentError>("{}: a padding of {} is over half of the kernel size, {}", operation, own.padding, own.taps);
  const std::int64_t room = length + 2 * own.padding - own.extent() + (options.rounds_up ? own.stride - 1 : 0);
  const std::int64_t windows = room < 0 ? 0 : room / own.stride + 1;
  // No window starts in the last padding.
  return own.with_windows(
      operation, options.rounds_up && (windows - 1) * own.stride >= length + own.padding ? windows - 1 : windows);
}

Array pool(std::string_view operation, const Array& input, const Dims& taps, const nn::PoolOptions& options,
           const std::function<Array(const WindowAxes&, const Array&)>& compute) {
  check_floats(operation, "input", input);
  const std::size_t rank = taps.size();
  if (rank < 1 || rank > WindowPass::rank)
    fail<ArgumentError>("{}: the kernel size is {}, but needs 1 to 3 values", operation, taps);
  if (input.rank() < rank)
    fail<ShapeError>("{}: the input has shape {}, with too few axes for a window of {}", operation, input.shape(),
                     taps);
  const std::size_t first = input.rank() - rank;
  WindowAxes axes;
  Dims shape = input.shape();
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const WindowAxis own = pool_axis(operation, shape[first + axis], taps, axis, options);
    axes.at(axes.size() - rank + axis) = own;
    shape[first + axis] = own.windows;
  }
  check_taps(operation, axes);
  if (input.size() == 0) return zeros(shape, input.dtype(), input.device());

  // Unless the channels lie last, each is one more image of the batch.
  const EngineGuard guard(engine_of(input));
  const bool has_channels = first > 0 && lies_last(input, first - 1);
  const std::size_t last = input.rank() - 1;
  const std::size_t channel_axis = has_channels ? first - 1 : last;
  const std::int64_t channels = has_channels ? shape[channel_axis] : 1;
  const Dims image_shape =
      window_shape(product({shape.begin(), first}) / channels, axes, &WindowAxis::length, channels);
  const Array values = compute(axes, in_shape(moved_axis(input, channel_axis, last), image_shape));
  std::rotate(shape.begin() + channel_axis, shape.begin() + channel_axis + 1, shape.end());
  return as_result(moved_axis(in_shape(values, shape), last, channel_axis));
}

}  // namespace

Array nn::max_pool(const Array& input, const Dims& taps, const PoolOptions& options) {
  return pool("max_pool", input, taps, options, window_maxima);
}

Array nn::avg_pool(const Array& input, const Dims& taps, const PoolOptions& options, bool counts_padding) {
  if (std::ranges::count(options.dilation, 1) != std::ssize(options.dilation))
    throw ArgumentError("avg_pool takes no dilation");
  return pool("avg_pool", input, taps, options, [&](const WindowAxes& axes, const Array& image) {
    // A window is added up in turn, which drifts in single precision if it is large.
    constexpr std::int64_t most_taps_as_singles = 64;
    const Array terms = checked_size(taps) > most_taps_as_singles ? image.cast(DType::DFloat) : widened(image);
    return window_means(axes, terms, counts_padding).cast(image.dtype());
  });
}

}  // namespace curium
