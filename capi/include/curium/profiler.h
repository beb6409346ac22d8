/** @file
 * The profiler. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_PROFILER_H
#define CURIUM_PROFILER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
