/** @file
 * What a caller of NVIDIA's own libraries and compilers shares with Curium. Part of curium.h, which has the rules for
 * every function.
 */
#ifndef CURIUM_TOOLKIT_H
#define CURIUM_TOOLKIT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Loads one of the CUDA toolkit's libraries from where Curium takes its own: a toolkit of CUDA 12 or 13 that has NVRTC
 *  and that the driver can run, under CUDA_HOME, on the system loader's path, under /usr/local, in the active conda
 *  environment or in pip's wheels. A soname such as "libcublas.so.13" asks for that version, and "libcublas.so" for the
 *  one that the toolkit has. `path` is what to give dlopen for the same library, and the caller passes it to
 *  curium_string_free.
 *  Errors: DEVICE if it is not there. */
CURIUM_API curium_status curium_toolkit_library(const char* soname, char** path, curium_call* call);

/** Makes a folder of that name for compiled code, beside the cache of kernels and for this user alone. `path` has no
 *  symbolic links, and the caller passes it to curium_string_free. It is empty if there is no place for the folder, or
 *  if another user could change what is in it. */
CURIUM_API curium_status curium_cache_folder(const char* name, char** path, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
