/** @file
 * Curium's C interface: n-dimensional arrays on the GPU or the CPU, evaluated as fused kernels.
 *
 * Errors. A function that can fail returns a curium_status, gives its results through out-parameters,
 * and takes an optional curium_call last. A call that fails changes no array and sets no result.
 * Besides those listed with it, any function may return CURIUM_ERROR_ARGUMENT (a null pointer, a bad
 * enum value, a negative count), CURIUM_ERROR_HANDLE, CURIUM_ERROR_DEVICE, CURIUM_ERROR_OUT_OF_MEMORY
 * and CURIUM_ERROR_INTERNAL. One that reads an array may return CURIUM_ERROR_UNALLOCATED, and may
 * evaluate it, which adds CURIUM_ERROR_COMPILE.
 *
 * Ownership. Every handle that comes out of a function belongs to the caller, who passes it to
 * curium_release once. Handles and pointers that go in are borrowed for the call. An array keeps
 * alive all that it needs, so handles may be released in any order.
 *
 * Evaluation. Operations are deferred until a result is read, but always see their operands as they
 * were at the call, and report bad input at the call.
 *
 * Threads. Any function may be called from any thread.
 */
#ifndef CURIUM_H
#define CURIUM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CURIUM_API __attribute__((visibility("default")))

/* Statuses and calls */

typedef int32_t curium_status;
enum {
  CURIUM_OK = 0,
  CURIUM_ERROR_ARGUMENT = 1,      /**< a value that makes no sense */
  CURIUM_ERROR_SHAPE = 2,         /**< shapes that do not match */
  CURIUM_ERROR_DIMENSION = 3,     /**< an axis that is not there */
  CURIUM_ERROR_INDEX = 4,         /**< an element that is not there */
  CURIUM_ERROR_RANGE = 5,         /**< a range or a number out of bounds */
  CURIUM_ERROR_TYPE = 6,          /**< an operation that the element type lacks */
  CURIUM_ERROR_CAST = 7,          /**< complex to real */
  CURIUM_ERROR_ZERO_DIVISION = 8, /**< an integer divisor of zero */
  CURIUM_ERROR_UNALLOCATED = 9,   /**< an array that was never written, or was freed */
  CURIUM_ERROR_OUT_OF_MEMORY = 10,
  CURIUM_ERROR_DEVICE = 11,    /**< a missing or failed device, or arrays on two devices */
  CURIUM_ERROR_COMPILE = 12,   /**< a kernel that NVRTC refused */
  CURIUM_ERROR_FILE = 13,      /**< a file that cannot be read or written, or is damaged */
  CURIUM_ERROR_HANDLE = 100,   /**< a null or released handle, or one of another kind */
  CURIUM_ERROR_INTERNAL = 101, /**< a fault in the library */

  /* These two come only to a caller who asks for them in a curium_call. They carry no message. */
  CURIUM_RETRY_COLLECT = 200, /**< run the next stronger collection, raise `garbage`, and call again */
  CURIUM_RETRY_BLOCKING = 201 /**< release the interpreter's lock, clear `nonblocking`, and call again */
};

/** What a caller's garbage collector has done for the call at hand. */
enum {
  CURIUM_GARBAGE_NONE = 0, /**< there is no collector: every handle is in use */
  CURIUM_GARBAGE_UNCOLLECTED = 1,
  CURIUM_GARBAGE_MINOR_COLLECTED = 2,
  CURIUM_GARBAGE_FULLY_COLLECTED = 3
};

/** The circumstances of one call, and its message. Start from all zeros, or pass NULL for the same. */
typedef struct curium_call {
  int32_t garbage;     /**< in: a CURIUM_GARBAGE value */
  int32_t nonblocking; /**< in: if not 0, return CURIUM_RETRY_BLOCKING instead of taking long */
  char* message;       /**< out: set by an error alone. The caller passes it to curium_string_free. */
} curium_call;

/** Frees a string that the library handed over. NULL is allowed. */
CURIUM_API void curium_string_free(char* string);

/** The library's release, such as "1.2.3". The string is static. */
CURIUM_API const char* curium_version(void);

/* Handles */

/** Opaque and checked. 0 is never a valid handle. */
typedef uint64_t curium_handle;
typedef curium_handle curium_array;
typedef curium_handle curium_scope;

/** Gives up a handle of any kind. It does not wait, and is safe in a forked child and during exit. */
CURIUM_API curium_status curium_release(curium_handle handle, curium_call* call);

/* Devices */

/** A GPU's ordinal, or CURIUM_CPU. */
typedef int32_t curium_device;
enum { CURIUM_CPU = -1 };

/** The device that CURIUM_DEVICE names, else the first usable GPU, else the CPU. */
CURIUM_API curium_status curium_device_default(curium_device* device, curium_call* call);

/** Reads "cpu", "cuda" or "cuda:N". CURIUM_ERROR_DEVICE says why there is no such device. */
CURIUM_API curium_status curium_device_parse(const char* name, curium_device* device, curium_call* call);

/** How many GPUs are usable. */
CURIUM_API curium_status curium_gpu_count(int32_t* count, curium_call* call);

/** If the machine has a GPU that cannot be used, the cause and the cure, which the caller passes to
 *  curium_string_free. Otherwise NULL. */
CURIUM_API curium_status curium_gpu_problem(char** problem, curium_call* call);

/** Waits for the work that has been started, on every device. */
CURIUM_API curium_status curium_synchronize(curium_call* call);

enum {
  CURIUM_COUNTER_LAUNCHES = 0,        /**< passes over data */
  CURIUM_COUNTER_COMPILES = 1,        /**< kernels that NVRTC compiled; a hit in the disk cache is none */
  CURIUM_COUNTER_LIVE_BYTES = 2,      /**< memory that holds elements now */
  CURIUM_COUNTER_PEAK_BYTES = 3,      /**< the most that has ever been */
  CURIUM_COUNTER_ALLOCATED_BYTES = 4, /**< the sum of every allocation so far */
  CURIUM_COUNTER_COPIED_BYTES = 5     /**< copied so that a write would not change a pending result */
};

/** One of the process's counters, summed over every device. */
CURIUM_API curium_status curium_counter(int32_t counter, int64_t* value, curium_call* call);

/* Element types and values */

typedef int32_t curium_dtype;
enum {
  CURIUM_BIT = 0, /**< 0 or 1, in a byte */
  CURIUM_INT8 = 1,
  CURIUM_INT16 = 2,
  CURIUM_INT32 = 3,
  CURIUM_INT64 = 4,
  CURIUM_UINT8 = 5,
  CURIUM_UINT16 = 6,
  CURIUM_UINT32 = 7,
  CURIUM_UINT64 = 8,
  CURIUM_HFLOAT = 9,    /**< IEEE binary16 */
  CURIUM_BFLOAT = 10,   /**< bfloat16 */
  CURIUM_SFLOAT = 11,   /**< float */
  CURIUM_DFLOAT = 12,   /**< double */
  CURIUM_SCOMPLEX = 13, /**< two floats */
  CURIUM_DCOMPLEX = 14  /**< two doubles */
};

/** The type in which arrays of two types are combined, by Numo's table. */
CURIUM_API curium_status curium_promote(curium_dtype a, curium_dtype b, curium_dtype* result, curium_call* call);

enum {
  CURIUM_VALUE_ARRAY = 0,
  CURIUM_VALUE_INTEGER = 1,
  CURIUM_VALUE_UNSIGNED = 2,
  CURIUM_VALUE_REAL = 3,
  CURIUM_VALUE_COMPLEX = 4
};

/** An array or a number. A number has no width: beside an array it takes the array's type, if that
 *  is of its kind or a wider one. CURIUM_ERROR_RANGE says that it does not fit. */
typedef struct curium_value {
  int64_t kind; /**< a CURIUM_VALUE, which names the member of `as` */
  union {
    curium_array array;
    int64_t integer;
    uint64_t unsigned_integer;
    double real;
    double parts[2]; /**< of a complex number: real, imaginary */
  } as;
} curium_value;

/* Making arrays
 *
 * `shape` has `rank` lengths. CURIUM_ERROR_ARGUMENT says that one is negative, that there are more
 * than CURIUM_MAX_RANK, or that their product overflows. */

enum { CURIUM_MAX_RANK = 32 };

/** An array with no elements yet. It must be stored into before it is read. */
CURIUM_API curium_status curium_array_new(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                                          curium_array* result, curium_call* call);

/** One number everywhere. It takes no memory until it is evaluated. Errors: RANGE. */
CURIUM_API curium_status curium_array_full(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                                           const curium_value* number, curium_array* result, curium_call* call);

/** first, first + step, ... in row-major order. It takes no memory until it is evaluated. Errors: RANGE, CAST. */
CURIUM_API curium_status curium_array_seq(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                                          const curium_value* first, const curium_value* step, curium_array* result,
                                          curium_call* call);

/** Copies row-major elements from the host. Errors: ARGUMENT unless `byte_count` is exactly their size. */
CURIUM_API curium_status curium_array_from_bytes(curium_dtype dtype, curium_device device, const int64_t* shape,
                                                 int32_t rank, const void* bytes, int64_t byte_count,
                                                 curium_array* result, curium_call* call);

/** A new, contiguous array with the same values. */
CURIUM_API curium_status curium_array_copy(curium_array array, curium_array* result, curium_call* call);

/** A new handle to the array itself if it has that type, else to a converted copy. Integers wrap;
 *  floats saturate at an integer type's limits, and NaN becomes 0. Errors: CAST. */
CURIUM_API curium_status curium_array_cast(curium_array array, curium_dtype dtype, curium_array* result,
                                           curium_call* call);

/** A new array with each element's bytes in reverse order. */
CURIUM_API curium_status curium_array_swap_bytes(curium_array array, curium_array* result, curium_call* call);

/** A new handle to the array itself if it is on that device, else to a copy there. */
CURIUM_API curium_status curium_array_to(curium_array array, curium_device device, curium_array* result,
                                         curium_call* call);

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

/* Reading arrays */

enum {
  CURIUM_ARRAY_VIEW = 1,       /**< it was taken from another array, whose elements it shares */
  CURIUM_ARRAY_CONTIGUOUS = 2, /**< its elements are adjacent, in row-major order */
  CURIUM_ARRAY_ALLOCATED = 4,  /**< it has been written, and not freed since */
  CURIUM_ARRAY_EMPTY = 8,      /**< it has no elements */
  CURIUM_ARRAY_MAY_REPEAT = 16 /**< it was taken through an index array, and so may have an element more than once */
};

typedef struct curium_array_info {
  curium_dtype dtype;
  curium_device device;
  int32_t flags; /**< CURIUM_ARRAY bits */
  int32_t rank;
  int64_t shape[CURIUM_MAX_RANK]; /**< set as far as `rank` */
} curium_array_info;

/** Never evaluates or waits. */
CURIUM_API curium_status curium_array_describe(curium_array array, curium_array_info* info, curium_call* call);

/** Evaluates the array, and copies its elements to the host in row-major order.
 *  Errors: ARGUMENT unless `byte_count` is exactly their size. */
CURIUM_API curium_status curium_array_read(curium_array array, void* bytes, int64_t byte_count, curium_call* call);

/** The value of an array of one element. Bit and the unsigned types give CURIUM_VALUE_UNSIGNED.
 *  Errors: SHAPE. */
CURIUM_API curium_status curium_array_item(curium_array array, curium_value* number, curium_call* call);

/** The element at one position for each axis, or at one in row-major order. Reading all of a GPU array this
 *  way costs about one transfer. Errors: INDEX. */
CURIUM_API curium_status curium_array_get(curium_array array, const int64_t* positions, int32_t count,
                                          curium_value* number, curium_call* call);

/** Starts the work that computes the elements, and stores them. It does not wait for a GPU. */
CURIUM_API curium_status curium_array_evaluate(curium_array array, curium_call* call);

/* Views, which share the array's elements and write through to them */

enum {
  CURIUM_INDEX_AT = 0,       /**< position `first`; the axis is dropped */
  CURIUM_INDEX_RANGE = 1,    /**< from `first` to `last`, which is included, by `step` */
  CURIUM_INDEX_NEW_AXIS = 2, /**< a new axis of length 1 */
  CURIUM_INDEX_REST = 3,     /**< every axis that no other index takes */
  CURIUM_INDEX_ARRAY = 4     /**< the positions in `array`, or if it is of CURIUM_BIT, those where it is 1 */
};

enum {
  CURIUM_RANGE_NO_FIRST = 1, /**< start at the end of the axis that the step leads away from */
  CURIUM_RANGE_NO_LAST = 2,  /**< run to the other end */
  CURIUM_RANGE_EXCLUSIVE = 4 /**< leave `last` out */
};

/** Negative positions count from the end of the axis. */
typedef struct curium_index {
  int64_t kind;  /**< a CURIUM_INDEX value */
  int64_t flags; /**< CURIUM_RANGE bits */
  int64_t first;
  int64_t last;
  int64_t step;
  curium_array array;
} curium_index;

/** Takes one index per axis. A single index into an array of any rank counts through its elements in
 *  row-major order; it may be an index array of any shape, or a mask of the array's shape. Other index
 *  arrays have one axis, and combine as an outer product. Checking them waits for the device.
 *  Errors: INDEX for a wrong count or a missing element, RANGE for a missing slice, SHAPE for a mask. */
CURIUM_API curium_status curium_array_index(curium_array array, const curium_index* indices, int32_t count,
                                            curium_array* view, curium_call* call);

/** The points whose coordinates the indices give: one for each axis, all arrays of one shape or ranges.
 *  Errors: ARGUMENT for a wrong count, INDEX, RANGE, SHAPE. */
CURIUM_API curium_status curium_array_at(curium_array array, const curium_index* indices, int32_t count,
                                         curium_array* view, curium_call* call);

/** Makes axis `axes[i]` the view's axis `i`; a count of 0 reverses them. Errors: DIMENSION, ARGUMENT. */
CURIUM_API curium_status curium_array_transpose(curium_array array, const int64_t* axes, int32_t count,
                                                curium_array* view, curium_call* call);

/** The same elements in row-major order. One length may be -1, for whatever is left.
 *  Errors: ARGUMENT if the sizes differ. */
CURIUM_API curium_status curium_array_reshape(curium_array array, const int64_t* shape, int32_t rank,
                                              curium_array* view, curium_call* call);

/* Writing arrays */

/** Writes `source`, broadcast and cast, over the elements, as if `source` were copied first.
 *  Where a view has an element more than once, the last write wins.
 *  Errors: SHAPE, CAST, RANGE; UNALLOCATED for a part of a freed array. */
CURIUM_API curium_status curium_array_store(curium_array target, const curium_value* source, curium_call* call);

/** Stores `source` into the element that curium_array_get would read. Errors: INDEX, and those of a store. */
CURIUM_API curium_status curium_array_set(curium_array target, const int64_t* positions, int32_t count,
                                          const curium_value* source, curium_call* call);

/** Adds `values` to the elements that curium_array_index would select. One that is selected several times gets
 *  every one of its values. Errors: TYPE, and those of indexing and of a store. */
CURIUM_API curium_status curium_scatter_add(curium_array target, const curium_index* indices, int32_t count,
                                            const curium_value* values, curium_call* call);

/** Releases the elements now, though pending results keep what they read. On a view it does nothing.
 *  The handle stays valid: reading through it fails, and a store into the whole allocates again. */
CURIUM_API curium_status curium_array_free(curium_array array, curium_call* call);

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

/** Applies an operation to operands that are broadcast together and promoted to one type. At least one
 *  must be an array. Errors: SHAPE, TYPE, RANGE, ZERO_DIVISION. */
CURIUM_API curium_status curium_apply(curium_op op, const curium_value* operands, int32_t count, curium_array* result,
                                      curium_call* call);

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
  CURIUM_REDUCE_KAHAN_SUM = 9 /**< of floats or complex numbers, keeping what each addition rounds away */
};

enum {
  CURIUM_KEEPDIMS = 1, /**< leave the reduced axes in the result, with length 1 */
  CURIUM_NAN = 2       /**< sums, products and means skip NaN; the extremes stop skipping it */
};

/** Reduces `count` axes, or all of them if that is 0. `flags` has CURIUM_KEEPDIMS and CURIUM_NAN bits.
 *  Errors: DIMENSION, TYPE; SHAPE for an empty array, unless it is of CURIUM_BIT. */
CURIUM_API curium_status curium_reduce(curium_reduction reduction, curium_array array, const int64_t* axes,
                                       int32_t count, int32_t flags, curium_array* result, curium_call* call);

/* Ordering and running totals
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
 *  has CURIUM_NAN; CURIUM_KEEPDIMS is as in curium_reduce. Errors: SHAPE for an empty array. */
CURIUM_API curium_status curium_median(curium_array array, const int64_t* axes, int32_t count, int32_t flags,
                                       curium_array* result, curium_call* call);

/** The value `percent` of the way through the sorted elements, interpolated linearly. `flags` is as in
 *  curium_median. Errors: ARGUMENT unless it is from 0 to 100; SHAPE for an empty array. */
CURIUM_API curium_status curium_percentile(curium_array array, double percent, const int64_t* axes, int32_t count,
                                           int32_t flags, curium_array* result, curium_call* call);

/** The row-major positions of the elements that are not zero. It waits for the device, to count them. */
CURIUM_API curium_status curium_nonzero(curium_array array, curium_array* result, curium_call* call);

/** The distinct elements in ascending order; where each first occurs; for each element, its place among
 *  them; and how often each occurs. Any result but `values` may be NULL. It waits for the device. */
CURIUM_API curium_status curium_unique(curium_array array, curium_array* values, curium_array* first_positions,
                                       curium_array* inverse, curium_array* counts, curium_call* call);

/** For each of `values`, where it would go in a sorted array of one axis: before the elements that
 *  equal it, or if `after_equal` is not 0, after them. */
CURIUM_API curium_status curium_searchsorted(curium_array sorted, const curium_value* values, int32_t after_equal,
                                             curium_array* result, curium_call* call);

/** How often each of 0, 1, 2, ... occurs in an integer array, or the sum of its `weights`, which may be 0.
 *  The result has at least `least_length` elements. Errors: ARGUMENT for a negative element; SHAPE. */
CURIUM_API curium_status curium_bincount(curium_array array, curium_array weights, int64_t least_length,
                                         curium_array* result, curium_call* call);

/** How many elements lie between each two neighbouring `edges`, or the sum of their `weights`, which may
 *  be 0. A bin has its lower edge, and the last its upper one too. Errors: ARGUMENT unless the edges
 *  ascend; SHAPE. */
CURIUM_API curium_status curium_histogram(curium_array array, curium_array edges, curium_array weights,
                                          curium_array* result, curium_call* call);

/* Arranging */

/** A view that repeats the array to fill `shape`. Writing through it is CURIUM_ERROR_ARGUMENT. Errors: SHAPE. */
CURIUM_API curium_status curium_array_broadcast(curium_array array, const int64_t* shape, int32_t rank,
                                                curium_array* view, curium_call* call);

/** A view without those axes, or if `count` is 0, without any of length 1. Errors: DIMENSION; SHAPE if
 *  one is longer. */
CURIUM_API curium_status curium_array_squeeze(curium_array array, const int64_t* axes, int32_t count,
                                              curium_array* view, curium_call* call);

/** A view in which a diagonal, `offset` above the main one, replaces two axes and comes last.
 *  Errors: DIMENSION, ARGUMENT. */
CURIUM_API curium_status curium_array_diagonal(curium_array array, int64_t offset, int64_t row_axis,
                                               int64_t column_axis, curium_array* view, curium_call* call);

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

/* Products */

/** Numo's `dot`: sums over the last axis of `a`, and the last but one of `b` or its only one. Leading
 *  axes are broadcast. Errors: SHAPE, TYPE; DEVICE if cuBLAS or OpenBLAS is missing. */
CURIUM_API curium_status curium_dot(curium_array a, curium_array b, curium_array* result, curium_call* call);

/* NumPy's .npy files */

/** Errors: FILE if it cannot be read, is damaged, or holds a type that Curium lacks. */
CURIUM_API curium_status curium_array_load(const char* path, curium_device device, curium_array* result,
                                           curium_call* call);

/** Replaces the file only once the new one is whole. Errors: FILE, TYPE. */
CURIUM_API curium_status curium_array_save(curium_array array, const char* path, curium_call* call);

/* Scopes: sets of arrays to free together, for languages whose dead handles linger */

/** An empty scope. It keeps no array alive, and releasing it frees none. */
CURIUM_API curium_status curium_scope_new(curium_scope* result, curium_call* call);

/** Makes the array a member, unless it is a view. */
CURIUM_API curium_status curium_scope_add(curium_scope scope, curium_array array, curium_call* call);

/** If the array, or the one it is a view of, is a member, hands it to `outer`, which may be 0. */
CURIUM_API curium_status curium_scope_spare(curium_scope scope, curium_array array, curium_scope outer,
                                            curium_call* call);

/** Frees every member, as curium_array_free does, except those marked by curium_array_keep. */
CURIUM_API curium_status curium_scope_free(curium_scope scope, curium_call* call);

/** Exempts the array, or the one it is a view of, from every scope. */
CURIUM_API curium_status curium_array_keep(curium_array array, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
