/** @file
 * Functions that are composed of other operations. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_FUNCTIONS_H
#define CURIUM_FUNCTIONS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Each is shown with its arguments. One with a question mark may be CURIUM_VALUE_NONE. Counts, axes, element types and
 *  devices are CURIUM_VALUE_INTEGER. */
typedef int32_t curium_function;
enum {
  /** (array, least?, most?): the elements, limited by value. An integer type becomes CURIUM_DFLOAT if a bound may have
   * a fraction. Errors: OPERATION if a lower bound is above its upper one. */
  CURIUM_FUNCTION_CLIP = 0,
  /** (first, last, count, dtype, device): evenly spaced numbers, with exact ends. */
  CURIUM_FUNCTION_LINSPACE = 1,
  /** (rows, ddof, fweights?, aweights?): the covariance of a matrix's rows, or the variance of a vector. */
  CURIUM_FUNCTION_COV = 2
};

/** Computes a function of `count` arguments. Errors: ARGUMENT if they do not fit it; SHAPE, DIMENSION, TYPE. */
CURIUM_API curium_status curium_compute(curium_function function, const curium_value* arguments, int32_t count,
                                        curium_array* result, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
