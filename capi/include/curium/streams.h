/** @file
 * Streams, events, and memory that is shared with other code. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_STREAMS_H
#define CURIUM_STREAMS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Streams and events
 *
 * A stream is a line of work on one device, which may overlap with others. Work goes to the stream in the
 * curium_call of the call that evaluates it. An array may be used and released on any stream of its device,
 * and the library orders that. On the CPU all work is done by the time its call returns. */

typedef curium_handle curium_event;

CURIUM_API curium_status curium_stream_new(curium_device device, curium_stream* result, curium_call* call);

/** A new handle to the stream that a device's work goes to when the curium_call names none of its own. */
CURIUM_API curium_status curium_stream_default(curium_device device, curium_stream* result, curium_call* call);

/** The CUstream, which lasts as long as the handle; NULL on the CPU. CUDA's legacy default stream is ordered with it.
 */
CURIUM_API curium_status curium_stream_native(curium_stream stream, void** native, curium_call* call);

/** Makes the stream's later work follow the event, which may be of any device. The host does not wait for a GPU's
 *  stream. */
CURIUM_API curium_status curium_stream_wait(curium_stream stream, curium_event event, curium_call* call);

/** The point that the stream's work has reached once all that has been started so far is done. */
CURIUM_API curium_status curium_event_record(curium_stream stream, curium_event* result, curium_call* call);

/** 1 if the work before the event is done, else 0. It does not wait. */
CURIUM_API curium_status curium_event_is_done(curium_event event, int32_t* done, curium_call* call);

/** Waits for the work before the event. */
CURIUM_API curium_status curium_event_synchronize(curium_event event, curium_call* call);

/** Waits for both events, and gives the time from one to the other. Errors: DEVICE unless they are of one device. */
CURIUM_API curium_status curium_event_elapsed(curium_event start, curium_event end, double* seconds, curium_call* call);

/* Pinned memory
 *
 * A GPU copies to and from pinned host memory on its own, while the host and other streams go on. Whatever uses
 * the host's array next waits for that copy. */

/** A contiguous copy on the CPU, in pinned memory if there is a GPU. */
CURIUM_API curium_status curium_array_pin(curium_array array, curium_array* result, curium_call* call);

/** 1 if the elements are in pinned memory, else 0. */
CURIUM_API curium_status curium_array_is_pinned(curium_array array, int32_t* pinned, curium_call* call);

/** As curium_array_store, from an array on any device. It does not wait if one of the two is on a GPU and the
 *  other is pinned, contiguous, and of the same type and shape. */
CURIUM_API curium_status curium_array_copy_from(curium_array target, curium_array source, curium_call* call);

/* Exporting */

/** The address of a contiguous array's first element on its device, for other code to read and write in the order
 *  of the call's stream; NULL if it is empty. An array that was never written gets zeros.
 *
 *  The elements stay at that address until the array is freed, or the last handle to it or a view of it is released.
 *  From now on, operations on them run at once. Errors: ARGUMENT unless it is contiguous. */
CURIUM_API curium_status curium_array_export(curium_array array, void** address, curium_call* call);

/** Exports the array, and keeps its memory until `lease` is released, even if the array is freed.
 *  Errors: ARGUMENT for a view through an index array. */
CURIUM_API curium_status curium_array_lease(curium_array array, curium_handle* lease, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
