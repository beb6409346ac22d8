/** @file
 * Reverse-mode differentiation. Part of curium.h.
 *
 * Begin a tape, and compute one real element from its stand-ins with any other functions, on any thread. Then go
 * backward, and take the gradients. Tapes nest, and work inside a trace.
 *
 * For an array that depends on an open tape, curium_array_item and curium_array_get give a CURIUM_VALUE_TRACED. Reading
 * it on the host, and whatever has no derivative, gives CURIUM_ERROR_GRADIENT. CURIUM_FUNCTION_STOP_GRADIENT gives a
 * copy that does not depend on any.
 */
#ifndef CURIUM_GRADIENTS_H
#define CURIUM_GRADIENTS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef curium_handle curium_tape;

/** The arguments are of float types. Releasing the tape abandons it. */
CURIUM_API curium_status curium_tape_begin(const curium_array* arguments, int32_t count, curium_tape* result,
                                           curium_call* call);

/** A copy of one of the arguments, to compute with. */
CURIUM_API curium_status curium_tape_stand_in(curium_tape tape, int32_t argument, curium_array* result,
                                              curium_call* call);

/** The first time, `given` is the value to differentiate, or nothing if that is a constant. It sets `tag` and
 *  `cotangent` to 0 when it is done. Or else it has come to a curium_custom_gradient: it gives its tag and the
 * cotangent of its value, and the next call gives it one for each of its inputs. After an error the tape is of no more
 * use. */
CURIUM_API curium_status curium_tape_backward(curium_tape tape, const curium_array* given, int32_t count, int64_t* tag,
                                              curium_array* cotangent, curium_call* call);

/** Once it is done: the gradient, in the shape and type of that argument. */
CURIUM_API curium_status curium_tape_gradient(curium_tape tape, int32_t argument, curium_array* result,
                                              curium_call* call);

/** A copy of `value`, which depends on no tape, whose derivative by the inputs the caller gives. `tag` is positive. */
CURIUM_API curium_status curium_custom_gradient(curium_array value, const curium_array* inputs, int32_t count,
                                                int64_t tag, curium_array* result, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
