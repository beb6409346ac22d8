/** @file
 * Functions that give one array, by number. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_FUNCTIONS_H
#define CURIUM_FUNCTIONS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Each is shown with its parameters in C++, all of which are given, as curium_values:
 *
 * | Parameter | Values |
 * | --- | --- |
 * | Array, Scalar, Operand | an array; a number; either, or a CURIUM_VALUE_LIST |
 * | int64_t, bool, DType, Device | a CURIUM_VALUE_INTEGER |
 * | optional | its value, or a CURIUM_VALUE_NONE |
 * | Dims, vector | its length, and then its items |
 * | ReduceOptions, ScanOptions | the axes as Dims, and then the flags of curium_reduce |
 * | CovOptions | ddof, and then fweights and aweights as optional arrays |
 */
typedef int32_t curium_function;
/* bin/record-interface writes this enum from libcore/include/curium/function_table.def. */
enum {
  /** (Array array, optional<Operand> least, optional<Operand> most): The elements, limited by value. NaN stays
   *  NaN, and a bound that is NaN is no limit. An integer type becomes DFloat if a bound may have a fraction.
   *  Bounds in the wrong order are an OperationError; arrays wait for that check. */
  CURIUM_FUNCTION_CLIP = 0,
  /** (Scalar first, Scalar last, int64_t count, DType dtype, Device device): `count` evenly spaced numbers. The
   *  ends, and the whole numbers between whole ends, are exact. */
  CURIUM_FUNCTION_LINSPACE = 1,
  /** (Array rows, CovOptions options): The covariance of the rows of a matrix, or the variance of a vector.
   *  Weights are checked, which waits. */
  CURIUM_FUNCTION_COV = 2,
  /** (Scalar first, Scalar last, int64_t count, Scalar base, DType dtype, Device device): `base` to the powers
   *  that linspace gives. */
  CURIUM_FUNCTION_LOGSPACE = 3,
  /** (Array array, int64_t order, int64_t axis): The differences between neighbours along an axis, taken `order`
   *  times. */
  CURIUM_FUNCTION_DIFF = 4,
  /** (Array array, Dims counts): The whole array, repeated along its last axes. More counts than axes add leading
   *  ones. */
  CURIUM_FUNCTION_TILE = 5,
  /** (Array array, Operand counts, optional<int64_t> axis): Each element along an axis, repeated where it stands.
   *  `counts` is one integer, or a vector of them, which waits. With no axis, the array is flattened. */
  CURIUM_FUNCTION_REPEAT = 6,
  /** (Array array, int64_t offset): A copy with zeros below a diagonal. */
  CURIUM_FUNCTION_TRIU = 7,
  /** (Array array, int64_t offset): A copy with zeros above a diagonal. */
  CURIUM_FUNCTION_TRIL = 8,
  /** (Dims shape, DType dtype, Device device, Operand value, int64_t offset): Matrices of zeros, with `value` on a
   *  diagonal. */
  CURIUM_FUNCTION_EYE = 9,
  /** (Array array, int64_t offset): Square matrices of zeros, with the last axis on a diagonal. */
  CURIUM_FUNCTION_DIAG = 10,
  /** (int64_t rows, int64_t columns, int64_t offset, Device device): The row-major indices on and above a
   *  diagonal. It waits. */
  CURIUM_FUNCTION_TRIU_INDICES = 11,
  /** (int64_t rows, int64_t columns, int64_t offset, Device device): The row-major indices on and below a
   *  diagonal. It waits. */
  CURIUM_FUNCTION_TRIL_INDICES = 12,
  /** (int64_t rows, int64_t columns, int64_t offset, Device device): The row-major indices on a diagonal. */
  CURIUM_FUNCTION_DIAG_INDICES = 13,
  /** (Array a, Array b): The Kronecker product: a block of `a[i, j] * b` for each element of `a`. */
  CURIUM_FUNCTION_KRON = 14,
  /** (Array a, Array b, optional<int64_t> axis): `a[i] * b[j]` at `[i, j]`, along an axis or else the last. The
   *  other axes are broadcast. */
  CURIUM_FUNCTION_OUTER = 15,
  /** (Array a, Operand b, ReduceOptions options): The sums of products. Unlike a sum, it keeps an integer type.
   *  With the option for NaN, it skips a pair that has one. */
  CURIUM_FUNCTION_MULSUM = 16,
  /** (Array x, vector<Operand> coefficients, bool as_number): `c0 + c1 x + c2 x^2 + ...` by Horner's rule, in the
   *  array's type unless a coefficient is of a wider kind. `as_number` is as in ReduceOptions. */
  CURIUM_FUNCTION_POLY = 17,
  /** (Array array, ReduceOptions options): As argmin, but the index counts through the whole array in row-major
   *  order, even along an axis. */
  CURIUM_FUNCTION_MIN_INDEX = 18,
  /** (Array array, ReduceOptions options): Likewise, for argmax. */
  CURIUM_FUNCTION_MAX_INDEX = 19,
  /** (Array array, Dims axes): Likewise, for argsort. */
  CURIUM_FUNCTION_SORT_INDEX = 20,
  /** (Array array, Array indices, int64_t axis): The array without what an index array or a mask selects along an
   *  axis. It waits. */
  CURIUM_FUNCTION_ERASE = 21,
  /** (Array array, Array indices, Array values, int64_t axis, DType dtype): The array with `values`, which have
   *  its rank, before one index along an axis, or one before each of several. They are cast to `dtype`. It waits. */
  CURIUM_FUNCTION_INSERT = 22,
  /** (Array edges, DType dtype): A histogram's DFloat edges, for elements of a float type. An edge such as 0.3,
   *  which a double only approximates, becomes the element that it rounds to, as in a comparison. One such as
   *  1024.5 stays, and so does one whose rounding would reshape a bin. */
  CURIUM_FUNCTION_EDGES_AS_COMPARED = 23,
  /** (Array array, ScanOptions options): The greatest element so far, in the array's shape and type. As max does,
   *  it skips NaN unless the option is set. */
  CURIUM_FUNCTION_CUMMAX = 24,
  /** (Array a, Array b, DType dtype, bool allows_tf32): As dot, with the factors converted to `dtype` and summed
   *  in it. A GPU converts nothing, and uses its tensor cores, for a half type into SFloat and for Int8 into
   *  Int32. */
  CURIUM_FUNCTION_DOT_AS = 25,
  /** (Array array, DType dtype, ReduceOptions options): As sum, with the elements converted to `dtype`, which the
   *  result has too. */
  CURIUM_FUNCTION_SUM_AS = 26,
  /** (Array array): A copy that counts as a constant for every gradient. */
  CURIUM_FUNCTION_STOP_GRADIENT = 27
};

/** A function's name, and a word for each parameter, such as "array integer[] dtype?". The strings last for good.
 *  The functions count from 0, and those of nn.h from 1000. Errors: ARGUMENT past the last of either. */
CURIUM_API curium_status curium_function_describe(curium_function function, const char** name, const char** parameters,
                                                  curium_call* call);

/** Computes a function of `count` arguments. Errors: ARGUMENT if they do not fit it; SHAPE, DIMENSION, TYPE. */
CURIUM_API curium_status curium_compute(curium_function function, const curium_value* arguments, int32_t count,
                                        curium_array* result, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
