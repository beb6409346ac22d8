#include <algorithm>
#include <bit>

#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/fft.hpp"
#include "graph/engine_guard.hpp"
#include "ops/fft/passes.hpp"
#include "ops/shape/axis_group.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

/// The least even length, of at least `needed`, with no prime factor above 5. Those are the quickest to transform,
/// and since they are few, they share plans.
std::int64_t quick_length(std::int64_t needed) {
  auto best = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(needed));
  for (std::int64_t fives = 2; fives < best; fives *= 5) {
    for (std::int64_t factor = fives; factor < best; factor *= 3) {
      best = std::min<std::int64_t>(best, factor * std::bit_ceil<std::uint64_t>(divide_up(needed, factor)));
    }
  }
  return best;
}

void check_operands(const Array& a, const Array& b) {
  check_signal("fftconvolve", a);
  check_signal("fftconvolve", b);
  check_same_device("fftconvolve", a, b);
  if (a.rank() != b.rank()) {
    fail<ArgumentError>("fftconvolve: shapes {} and {} have different numbers of axes", a.shape(), b.shape());
  }
}

/// The axes that are not convolved are broadcast, as are those of length 1.
void check_lengths(const Dims& a, const Dims& b, const AxisGroup& convolved, ConvolutionMode mode) {
  bool is_shorter = false;
  bool is_longer = false;
  for (std::int64_t axis = 0; axis < std::ssize(a); ++axis) {
    if (std::min(a[axis], b[axis]) == 1) continue;
    if (convolved.contains(axis)) {
      is_shorter |= a[axis] < b[axis];
      is_longer |= a[axis] > b[axis];
    } else if (a[axis] != b[axis]) {
      fail<ShapeError>("fftconvolve: shapes {} and {} do not broadcast on axis {}, which is not convolved", a, b, axis);
    }
  }
  if (mode == ConvolutionMode::Valid && is_shorter && is_longer)
    fail<ArgumentError>("fftconvolve: neither of shapes {} and {} fits within the other", a, b);
}

/// The part of the full convolution that the mode takes along one axis.
Span wanted(std::int64_t a, std::int64_t b, ConvolutionMode mode) {
  switch (mode) {
    case ConvolutionMode::Full: break;
    case ConvolutionMode::Same: return {(b - 1) / 2, (b - 1) / 2 + a};
    case ConvolutionMode::Valid: return {std::min(a, b) - 1, std::max(a, b)};
  }
  return {0, a + b - 1};
}

/// It wraps around at `lengths` along the options' axes, and broadcasts along the others.
Array circular_convolution(const Array& a, const Array& b, const FftOptions& options) {
  if (options.axes.empty()) return a * b;
  if (is_complex(a.dtype())) return ifft(fft(a, options) * fft(b, options), options);
  return irfft(rfft(a, options) * rfft(b, options), options);
}

}  // namespace

Array fftconvolve(const Array& a, const Array& b, ConvolutionMode mode, const Dims& axes) {
  check_operands(a, b);
  const AxisGroup convolved("fftconvolve", a.shape(), axes);
  check_lengths(a.shape(), b.shape(), convolved, mode);
  const DType common = promote(a.dtype(), b.dtype());
  const DType dtype = is_complex(common) ? common : real_type(complex_type(common));

  // Along an axis where one has a single element, convolving is multiplying.
  FftOptions options;
  for (std::size_t axis = 0; axis < a.rank(); ++axis) {
    if (!convolved.contains(axis) || std::min(a.shape()[axis], b.shape()[axis]) == 1) continue;
    options.axes.push_back(static_cast<std::int64_t>(axis));
    options.lengths.push_back(quick_length(a.shape()[axis] + b.shape()[axis] - 1));
  }

  const EngineGuard guard(engine_of(a));
  const Array whole = circular_convolution(a.cast(dtype), b.cast(dtype), options);
  Layout part = whole.impl().layout;
  for (std::size_t axis = 0; axis < a.rank(); ++axis) {
    if (!convolved.contains(axis)) continue;
    const auto [begin, end] = wanted(a.shape()[axis], b.shape()[axis], mode);
    part.offset += begin * part.strides[axis];
    part.shape[axis] = end - begin;
  }
  return with_layout(whole, part).copy();
}

}  // namespace curium
