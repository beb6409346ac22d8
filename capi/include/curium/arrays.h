/** @file
 * Making, reading, viewing, writing and storing arrays. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_ARRAYS_H
#define CURIUM_ARRAYS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Making arrays
 *
 * `shape` has `rank` lengths. CURIUM_ERROR_ARGUMENT says that one is negative, that there are more
 * than CURIUM_MAX_RANK, or that their product is over 2^50. */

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

/* Reading arrays */

enum {
  CURIUM_ARRAY_VIEW = 1,        /**< it was taken from another array, whose elements it shares */
  CURIUM_ARRAY_CONTIGUOUS = 2,  /**< its elements are adjacent, in row-major order */
  CURIUM_ARRAY_ALLOCATED = 4,   /**< it has been written, and not freed since */
  CURIUM_ARRAY_EMPTY = 8,       /**< it has no elements */
  CURIUM_ARRAY_MAY_REPEAT = 16, /**< it was taken through an index array, and so may have an element more than once */
  CURIUM_ARRAY_TRACED = 32      /**< it was made in a trace, and can be used only there */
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

/** As curium_array_evaluate of each, on any devices. A GPU makes one pass for reductions of one shape over a common
 *  source, and each has the bits that it would have alone. */
CURIUM_API curium_status curium_evaluate_all(const curium_array* arrays, int32_t count, curium_call* call);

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

/** As curium_array_reshape, but a new contiguous array. */
CURIUM_API curium_status curium_array_reshape_copy(curium_array array, const int64_t* shape, int32_t rank,
                                                   curium_array* result, curium_call* call);

/** A view that repeats the array to fill `shape`. Writing through it is CURIUM_ERROR_ARGUMENT. Errors: SHAPE. */
CURIUM_API curium_status curium_array_broadcast_to(curium_array array, const int64_t* shape, int32_t rank,
                                                   curium_array* view, curium_call* call);

/** A view without those axes, or if `count` is 0, without any of length 1. Errors: DIMENSION; SHAPE if
 *  one is longer. */
CURIUM_API curium_status curium_array_squeeze(curium_array array, const int64_t* axes, int32_t count,
                                              curium_array* view, curium_call* call);

/** A view in which a diagonal, `offset` above the main one, replaces two axes and comes last.
 *  Errors: DIMENSION, ARGUMENT. */
CURIUM_API curium_status curium_array_diagonal(curium_array array, int64_t offset, int64_t row_axis,
                                               int64_t column_axis, curium_array* view, curium_call* call);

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

/** As curium_scatter_add, but each element becomes the least of itself and its values, or if `greatest` is not 0, the
 *  greatest. It skips NaN. */
CURIUM_API curium_status curium_scatter_extreme(curium_array target, const curium_index* indices, int32_t count,
                                                const curium_value* values, int32_t greatest, curium_call* call);

/** Writes `values`, broadcast, over the elements that CURIUM_FUNCTION_TAKE_ALONG_AXIS would read. Where an index
 * repeats in a line, the last write wins. Errors: SHAPE, DIMENSION, INDEX, TYPE. */
CURIUM_API curium_status curium_put_along_axis(curium_array target, curium_array indices, const curium_value* values,
                                               int64_t axis, curium_call* call);

/** Releases the elements now, though pending results keep what they read. On a view it does nothing.
 *  The handle stays valid: reading through it fails, and a store into the whole allocates again. */
CURIUM_API curium_status curium_array_free(curium_array array, curium_call* call);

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
