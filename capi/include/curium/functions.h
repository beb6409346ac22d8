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
  CURIUM_FUNCTION_STOP_GRADIENT = 27,
  /** (Array array, ScanOptions options): As cummax, for the least. */
  CURIUM_FUNCTION_CUMMIN = 28,
  /** (Array a, Array b, Dims a_axes, Dims b_axes, bool allows_tf32): Sums the products over each pair of `a_axes`
   *  and `b_axes`. The other axes of `a` remain, and then those of `b`. */
  CURIUM_FUNCTION_TENSORDOT = 29,
  /** (Array array, Array indices, optional<int64_t> axis): A copy in which the axes of the integer `indices`
   *  replace one axis. With no axis, the array is flattened. */
  CURIUM_FUNCTION_TAKE = 30,
  /** (Array array, Array indices, int64_t axis): From each line along an axis, the elements that the same line of
   *  `indices` names, as argsort's do. The two have one rank, and their other axes are broadcast. */
  CURIUM_FUNCTION_TAKE_ALONG_AXIS = 31,
  /** (Array array, int64_t length, int64_t axis, int64_t step): A view of the windows of `length` neighbours that
   *  start every `step` elements along an axis. That axis counts the windows, and a new last one runs through
   *  each. It refuses writes. */
  CURIUM_FUNCTION_SLIDING_WINDOW = 32,
  /** (vector<Array> arrays, int64_t axis): Arrays of one shape, promoted to one type and joined along a new axis. */
  CURIUM_FUNCTION_STACK = 33,
  /** (vector<Array> vectors, int64_t which, bool is_cartesian): The vector numbered `which`, repeated over the
   *  grid that has an axis for each of the vectors. If `is_cartesian`, the first two axes change places, so that
   *  the first vector runs along a row. */
  CURIUM_FUNCTION_MESHGRID = 34,
  /** (Array array): A row of coordinates for each element that is not zero. It waits. */
  CURIUM_FUNCTION_ARGWHERE = 35,
  /** (Array indices, Dims shape, int64_t axis): The coordinates along one axis of `shape` that row-major indices
   *  into it have. */
  CURIUM_FUNCTION_UNRAVEL_INDEX = 36,
  /** (Array array, Operand candidates): Bit: whether each element equals one of the candidates, by value. NaN
   *  equals none. */
  CURIUM_FUNCTION_ISIN = 37,
  /** (vector<Array> keys, int64_t axis): The indices along an axis that sort by the last key, its ties by the key
   *  before, and so on. The keys have one shape. */
  CURIUM_FUNCTION_LEXSORT = 38,
  /** (Array array, Dims axes): As sort, from the greatest on. NaN still comes last. */
  CURIUM_FUNCTION_SORT_DESCENDING = 39,
  /** (Array array, Dims axes): Likewise, for argsort. Equal elements keep their order. */
  CURIUM_FUNCTION_ARGSORT_DESCENDING = 40,
  /** (Array array, vector<int64_t> ranks, int64_t axis): A copy in which the element at each of `ranks` along an
   *  axis is the one that a sort puts there, with none greater before it and none less after it. It costs a sort. */
  CURIUM_FUNCTION_PARTITION = 41,
  /** (Array array, vector<int64_t> ranks, int64_t axis): The indices along the axis that give such a copy. */
  CURIUM_FUNCTION_ARGPARTITION = 42,
  /** (Array x, Array xp, Array fp, optional<Operand> left, optional<Operand> right): The straight lines between
   *  the points `(xp, fp)`, at each `x`. Past the ends it is `left` and `right`, or else the first and the last of
   *  `fp`. It waits, to check that `xp` never descends. */
  CURIUM_FUNCTION_INTERP = 43,
  /** (Array array, Operand spacing, int64_t axis, int64_t edge_order): The slope of samples along an axis: by
   *  central differences inside, and by one-sided ones of order 1 or 2 at the ends. `spacing` is the distance
   *  between neighbours, or a vector of their coordinates. */
  CURIUM_FUNCTION_GRADIENT = 44,
  /** (Array a, Array b, int64_t axis): The cross products of the vectors of 3 along an axis. The other axes are
   *  broadcast. */
  CURIUM_FUNCTION_CROSS = 45,
  /** (Array a, Operand b, Operand rtol, Operand atol, bool equal_nan): Bit: whether `|a - b| <= atol + rtol *
   *  |b|`. An infinity is close only to itself. */
  CURIUM_FUNCTION_ISCLOSE = 46,
  /** (Array a, Operand b, Operand rtol, Operand atol, bool equal_nan): Bit, with no axes: whether isclose holds
   *  everywhere, which it does for no elements. */
  CURIUM_FUNCTION_ALLCLOSE = 47,
  /** (Array a, Operand b): The quotient, rounded down. It has the type that divide gives. */
  CURIUM_FUNCTION_FLOOR_DIV = 48,
  /** (Array a, Operand b): What floor_div leaves, which has the sign of `b`. */
  CURIUM_FUNCTION_FLOOR_MOD = 49,
  /** (Array array, int64_t digits, bool to_even): Rounds to `digits` decimal places, which may be negative. A half
   *  goes away from zero, or else `to_even`. */
  CURIUM_FUNCTION_ROUND_DIGITS = 50,
  /** (Array array, int64_t ddof, ReduceOptions options): As var, which divides by n - 1, but by n - `ddof`. */
  CURIUM_FUNCTION_VAR_WITH_DDOF = 51,
  /** (Array array, int64_t ddof, ReduceOptions options): Likewise, for stddev. */
  CURIUM_FUNCTION_STDDEV_WITH_DDOF = 52,
  /** (Array array, vector<Scalar> percents, ReduceOptions options): As percentile, for each of several along a new
   *  first axis, from one sort. */
  CURIUM_FUNCTION_PERCENTILES = 53,
  /** (Array array, ReduceOptions options): The logarithm of the sum of exponentials, none of which overflows. With
   *  the option for NaN, it skips NaN. */
  CURIUM_FUNCTION_LOGSUMEXP = 54,
  /** (Array x): The standard normal distribution function. */
  CURIUM_FUNCTION_NDTR = 55,
  /** (Array p): The inverse of ndtr. It is infinite at 0 and 1, and NaN beyond them. */
  CURIUM_FUNCTION_NDTRI = 56,
  /** (int64_t count, Scalar spacing, DType dtype, Device device): The frequency of each term of the FFT of `count`
   *  samples that are `spacing` apart. */
  CURIUM_FUNCTION_FFTFREQ = 57,
  /** (int64_t count, Scalar spacing, DType dtype, Device device): Likewise, for rfft. */
  CURIUM_FUNCTION_RFFTFREQ = 58,
  /** (Array array, Dims axes): A spectrum with its zero frequency moved to the middle of the axes. No axes means
   *  all of them. */
  CURIUM_FUNCTION_FFTSHIFT = 59,
  /** (Array array, Dims axes): The inverse of fftshift. */
  CURIUM_FUNCTION_IFFTSHIFT = 60,
  /** (int64_t count, bool is_periodic, DType dtype, Device device): Hann's window. It is symmetric, or if
   *  `is_periodic`, the symmetric one of `count + 1` without its last element. */
  CURIUM_FUNCTION_HANNING = 61,
  /** (int64_t count, bool is_periodic, DType dtype, Device device): Likewise, Hamming's. */
  CURIUM_FUNCTION_HAMMING = 62,
  /** (int64_t count, bool is_periodic, DType dtype, Device device): Likewise, Blackman's. */
  CURIUM_FUNCTION_BLACKMAN = 63,
  /** (int64_t count, bool is_periodic, DType dtype, Device device): Likewise, Bartlett's triangle. */
  CURIUM_FUNCTION_BARTLETT = 64,
  /** (int64_t count, Scalar beta, bool is_periodic, DType dtype, Device device): Likewise, Kaiser's, which narrows
   *  as `beta` grows from 0 to 700. */
  CURIUM_FUNCTION_KAISER = 65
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
