#include "ops/nn/unfolding.hpp"

#include "curium/arranging.hpp"
#include "curium/elementwise.hpp"
#include "curium/shaping.hpp"
#include "device/caller.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/nn/operands.hpp"
#include "ops/nn/windows.hpp"
#include "ops/shape/composing.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

namespace {

using Role = Convolution::Role;

/// The three operands as stacks of matrices, with one for each group of channels.
class Unfolded {
 public:
  Unfolded(const Convolution& job, const ConvolutionOperands& operands)
      : job_(job),
        operands_(operands),
        points_(product(window_shape(job.batch, job.axes, &WindowAxis::windows, 1))),
        taps_(product(window_shape(1, job.axes, &WindowAxis::taps, 1))) {}

  std::int64_t column_size() const { return taps_ * job_.in_channels; }
  std::int64_t points() const { return points_; }

  Array result() const {
    const auto product_of = [&](const Array& a, const Array& b) {
      return linalg::matmul(a, b, precision_for(job_.allows_tf32));
    };
    const Dims shape = shape_of(job_, job_.result);
    if (job_.result == Role::Windows)
      return in_shape(transpose(product_of(columns(), transposed(filters())), {1, 0, 2}), shape);
    if (job_.result == Role::Filter) return in_shape(product_of(transposed(windows()), columns()), shape);
    const Array parts = in_shape(product_of(windows(), filters()), {job_.groups, points_, taps_, group_size()});
    const Array all = in_shape(transpose(parts, {1, 2, 0, 3}), {points_, taps_, job_.in_channels});
    return is_pointwise() ? in_shape(all, shape) : spread_windows(WindowMode::Columns, job_.axes, all);
  }

 private:
  const Array& operand(Role role) const {
    return operands_.at(static_cast<std::size_t>(role)).value();  // NOLINT(bugprone-unchecked-optional-access)
  }
  std::int64_t group_size() const { return job_.in_channels / job_.groups; }

  bool is_pointwise() const {
    return std::ranges::all_of(job_.axes,
                               [](const WindowAxis& axis) { return axis == WindowAxis{axis.length, axis.length}; });
  }

  Array columns() const {
    const Array all =
        is_pointwise() ? operand(Role::Image) : take_windows(WindowMode::Columns, job_.axes, operand(Role::Image));
    const Array by_group = transpose(in_shape(all, {points_, taps_, job_.groups, group_size()}), {2, 0, 1, 3});
    return in_shape(by_group, {job_.groups, points_, taps_ * group_size()});
  }
  Array filters() const {
    return in_shape(operand(Role::Filter), {job_.groups, job_.out_channels / job_.groups, taps_ * group_size()});
  }
  Array windows() const {
    return transpose(in_shape(operand(Role::Windows), {points_, job_.groups, job_.out_channels / job_.groups}),
                     {1, 0, 2});
  }

  const Convolution& job_;
  const ConvolutionOperands& operands_;
  std::int64_t points_;
  std::int64_t taps_;
};

/// The result for some of the windows along one axis, where the batch is axis 0, and the part of the image that they
/// cover.
struct ConvolutionPart {
  Array result;
  Span image;
};

ConvolutionPart convolve_part(Convolution job, ConvolutionOperands operands, std::size_t axis, Span windows) {
  Span image = windows;
  if (axis == 0) {
    job.batch = windows.end - windows.begin;
  } else {
    WindowAxis& own = job.axes.at(axis - 1);
    const std::int64_t start = windows.begin * own.stride - own.padding;
    const std::int64_t end =
        (windows.end - 1) * own.stride - own.padding + std::int64_t{own.taps - 1} * own.dilation + 1;
    image.begin = std::clamp<std::int64_t>(start, 0, own.length - 1);
    image.end = std::clamp<std::int64_t>(end, image.begin + 1, own.length);
    own.padding = static_cast<std::int32_t>(image.begin - start);
    own.length = static_cast<std::int32_t>(image.end - image.begin);
    own.windows = static_cast<std::int32_t>(windows.end - windows.begin);
  }
  for (const auto& [role, span] : {std::pair(Role::Image, image), std::pair(Role::Windows, windows)}) {
    if (std::optional<Array>& operand = operands.at(static_cast<std::size_t>(role)))
      operand = (*operand)[along_axis(axis, Range{.first = span.begin, .last = span.end - 1})];
  }
  return {convolve_by_unfolding(job, operands).evaluate(), image};
}

}  // namespace

Dims shape_of(const Convolution& job, Role role) {
  if (role == Role::Image) return window_shape(job.batch, job.axes, &WindowAxis::length, job.in_channels);
  if (role == Role::Windows) return window_shape(job.batch, job.axes, &WindowAxis::windows, job.out_channels);
  return window_shape(job.out_channels, job.axes, &WindowAxis::taps, job.in_channels / job.groups);
}

Array convolve_by_unfolding(const Convolution& job, const ConvolutionOperands& operands) {
  const Unfolded unfolded(job, operands);
  const Array& any = (operands[0] ? operands[0] : operands[1]).value();  // NOLINT(bugprone-unchecked-optional-access)
  if (unfolded.points() <= std::max<std::int64_t>(tile_size(engine_of(any)) / unfolded.column_size(), 1))
    return unfolded.result();

  before_blocking();
  const Dims windows = shape_of(job, Role::Windows);
  const std::size_t axis =
      std::ranges::find_if(windows, [](std::int64_t length) { return length > 1; }) - windows.begin();
  const std::int64_t middle = windows[axis] / 2;
  const std::array parts{convolve_part(job, operands, axis, {0, middle}),
                         convolve_part(job, operands, axis, {middle, windows[axis]})};
  if (job.result == Role::Filter) return parts[0].result + parts[1].result;
  if (job.result == Role::Windows || axis == 0)
    return concatenate({parts[0].result, parts[1].result}, static_cast<std::int64_t>(axis));
  const auto in_place = [&](const ConvolutionPart& part) {
    Dims before = Dims::filled(windows.size(), 0);
    Dims after = before;
    before[axis] = part.image.begin;
    after[axis] = job.axes.at(axis - 1).length - part.image.end;
    return pad(part.result, before, after);
  };
  return in_place(parts[0]) + in_place(parts[1]);
}

}  // namespace curium::detail
