#include <algorithm>
#include <span>
#include <string_view>

#include "array/tape.hpp"
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/fft.hpp"
#include "graph/engine_guard.hpp"
#include "ops/fft/passes.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

using Kind = FourierBatch::Kind;

/// One call's checked axes, and the shape of its signal.
class Transform {
 public:
  Transform(std::string_view name, Kind kind, const Array& input, const FftOptions& options)
      : name_(name), kind_(kind), shape_(input.shape()) {
    check_signal(name, input);
    set_axes(options.axes);
    set_lengths(options.lengths);
  }

  Array apply(const Array& input) const {
    const EngineGuard guard(engine_of(input));
    const DType dtype = complex_type(input.dtype());
    const Array result = unarranged(input, dtype);
    return result.is_view() || result.is(input) ? result.copy() : result;
  }

 private:
  void set_axes(const Dims& given) {
    for (const std::int64_t axis : given) {
      const auto checked = static_cast<std::int64_t>(checked_axis(name_, axis, shape_.size()));
      if (std::ranges::count(axes_, checked) > 0) fail<ArgumentError>("{}: axes {} name one twice", name_, given);
      axes_.push_back(checked);
    }
    for (std::int64_t axis = 0; given.empty() && axis < std::ssize(shape_); ++axis) axes_.push_back(axis);
  }

  void set_lengths(const Dims& given) {
    if (given.size() > axes_.size()) fail<ArgumentError>("{}: lengths {} are more than axes {}", name_, given, axes_);
    if (kind_ == Kind::ToReal && given.empty()) {
      std::int64_t& length = shape_[axes_.back()];
      if (length == 1) fail<ArgumentError>("{}: one term gives a signal of length 0; say what length it has", name_);
      length = 2 * (length - 1);
    }
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (given[i] < 1) fail<ArgumentError>("{}: a length must be at least 1, not {}", name_, given[i]);
      shape_[axes_[axes_.size() - given.size() + i]] = given[i];
    }
    checked_size(shape_);
  }

  Dims spectrum_shape() const {
    Dims shape = shape_;
    if (kind_ == Kind::FromReal || kind_ == Kind::ToReal) shape[axes_.back()] = half_spectrum(shape[axes_.back()]);
    return shape;
  }

  Dims lengths_along(std::span<const std::int64_t> axes) const {
    Dims lengths;
    for (const std::int64_t axis : axes) lengths.push_back(shape_[axis]);
    return lengths;
  }

  double inverse_scale() const { return 1.0 / static_cast<double>(product(lengths_along(axes_))); }

  /// The result may be a view, or the input itself.
  Array unarranged(const Array& input, DType dtype) const {
    const bool halves = shape_[axes_.back()] > 1;
    switch (kind_) {
      case Kind::Forward: break;
      case Kind::Inverse: return passes(kind_, resized(input.cast(dtype), shape_), axes_) * inverse_scale();
      case Kind::FromReal:
        if (halves) return passes(kind_, resized(input.cast(real_type(dtype)), shape_), axes_);
        break;
      case Kind::ToReal: {
        const auto others = std::span(axes_).first(axes_.size() - 1);
        const Array terms = passes(Kind::Inverse, resized(input.cast(dtype), spectrum_shape()), others);
        return halves ? to_real(terms) : real(terms) * inverse_scale();
      }
    }
    return passes(Kind::Forward, resized(input.cast(dtype), shape_), axes_);
  }

  /// From the last of the axes to the first, as many at a time as a back end takes.
  Array passes(Kind kind, Array array, std::span<const std::int64_t> axes) const {
    Dims long_axes;
    std::ranges::copy_if(axes, std::back_inserter(long_axes), [&](std::int64_t axis) { return shape_[axis] > 1; });
    if (!long_axes.empty()) std::sort(long_axes.begin(), long_axes.end() - (kind == Kind::FromReal ? 1 : 0));
    for (std::span<const std::int64_t> left = long_axes; !left.empty();) {
      const auto taken = left.last(std::min(left.size(), max_fourier_rank));
      array = fourier_pass(kind, array, taken, lengths_along(taken));
      left = left.first(left.size() - taken.size());
      if (kind == Kind::FromReal) kind = Kind::Forward;
    }
    return array;
  }

  /// cuFFT's result is undefined unless the terms that mirror themselves are real. Making them so, and scaling,
  /// fuse into the copy that this kind of batch needs anyway.
  Array to_real(const Array& terms) const {
    const std::int64_t axis = axes_.back();
    Dims line = Dims::filled(shape_.size(), 1);
    line[axis] = terms.shape()[axis];
    const Array doubled = seq(line, 0, 2, DType::Int64, terms.device());
    const Array imaginary = where((doubled == 0) | (doubled == shape_[axis]), 0, imag(terms) * inverse_scale());
    return fourier_pass(Kind::ToReal, make_complex(real(terms) * inverse_scale(), imaginary), {&axis, 1},
                        {shape_[axis]});
  }

  std::string_view name_;
  Kind kind_;
  Dims shape_;
  Dims axes_;
};

}  // namespace

Array fft(const Array& signal, const FftOptions& options) {
  refuse_derivative("fft", signal);
  return Transform("fft", Kind::Forward, signal, options).apply(signal);
}

Array ifft(const Array& spectrum, const FftOptions& options) {
  refuse_derivative("ifft", spectrum);
  return Transform("ifft", Kind::Inverse, spectrum, options).apply(spectrum);
}

Array rfft(const Array& signal, const FftOptions& options) {
  if (is_complex(signal.dtype())) fail<TypeError>("rfft is not defined for {}; use fft", signal.dtype());
  refuse_derivative("rfft", signal);
  return Transform("rfft", Kind::FromReal, signal, options).apply(signal);
}

Array irfft(const Array& spectrum, const FftOptions& options) {
  refuse_derivative("irfft", spectrum);
  return Transform("irfft", Kind::ToReal, spectrum, options).apply(spectrum);
}

}  // namespace curium
