#include "curium/fft.hpp"

#include <array>

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

curium_status curium_fft(curium_fft_kind kind, curium_array array, const int64_t* axes, int32_t axis_count,
                         const int64_t* lengths, int32_t length_count, curium_array* result, curium_call* call) {
  static constexpr std::array transforms{fft, ifft, rfft, irfft};
  return give_handle(result, call, [&] {
    return transforms.at(enum_of<std::size_t>(kind, transforms.size(), "transform"))(
        array_at(array), {dims_from(axes, axis_count, "axes"), dims_from(lengths, length_count, "lengths")});
  });
}

curium_status curium_fftconvolve(curium_array a, curium_array b, curium_convolution_mode mode, curium_array* result,
                                 curium_call* call) {
  return curium_fftconvolve_along(a, b, mode, nullptr, 0, result, call);
}

curium_status curium_fftconvolve_along(curium_array a, curium_array b, curium_convolution_mode mode,
                                       const int64_t* axes, int32_t axis_count, curium_array* result,
                                       curium_call* call) {
  return give_handle(result, call, [&] {
    return fftconvolve(array_at(a), array_at(b),
                       enum_of<ConvolutionMode>(mode, convolution_mode_count, "convolution mode"),
                       dims_from(axes, axis_count, "axes"));
  });
}
