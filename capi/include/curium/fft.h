/** @file
 * Fourier transforms. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_FFT_H
#define CURIUM_FFT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
