/** @file
 * Curium's C interface: n-dimensional arrays on the GPU or the CPU, evaluated as fused kernels.
 *
 * Errors. A function that can fail returns a curium_status, gives its results through out-parameters,
 * and takes an optional curium_call last. A call that fails changes no array and sets no result.
 * Besides those listed with it, any function may return CURIUM_ERROR_ARGUMENT (a null pointer, a bad
 * enum value, a negative count), CURIUM_ERROR_HANDLE, CURIUM_ERROR_DEVICE, CURIUM_ERROR_OUT_OF_MEMORY
 * and CURIUM_ERROR_INTERNAL. One that reads an array may return CURIUM_ERROR_UNALLOCATED, and may
 * evaluate it, which adds CURIUM_ERROR_COMPILE.
 *
 * Ownership. Every handle that comes out of a function belongs to the caller, who passes it to
 * curium_release once. Handles and pointers that go in are borrowed for the call. An array keeps
 * alive all that it needs, so handles may be released in any order.
 *
 * Evaluation. Operations are deferred until a result is read, but always see their operands as they
 * were at the call, and report bad input at the call.
 *
 * Threads. Any function may be called from any thread.
 *
 * Stability. A later library only adds to what is here, and then has a greater CURIUM_ABI_VERSION.
 *
 * Each header below has one topic. Include this one.
 */
#ifndef CURIUM_H
#define CURIUM_H

#include "curium/archives.h"
#include "curium/arrays.h"
#include "curium/base.h"
#include "curium/compile.h"
#include "curium/deferring.h"
#include "curium/distributed.h"
#include "curium/dlpack.h"
#include "curium/fft.h"
#include "curium/functions.h"
#include "curium/gradients.h"
#include "curium/linalg.h"
#include "curium/nn.h"
#include "curium/operations.h"
#include "curium/profiler.h"
#include "curium/programs.h"
#include "curium/random.h"
#include "curium/scalar_kernels.h"
#include "curium/snippets.h"
#include "curium/sparse.h"
#include "curium/streams.h"
#include "curium/toolkit.h"

#endif
