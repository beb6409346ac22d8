/** @file
 * Fourier transforms. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_FFT_H
#define CURIUM_FFT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Fourier transforms
 *
 * Any length and any layout will do, and no input is changed. Single-precision and half types are transformed in
 * single precision, and all others in double. A GPU uses cuFFT, and the CPU FFTW 3; CURIUM_ERROR_DEVICE names what
 * to install if that is missing. */

typedef int32_t curium_fft_kind;
enum {
  CURIUM_FFT = 0,
  CURIUM_IFFT = 1, /**< divides by the number of points */
  CURIUM_RFFT = 2, /**< of a real signal; along the last of the axes, the first `length / 2 + 1` terms */
  CURIUM_IRFFT = 3 /**< its inverse; unless it is given, the last length is `2 * (terms - 1)` */
};

/** Transforms along the axes, or with none, along all. `lengths` are the signal's along the last `length_count` of
 *  those axes; the input is cut, or padded with zeros, to fit.
 *  Errors: ARGUMENT for an empty array, a repeated axis or a length below 1; DIMENSION; TYPE. */
CURIUM_API curium_status curium_fft(curium_fft_kind kind, curium_array array, const int64_t* axes, int32_t axis_count,
                                    const int64_t* lengths, int32_t length_count, curium_array* result,
                                    curium_call* call);

typedef int32_t curium_convolution_mode;
enum {
  CURIUM_CONVOLVE_FULL = 0, /**< wherever the two overlap */
  CURIUM_CONVOLVE_SAME = 1, /**< the middle of that, in the first array's shape */
  CURIUM_CONVOLVE_VALID = 2 /**< where one lies wholly within the other */
};

/** The linear convolution of two arrays of one rank. It is real unless one of them is complex. Errors: ARGUMENT. */
CURIUM_API curium_status curium_fftconvolve(curium_array a, curium_array b, curium_convolution_mode mode,
                                            curium_array* result, curium_call* call);

/** As that, along some axes; none means all. The others are broadcast. Errors: ARGUMENT, SHAPE, DIMENSION. */
CURIUM_API curium_status curium_fftconvolve_along(curium_array a, curium_array b, curium_convolution_mode mode,
                                                  const int64_t* axes, int32_t axis_count, curium_array* result,
                                                  curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
