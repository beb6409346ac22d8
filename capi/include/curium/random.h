/** @file
 * Random numbers. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_RANDOM_H
#define CURIUM_RANDOM_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Random arrays
 *
 * They come from one Philox4x32-10 stream for the process, and take no memory until they are evaluated. One seed
 * gives the same uniform numbers on every device. */

/** Starts the stream of `*seed`, or if that is NULL, one from the system's entropy. Until it is seeded, each
 *  process has a stream of its own, and so has each forked child. */
CURIUM_API curium_status curium_seed(const uint64_t* seed, curium_call* call);

/** From `low` up to, but without, `high`; for a complex type, each part between those of the bounds.
 *  Errors: TYPE, RANGE; ARGUMENT for an integer type, unless low < high. */
CURIUM_API curium_status curium_array_uniform(curium_dtype dtype, curium_device device, const int64_t* shape,
                                              int32_t rank, const curium_value* low, const curium_value* high,
                                              curium_array* result, curium_call* call);

/** Normal numbers of a float type, or for each part of a complex one. Errors: TYPE, RANGE. */
CURIUM_API curium_status curium_array_normal(curium_dtype dtype, curium_device device, const int64_t* shape,
                                             int32_t rank, const curium_value* mean, double deviation,
                                             curium_array* result, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
