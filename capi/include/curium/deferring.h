/** @file
 * A shorter way to curium_apply, curium_reduce and curium_array_evaluate, for languages in which a call, a pointer and
 * a finalizer each cost more than noting an operation down does. Part of curium.h, which has the rules for every
 * function.
 *
 * The caller reserves handles, and has each filled by one call that passes only numbers. Small results may wait to be
 * released together.
 */
#ifndef CURIUM_DEFERRING_H
#define CURIUM_DEFERRING_H

#include "base.h"
#include "operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Makes `count` handles that name nothing yet. Each must be released, whether it was filled or not. */
CURIUM_API curium_status curium_reserve_handles(curium_handle* handles, int32_t count, curium_call* call);

/** Gives up `count` handles. It passes over a bad one, and returns CURIUM_ERROR_HANDLE once it has done the rest. */
CURIUM_API curium_status curium_release_all(const curium_handle* handles, int32_t count, curium_call* call);

/** CURIUM_DECLINED, or the result's curium_dtype, to which CURIUM_DEFERRED_LARGE may be added. */
typedef int32_t curium_deferral;
enum {
  /** Nothing was done: an argument is bad, the result is empty, or the call might launch or wait.
   *  curium_apply then does the work, or says what is wrong. */
  CURIUM_DECLINED = -1,
  /** The result, or something that it keeps alive, takes over 16 KiB (128 on a GPU), so its release should not wait for
     others. */
  CURIUM_DEFERRED_LARGE = 256,
  /** From curium_array_weigh alone: a view of a large array, whose release should wait only for others of that array.
   */
  CURIUM_VIEWS_LARGE = 512,
  /** From curium_array_weigh alone. */
  CURIUM_HAS_NO_AXES = 1024
};

/** Makes the reserved handle `result` name `op` of two arrays, or of one if `second` is 0. */
CURIUM_API curium_deferral curium_defer_arrays(curium_array result, curium_op op, curium_array first,
                                               curium_array second);

/** The same for an array and a real number. */
CURIUM_API curium_deferral curium_defer_real(curium_array result, curium_op op, curium_array first, double second);

/** The same for an array and an integer. */
CURIUM_API curium_deferral curium_defer_integer(curium_array result, curium_op op, curium_array first, int64_t second);

/** For a number on the left of an operator: makes `result` name what curium_array_full would give for no axes, with the
 *  type and the device of `like`. It also declines a number that this type would wrap, truncate or round to
 *  16 bits. If it declines, curium_apply takes the number itself. */
CURIUM_API curium_deferral curium_defer_real_like(curium_array result, curium_array like, double number);

/** The same for an integer. */
CURIUM_API curium_deferral curium_defer_integer_like(curium_array result, curium_array like, int64_t number);

/** Makes `result` name what curium_reduce would give for one axis. It also declines an empty array, and a result
 *  with no axes. If it declines, that function does the work. */
CURIUM_API curium_deferral curium_defer_reduce(curium_array result, curium_reduction reduction, curium_array array,
                                               int64_t axis, int32_t flags);

/** Describes the result of any other function in the same way, or returns CURIUM_DECLINED for a bad handle. */
CURIUM_API curium_deferral curium_array_weigh(curium_array array);

/** Does what curium_array_evaluate would in that stream, or with 0 in the default one, and returns 1. It returns 0
 *  instead where that function would wait, compile, ask for a collection or fail, and while a profile is recorded. That
 *  function then does the rest, or says what is wrong. */
CURIUM_API int32_t curium_try_evaluate(curium_array array, curium_stream stream);

#ifdef __cplusplus
}
#endif

#endif
