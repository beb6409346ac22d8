/** @file
 * Computing with arrays. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_OPERATIONS_H
#define CURIUM_OPERATIONS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Element-wise operations */

typedef int32_t curium_op;
enum {
  CURIUM_OP_ADD = 0,
  CURIUM_OP_SUBTRACT = 1,
  CURIUM_OP_MULTIPLY = 2,
  CURIUM_OP_DIVIDE = 3, /**< integers truncate, as in C */
  CURIUM_OP_MODULO = 4, /**< has the sign of the dividend, as in C */
  CURIUM_OP_POWER = 5,
  CURIUM_OP_NEGATE = 6,
  CURIUM_OP_ABS = 7,
  CURIUM_OP_SQUARE = 8,
  CURIUM_OP_RECIPROCAL = 9,
  CURIUM_OP_SIGN = 10,
  CURIUM_OP_FLOOR = 11,
  CURIUM_OP_CEIL = 12,
  CURIUM_OP_ROUND = 13, /**< halves go away from zero */
  CURIUM_OP_TRUNC = 14,
  CURIUM_OP_RINT = 15,     /**< halves go to even */
  CURIUM_OP_FRACTION = 16, /**< x - trunc(x) */
  CURIUM_OP_COPYSIGN = 17,
  CURIUM_OP_MINIMUM = 18,        /**< passes over NaN */
  CURIUM_OP_MAXIMUM = 19,        /**< passes over NaN */
  CURIUM_OP_MINIMUM_OR_NAN = 20, /**< returns NaN if either is */
  CURIUM_OP_MAXIMUM_OR_NAN = 21, /**< returns NaN if either is */
  CURIUM_OP_EQUAL = 22,
  CURIUM_OP_NOT_EQUAL = 23,
  CURIUM_OP_LESS = 24,
  CURIUM_OP_LESS_EQUAL = 25,
  CURIUM_OP_GREATER = 26,
  CURIUM_OP_GREATER_EQUAL = 27,
  CURIUM_OP_NEARLY_EQUAL = 28, /**< to within rounding */
  CURIUM_OP_IS_NAN = 29,
  CURIUM_OP_IS_INF = 30,
  CURIUM_OP_IS_POS_INF = 31,
  CURIUM_OP_IS_NEG_INF = 32,
  CURIUM_OP_IS_FINITE = 33,
  CURIUM_OP_SIGN_BIT = 34,
  CURIUM_OP_BIT_AND = 35,
  CURIUM_OP_BIT_OR = 36,
  CURIUM_OP_BIT_XOR = 37,
  CURIUM_OP_BIT_NOT = 38,
  CURIUM_OP_SHIFT_LEFT = 39,
  CURIUM_OP_SHIFT_RIGHT = 40,
  CURIUM_OP_WHERE = 41, /**< mask, value if true, value if false */
  CURIUM_OP_REAL = 42,
  CURIUM_OP_IMAG = 43,
  CURIUM_OP_ARG = 44,
  CURIUM_OP_CONJ = 45,
  CURIUM_OP_MAKE_COMPLEX = 46, /**< real part, imaginary part */
  CURIUM_OP_MANTISSA = 47,     /**< of frexp */
  CURIUM_OP_EXPONENT = 48,     /**< of frexp, as Int32 */
  CURIUM_OP_SQRT = 49,
  CURIUM_OP_CBRT = 50,
  CURIUM_OP_EXP = 51,
  CURIUM_OP_EXP2 = 52,
  CURIUM_OP_EXP10 = 53,
  CURIUM_OP_EXPM1 = 54,
  CURIUM_OP_LOG = 55,
  CURIUM_OP_LOG2 = 56,
  CURIUM_OP_LOG10 = 57,
  CURIUM_OP_LOG1P = 58,
  CURIUM_OP_SIN = 59,
  CURIUM_OP_COS = 60,
  CURIUM_OP_TAN = 61,
  CURIUM_OP_ASIN = 62,
  CURIUM_OP_ACOS = 63,
  CURIUM_OP_ATAN = 64,
  CURIUM_OP_SINH = 65,
  CURIUM_OP_COSH = 66,
  CURIUM_OP_TANH = 67,
  CURIUM_OP_ASINH = 68,
  CURIUM_OP_ACOSH = 69,
  CURIUM_OP_ATANH = 70,
  CURIUM_OP_SINC = 71, /**< sin(x) / x */
  CURIUM_OP_ERF = 72,
  CURIUM_OP_ERFC = 73,
  CURIUM_OP_ATAN2 = 74,
  CURIUM_OP_HYPOT = 75,
  CURIUM_OP_LDEXP = 76,
  CURIUM_OP_LGAMMA = 77,
  CURIUM_OP_TGAMMA = 78,
  CURIUM_OP_ERFINV = 79
};

/** An operation's name (static, in lower case), how many operands it takes, and whether it is a maths
 *  function, which takes integers as CURIUM_DFLOAT. Errors: ARGUMENT past the last operation. */
CURIUM_API curium_status curium_op_describe(curium_op op, const char** name, int32_t* arity, int32_t* is_math,
                                            curium_call* call);

/** Applies an operation to operands that are broadcast together. At least one must be an array. The result has their
 *  promoted type. An operand that this cannot hold keeps its value all the same: comparisons go by value, an integer
 *  result is the exact one wrapped, and a 16-bit float is rounded once. Errors: SHAPE, TYPE, RANGE, ZERO_DIVISION. */
CURIUM_API curium_status curium_apply(curium_op op, const curium_value* operands, int32_t count, curium_array* result,
                                      curium_call* call);

/** As curium_apply, with `dtype` in place of the promoted type. */
CURIUM_API curium_status curium_apply_as(curium_op op, const curium_value* operands, int32_t count, curium_dtype dtype,
                                         curium_array* result, curium_call* call);

/** As curium_apply, but if the result has the type and shape of `target` it is written there, and
 *  `result` is set to 0. */
CURIUM_API curium_status curium_apply_inplace(curium_op op, const curium_value* operands, int32_t count,
                                              curium_array target, curium_array* result, curium_call* call);

/* Reductions */

typedef int32_t curium_reduction;
enum {
  CURIUM_REDUCE_SUM = 0,  /**< integers widen to 64 bits */
  CURIUM_REDUCE_PROD = 1, /**< likewise */
  CURIUM_REDUCE_MEAN = 2, /**< integers give CURIUM_DFLOAT */
  CURIUM_REDUCE_MIN = 3,
  CURIUM_REDUCE_MAX = 4,
  CURIUM_REDUCE_ARGMIN = 5, /**< the first position, counted through the reduced axes */
  CURIUM_REDUCE_ARGMAX = 6,
  CURIUM_REDUCE_ALL = 7,
  CURIUM_REDUCE_ANY = 8,
  CURIUM_REDUCE_KAHAN_SUM = 9, /**< of floats or complex numbers, keeping what each addition rounds away */
  /** divides by n - 1, and gives the type of a float or of a complex part, else CURIUM_DFLOAT */
  CURIUM_REDUCE_VAR = 10,
  CURIUM_REDUCE_STDDEV = 11, /**< likewise */
  CURIUM_REDUCE_RMS = 12,    /**< the root of the mean square, in that type too */
  CURIUM_REDUCE_PTP = 13     /**< the greatest less the least */
};

enum {
  CURIUM_KEEPDIMS = 1, /**< leave the reduced axes in the result, with length 1 */
  CURIUM_NAN = 2,      /**< the extremes and PTP stop skipping NaN, and the others skip it */
  /** A result with no axes is about to be read as a number, and so is not narrowed: that of a 16-bit float is
   *  CURIUM_DFLOAT, and the PTP of integers is CURIUM_UINT64. */
  CURIUM_AS_NUMBER = 4
};

/** Reduces `count` axes, or all of them if that is 0. `flags` has the bits above.
 *  Errors: DIMENSION, TYPE; SHAPE for an empty array, but for the SUM, ALL and ANY of CURIUM_BIT. */
CURIUM_API curium_status curium_reduce(curium_reduction reduction, curium_array array, const int64_t* axes,
                                       int32_t count, int32_t flags, curium_array* result, curium_call* call);

/* Sorts and cumulative sums
 *
 * Those that take `count` axes treat them as one axis, in row-major order; a count of 0 means all of
 * them. NaN is ordered after every number. Positions are CURIUM_INT32 where that holds them, else
 * CURIUM_INT64. Errors: DIMENSION; TYPE for a type that has no order. */

/** The elements in ascending order along the axes, in the same shape. */
CURIUM_API curium_status curium_sort(curium_array array, const int64_t* axes, int32_t count, curium_array* result,
                                     curium_call* call);

/** The positions, counted through the axes, that would sort the elements. Equal ones keep their order. */
CURIUM_API curium_status curium_argsort(curium_array array, const int64_t* axes, int32_t count, curium_array* result,
                                        curium_call* call);

/** The running CURIUM_REDUCE_SUM or CURIUM_REDUCE_PROD, in the same shape and type. With CURIUM_NAN in
 *  `flags` it skips NaN. Errors: ARGUMENT for another reduction. */
CURIUM_API curium_status curium_scan(curium_reduction reduction, curium_array array, const int64_t* axes, int32_t count,
                                     int32_t flags, curium_array* result, curium_call* call);

/** The middle element, or the mean of the middle two, in the array's type. It skips NaN, unless `flags`
 *  has CURIUM_NAN; the other flags are as in curium_reduce. Errors: SHAPE for an empty array. */
CURIUM_API curium_status curium_median(curium_array array, const int64_t* axes, int32_t count, int32_t flags,
                                       curium_array* result, curium_call* call);

/** The value `percent` of the way through the sorted elements, interpolated linearly. `flags` is as in
 *  curium_median. Errors: ARGUMENT unless it is from 0 to 100; SHAPE for an empty array. */
CURIUM_API curium_status curium_percentile(curium_array array, double percent, const int64_t* axes, int32_t count,
                                           int32_t flags, curium_array* result, curium_call* call);

/** The row-major positions of the elements that are not zero. It waits for the device, to count them. */
CURIUM_API curium_status curium_nonzero(curium_array array, curium_array* result, curium_call* call);

/** The `k` greatest elements along an axis, from the greatest on, and their positions, which may be NULL. If `largest`
 *  is 0, the least instead. Equal ones keep their order. Errors: ARGUMENT if the axis has fewer. */
CURIUM_API curium_status curium_topk(curium_array array, int64_t k, int64_t axis, int32_t largest, curium_array* values,
                                     curium_array* positions, curium_call* call);

/** The distinct elements in ascending order; where each first occurs; for each element, its place among
 *  them; and how often each occurs. Any result but `values` may be NULL. It waits for the device. */
CURIUM_API curium_status curium_unique(curium_array array, curium_array* values, curium_array* first_positions,
                                       curium_array* inverse, curium_array* counts, curium_call* call);

/** For each of `values`, where it would go in a sorted array of one axis: before the elements that
 *  equal it, or if `after_equal` is not 0, after them. */
CURIUM_API curium_status curium_searchsorted(curium_array sorted, const curium_value* values, int32_t after_equal,
                                             curium_array* result, curium_call* call);

/** How often each of 0, 1, 2, ... occurs along the last axis of an integer array, or the sum of its
 *  `weights`, which may be 0. That axis of the result has at least `least_length` elements. It waits for the
 *  device. Errors: ARGUMENT for a negative element; SHAPE. */
CURIUM_API curium_status curium_bincount(curium_array array, curium_array weights, int64_t least_length,
                                         curium_array* result, curium_call* call);

/** How many elements lie between each two neighbouring `edges`, or the sum of their `weights`, which may
 *  be 0. A bin has its lower edge, and the last its upper one too. It waits for the device.
 *  Errors: ARGUMENT unless the edges ascend; SHAPE. */
CURIUM_API curium_status curium_histogram(curium_array array, curium_array edges, curium_array weights,
                                          curium_array* result, curium_call* call);

/* Arranging */

/** The arrays one after another along an axis, promoted to one type. Errors: DIMENSION, SHAPE. */
CURIUM_API curium_status curium_concatenate(const curium_array* arrays, int32_t count, int64_t axis,
                                            curium_array* result, curium_call* call);

/** The elements moved `shift` places along an axis; those that leave one end enter at the other.
 *  Errors: DIMENSION. */
CURIUM_API curium_status curium_roll(curium_array array, int64_t shift, int64_t axis, curium_array* result,
                                     curium_call* call);

enum {
  CURIUM_PAD_CONSTANT = 0,  /**< one number */
  CURIUM_PAD_EDGE = 1,      /**< the nearest element */
  CURIUM_PAD_REFLECT = 2,   /**< mirrored about the nearest element */
  CURIUM_PAD_SYMMETRIC = 3, /**< mirrored, with the nearest element repeated */
  CURIUM_PAD_WRAP = 4       /**< from the other end */
};

/** The array with `before[i]` and `after[i]` more elements on each of its `rank` axes. `number` is read
 *  for CURIUM_PAD_CONSTANT alone. Errors: ARGUMENT, SHAPE, RANGE. */
CURIUM_API curium_status curium_pad(curium_array array, const int64_t* before, const int64_t* after, int32_t rank,
                                    int32_t mode, const curium_value* number, curium_array* result, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
