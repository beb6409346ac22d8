/** @file
 * What a caller of NVIDIA's own libraries shares with Curium. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_TOOLKIT_H
#define CURIUM_TOOLKIT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
