/** @file
 * Recording a function's device work once, and replaying it. Part of curium.h.
 *
 * Begin a trace, and make the function's calls on its stand-ins, with the trace in their curium_call. Those calls
 * compute nothing and change no array. Finish the trace, and replay the recording for this and every later call: a
 * replay returns and writes what the calls would, bit for bit. The function may use other arrays too, whose values at
 * each replay it then sees.
 *
 * In a trace, curium_array_item and curium_array_get give a CURIUM_VALUE_TRACED for what differs from call to call, and
 * the caller owns its array. What cannot be recorded gives CURIUM_ERROR_RECORDING. While any trace is open, the
 * functions of deferring.h decline.
 */
#ifndef CURIUM_COMPILE_H
#define CURIUM_COMPILE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef curium_handle curium_recording;

/** Says what a positive `origin` of a curium_call stands for, such as "train.rb:12". The errors of traces and replays
 *  then begin with that, and a profile notes it beside a replay's work. */
CURIUM_API curium_status curium_origin_name(int64_t origin, const char* name, curium_call* call);

/** Releasing the trace abandons it. */
CURIUM_API curium_status curium_trace_begin(const curium_array* arguments, int32_t count, curium_trace* result,
                                            curium_call* call);

/** What the function gets in place of one of the arguments. */
CURIUM_API curium_status curium_trace_stand_in(curium_trace trace, int32_t argument, curium_array* result,
                                               curium_call* call);

/** The array of a CURIUM_VALUE_TRACED that each replay is given. `dtype` is CURIUM_INT64 or CURIUM_DFLOAT, and `device`
 *  counts if the trace has used none yet. */
CURIUM_API curium_status curium_trace_parameter(curium_trace trace, curium_dtype dtype, curium_device device,
                                                curium_array* result, curium_call* call);

/** Has each replay fail with that error, of those up to CURIUM_ERROR_RECORDING, where the mask has a 1. */
CURIUM_API curium_status curium_trace_check(curium_trace trace, curium_array mask, curium_status error,
                                            const char* message, curium_call* call);

/** Ends the trace, also if it fails. Using an array that was made in it then gives CURIUM_ERROR_RECORDING. */
CURIUM_API curium_status curium_trace_finish(curium_trace trace, const curium_array* results, int32_t count,
                                             curium_recording* result, curium_call* call);

/** Sets 1 if the arrays have the types, shapes, layouts and aliasing of the trace's arguments. */
CURIUM_API curium_status curium_recording_accepts(curium_recording recording, const curium_array* arguments,
                                                  int32_t count, int32_t* accepts, curium_call* call);

/** Sets 1 if the two do the same. */
CURIUM_API curium_status curium_recording_is_same(curium_recording recording, curium_recording other, int32_t* is_same,
                                                  curium_call* call);

/** CURIUM_ERROR_RECORDING, with the origin of the first difference, unless the two do the same. */
CURIUM_API curium_status curium_recording_confirm(curium_recording recording, curium_recording again,
                                                  curium_call* call);

/** One replay. */
typedef struct curium_replay {
  const curium_array* arguments;
  int64_t argument_count;
  const curium_value* parameters; /**< a number for each curium_trace_parameter */
  int64_t parameter_count;
  curium_array* results; /**< out: as many as the trace was finished with */
  int64_t result_count;
  /** If not 0, calls 2, 4, 8 ... and then every 1,024th give CURIUM_REPLAY_DUE. The caller then traces the function
   *  again, confirms the recording, and replays without this. */
  int64_t unless_due;
} curium_replay;

/** The last two have done nothing. */
enum { CURIUM_REPLAY_DONE = 0, CURIUM_REPLAY_OTHER_ARGUMENTS = 1, CURIUM_REPLAY_DUE = 2 };

/** A bad index, a zero divisor or a solver's failure stops the writes that would follow it, and is the error of this
 *  thread's next wait. */
CURIUM_API curium_status curium_recording_replay(curium_recording recording, const curium_replay* replay,
                                                 int32_t* outcome, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
