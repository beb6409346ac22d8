/** @file
 * Users' own kernels. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_PROGRAMS_H
#define CURIUM_PROGRAMS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
