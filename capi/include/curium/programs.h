/** @file
 * Users' own kernels. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_PROGRAMS_H
#define CURIUM_PROGRAMS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Programs */

typedef curium_handle curium_program;

enum {
  CURIUM_LANGUAGE_CUDA = 0,  /**< CUDA C++, compiled by NVRTC through the disk cache */
  CURIUM_LANGUAGE_OPENCL = 1 /**< OpenCL C, on the system's runtime: a GPU if it has one, else its first device */
};

/** Start from all zeros, or pass NULL for the same. Each list is NULL, or ends in NULL. */
typedef struct curium_program_options {
  int32_t language;                   /**< a CURIUM_LANGUAGE */
  curium_device device;               /**< the GPU for CUDA; CURIUM_CPU stands for the first */
  const char* const* options;         /**< for the compiler, such as "--use_fast_math" */
  const char* const* defines;         /**< "NAME" or "NAME=VALUE" */
  const char* const* include_folders; /**< searched before the toolkit's */
  int64_t reserved[4];                /**< zeros */
} curium_program_options;

/** Compiles source text. Errors: COMPILE, with the log; DEVICE if there is nothing to run the language on; FILE for
 *  an include folder that is not there. */
CURIUM_API curium_status curium_program_new(const char* source, const curium_program_options* options,
                                            curium_program* result, curium_call* call);

/** As curium_program_new, from a .cu, .ptx or .cubin file, or a .cl file, which is OpenCL C. Errors: also FILE. */
CURIUM_API curium_status curium_program_load(const char* path, const curium_program_options* options,
                                             curium_program* result, curium_call* call);

enum {
  CURIUM_PROGRAM_KERNEL_NAMES = 0, /**< a line each, without the templates that the source does not instantiate */
  CURIUM_PROGRAM_COMPILE_LOG = 1,  /**< the compiler's warnings and reports */
  CURIUM_PROGRAM_TARGET = 2        /**< "cuda:N", or the name of the OpenCL device */
};

/** One of those facts, which the caller passes to curium_string_free. */
CURIUM_API curium_status curium_program_describe(curium_program program, int32_t fact, char** text, curium_call* call);

/* Kernels */

/** It keeps its code loaded, whether or not the program is released. */
typedef curium_handle curium_kernel;

/** A kernel by its name in the source: "saxpy", "image::blur", "scale<float>", or for one of several overloads,
 *  "fill(float*, int)". Errors: ARGUMENT if there is none; COMPILE for a template, which is compiled here. */
CURIUM_API curium_status curium_program_kernel(curium_program program, const char* name, curium_kernel* result,
                                               curium_call* call);

/** Such as "saxpy(float, float const*, float*, int)", which the caller passes to curium_string_free. */
CURIUM_API curium_status curium_kernel_signature(curium_kernel kernel, char** text, curium_call* call);

CURIUM_API curium_status curium_kernel_parameter_count(curium_kernel kernel, int32_t* count, curium_call* call);

/** 1 if the parameter, counted from 0, may be a pointer to something that is not const, else 0. Errors: INDEX. */
CURIUM_API curium_status curium_kernel_may_write(curium_kernel kernel, int32_t parameter, int32_t* writes,
                                                 curium_call* call);

/** Up to three lengths, x first. A rank of 0 leaves the choice to the library. */
typedef struct curium_extent {
  int64_t rank;
  int64_t lengths[3];
} curium_extent;

/** The threads of a launch. Start from all zeros, or pass NULL for the same. */
typedef struct curium_launch {
  /** In blocks. By default there is a thread for each element of the largest array: in a row, or with a block of
   *  two or three lengths, over as many axes, x along the last. */
  curium_extent grid;
  /** In threads. By default CUDA takes the size that occupies the GPU best. In OpenCL the grid then counts
   *  work-items, which the runtime groups. */
  curium_extent block;
  int64_t shared_memory; /**< the bytes of CUDA's `extern __shared__` memory in each block */
} curium_launch;

/** Checks the arguments against the signature, and starts the kernel on the call's stream; an OpenCL kernel has
 *  finished when this returns. Pending results keep the values that its outputs had before.
 *
 *  A pointer takes an array of its type, or the array handle 0 for NULL. A number is converted to its parameter's
 *  type. A struct or a vector is given as an array with its bytes, and an OpenCL `__local` pointer as its number
 *  of bytes. Errors: ARGUMENT for a wrong count; TYPE; RANGE for a number or a launch that is out of range; DEVICE
 *  for an array that is not on a CUDA kernel's GPU, and from every use of a GPU once a kernel has faulted. */
CURIUM_API curium_status curium_kernel_call(curium_kernel kernel, const curium_value* arguments, int32_t count,
                                            const curium_launch* launch, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
