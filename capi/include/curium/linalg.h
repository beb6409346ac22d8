/** @file
 * Linear algebra. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_LINALG_H
#define CURIUM_LINALG_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Products */

/** Numo's `dot`: sums over the last axis of `a`, and the last but one of `b` or its only one. Leading
 *  axes are broadcast. Errors: SHAPE, TYPE; DEVICE if cuBLAS or OpenBLAS is missing. */
CURIUM_API curium_status curium_dot(curium_array a, curium_array b, curium_array* result, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
