/** @file
 * Kernels of a few lines. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_SNIPPETS_H
#define CURIUM_SNIPPETS_H

#include "operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Snippets: CUDA C++ for one element, as CuPy takes it
 *
 * They run on a GPU, at the call, and compile at the first call with each set of types. Pending inputs are computed in
 * the same kernel. A list of parameters is such as "T x, float32 scale, raw int32 table". A type is one of Curium's or
 * NumPy's names, or one letter, which takes the promoted type of its arguments and is a typedef in the code. A `raw`
 * array is not broadcast: the code indexes it, as one axis. `preamble` has declarations for the code to use. */

enum { CURIUM_MAX_SNIPPET_PARAMETERS = 32 };

typedef curium_handle curium_elementwise_kernel;
typedef curium_handle curium_reduction_kernel;

/** `operation` has statements that set the outputs; `i` is the element's row-major position, of `_ind.size()`.
 *  Errors: ARGUMENT for a bad list of parameters. */
CURIUM_API curium_status curium_elementwise_kernel_new(const char* inputs, const char* outputs, const char* operation,
                                                       const char* name, const char* preamble,
                                                       curium_elementwise_kernel* result, curium_call* call);

CURIUM_API curium_status curium_elementwise_kernel_describe(curium_elementwise_kernel kernel, int32_t* input_count,
                                                            int32_t* output_count, curium_call* call);

/** Takes the inputs, and then every output or none. With none it makes them, as zeros, and `results` needs room for a
 *  handle to each; otherwise that may be NULL. `size` is the count of elements, or -1 to take it from the arrays.
 *  `device` is read if no argument is an array. Errors: ARGUMENT, SHAPE, TYPE, RANGE, COMPILE; DEVICE on the CPU. */
CURIUM_API curium_status curium_elementwise_kernel_call(curium_elementwise_kernel kernel, const curium_value* arguments,
                                                        int32_t count, int64_t size, curium_device device,
                                                        curium_array* results, curium_call* call);

/** `map` is an expression for one element's state, in which `i` is its position through the reduced axes. `reduce`
 *  merges the states `a` and `b`, in any order and grouping. `finish` sets the one output from the state `a` of
 * `_count` elements. `reduce_type` is the C++ type of a state, of 16 bytes at most; if it is empty, the output's.
 *  Errors: ARGUMENT for a bad list of parameters. */
CURIUM_API curium_status curium_reduction_kernel_new(const char* inputs, const char* output, const char* map,
                                                     const char* reduce, const char* finish, const char* identity,
                                                     const char* name, const char* reduce_type, const char* preamble,
                                                     curium_reduction_kernel* result, curium_call* call);

/** Broadcasts the inputs together, and reduces them as curium_reduce does. `flags` may have CURIUM_KEEPDIMS.
 *  Errors: ARGUMENT, DIMENSION, SHAPE, TYPE, RANGE, COMPILE; DEVICE on the CPU. */
CURIUM_API curium_status curium_reduction_kernel_call(curium_reduction_kernel kernel, const curium_value* inputs,
                                                      int32_t count, const int64_t* axes, int32_t axis_count,
                                                      int32_t flags, curium_array* result, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
