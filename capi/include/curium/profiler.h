/** @file
 * The profiler. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_PROFILER_H
#define CURIUM_PROFILER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Profiles
 *
 * A profile records every thread's work on every device, and what the host waits for. One runs at a time. To tell
 * which of its calls started what, a caller sets `origin` in their curium_call. */

typedef curium_handle curium_profile;

enum {
  CURIUM_ACTIVITY_FUSED_KERNEL = 0, /**< named by the expression that it computes */
  CURIUM_ACTIVITY_KERNEL = 1,
  CURIUM_ACTIVITY_COPY = 2,
  CURIUM_ACTIVITY_MEMSET = 3,
  CURIUM_ACTIVITY_WAIT = 4, /**< this and the rest are the host's */
  CURIUM_ACTIVITY_COMPILE = 5,
  CURIUM_ACTIVITY_LOAD = 6, /**< of a library, a compiled kernel or a plan */
  CURIUM_ACTIVITY_RANGE = 7
};

/** One thing that a device or a host thread did. Times are nanoseconds since the profile began. What is not known,
 *  or does not apply, is 0. */
typedef struct curium_activity {
  int64_t kind;   /**< a CURIUM_ACTIVITY value */
  int64_t name;   /**< in the profile's `names` */
  int64_t detail; /**< likewise: a fused kernel's element type, or the operation that a library's kernel serves */
  int64_t start;
  int64_t end;
  int64_t thread; /**< the system's number for the thread that started it */
  int64_t origin; /**< from the curium_call */
  int64_t device; /**< a curium_device; CURIUM_CPU for the host's */
  int64_t stream;
  int64_t bytes;        /**< copied, set, or read and written */
  int64_t launch_start; /**< of the host's call that started a GPU's work */
  int64_t launch_end;
  int64_t grid[3];
  int64_t block[3];
  int64_t registers; /**< of a thread */
  int64_t shared_bytes;
} curium_activity;

/** Where the times of a GPU's work come from. The CPU's always come from timers. */
enum {
  CURIUM_TIMING_TIMERS = 0, /**< no GPU took part */
  CURIUM_TIMING_CUPTI = 1,  /**< it has every kernel, copy and memset of the process */
  CURIUM_TIMING_EVENTS = 2  /**< it has only those that the library started */
};

/** What a profile recorded. The pointers last as long as its handle. */
typedef struct curium_profile_info {
  int64_t timing;     /**< a CURIUM_TIMING value */
  const char* note;   /**< with CURIUM_TIMING_EVENTS, why CUPTI was not used; else empty */
  int64_t duration;   /**< nanoseconds */
  int64_t peak_bytes; /**< the most that arrays held at one time */
  int64_t dropped;    /**< activities that were lost, or past the limit */
  int64_t name_count;
  const char* const* names; /**< the first is empty */
  int64_t activity_count;
  const curium_activity* activities; /**< in the order of their starts */
} curium_profile_info;

/** Waits for the work that has been started, and then records until curium_profile_stop. (The handle's release
 *  ends the recording too, but since that cannot wait, CUPTI stays attached, which slows launches a little.)
 *  It uses CUPTI if `device` is a GPU or one is in use, and events if CUPTI is missing or taken. It keeps the first
 *  `limit` activities of the devices, and as many of the host.
 *
 *  Errors: ARGUMENT unless the limit is positive; DEVICE if another profile is running. */
CURIUM_API curium_status curium_profile_start(curium_device device, int64_t limit, curium_profile* result,
                                              curium_call* call);

/** Waits for the work that has been started, and ends the recording, also if a device has failed. A second call
 *  gives the same. Errors: DEVICE in a child that was forked during the profile. */
CURIUM_API curium_status curium_profile_stop(curium_profile profile, curium_profile_info* info, curium_call* call);

/* Ranges */

typedef curium_handle curium_profile_range;

/** Marks the time until the handle's release in the profile that is running, if any, and through NVTX in Nsight. */
CURIUM_API curium_status curium_profile_range_begin(const char* label, curium_profile_range* result, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
