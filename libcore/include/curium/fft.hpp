// Discrete Fourier transforms, of any length and any layout. Single-precision and half types are transformed in single
// precision, and all others in double. An inverse divides by the number of points. No input is changed.
#pragma once

#include <cstdint>

#include "curium/array.hpp"

namespace curium {

struct FftOptions {
  /// The axes to transform; negative ones count from the last. None means all of them.
  Dims axes = {};
  /// The signal's lengths along the last so many of those axes. The input is cut, or padded with zeros, to fit.
  Dims lengths = {};
};

Array fft(const Array& signal, const FftOptions& options = {});
Array ifft(const Array& spectrum, const FftOptions& options = {});

/// Of a real signal. Along the last of the axes it gives the first `length / 2 + 1` terms, which the rest mirror.
Array rfft(const Array& signal, const FftOptions& options = {});

/// The inverse of `rfft`. Unless it is given, the last length is the even one, `2 * (terms - 1)`.
/// Imaginary parts that no real signal could have are ignored.
Array irfft(const Array& spectrum, const FftOptions& options = {});

/// Which part of a convolution to give. The numbers are those of the C ABI.
enum class ConvolutionMode : std::uint8_t {
  Full,   ///< wherever the two overlap
  Same,   ///< the middle of that, in the first array's shape
  Valid,  ///< where one lies wholly within the other
};

inline constexpr int convolution_mode_count = static_cast<int>(ConvolutionMode::Valid) + 1;

/// The linear convolution of two arrays of one rank. It is real unless one of them is complex.
/// No axes means all of them. The others are broadcast.
Array fftconvolve(const Array& a, const Array& b, ConvolutionMode mode = ConvolutionMode::Full, const Dims& axes = {});

}  // namespace curium
