/** @file
 * Kernels with branches and loops, for a language's front end. Part of curium.h, which has the rules for every
 * function.
 */
#ifndef CURIUM_SCALAR_KERNELS_H
#define CURIUM_SCALAR_KERNELS_H

#include "deferring.h"
#include "operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Scalar kernels: typed code for one point, which runs on either device
 *
 * The code has registers, memories and blocks of instructions. Blocks are numbered in order, and the first is the
 * entry. A point that fails stops and gives zeros, and its error comes from the next wait at the latest. */

typedef curium_handle curium_scalar_kernel;

/** An instruction is the words: its kind, its target register or -1, its subject, its detail, the count of its
 *  operands, and their registers.
 *
 *  An access has an Int64 operand for each axis, which counts from the end if it is negative. An index that is out of
 *  range is the offender of failure `detail + axis`. The atomics give the element that was there. */
enum {
  CURIUM_SCALAR_CONVERT = 0,                 /**< the operand, in the target's type */
  CURIUM_SCALAR_APPLY = 1,                   /**< the curium_op `subject`, of operands of one type */
  CURIUM_SCALAR_LENGTH = 2,                  /**< of axis `detail` of memory `subject` */
  CURIUM_SCALAR_LOAD = 3,                    /**< an access to memory `subject` */
  CURIUM_SCALAR_STORE = 4,                   /**< likewise, with the value last */
  CURIUM_SCALAR_ATOMIC_ADD = 5,              /**< likewise, for real types of 32 and 64 bits */
  CURIUM_SCALAR_ATOMIC_MIN = 6,              /**< likewise */
  CURIUM_SCALAR_ATOMIC_MAX = 7,              /**< likewise */
  CURIUM_SCALAR_ATOMIC_COMPARE_EXCHANGE = 8, /**< likewise, with the expected value and then the new one */
  CURIUM_SCALAR_CHECK = 9,                   /**< failure `detail` if a Bit is set; an Int64 offender may follow */
  CURIUM_SCALAR_JUMP = 10,                   /**< ends a block; to block `subject` */
  CURIUM_SCALAR_BRANCH = 11,                 /**< likewise; to `subject` if a Bit is set, else to `detail` */
  CURIUM_SCALAR_RETURN = 12                  /**< likewise; an operand for each result, or none for zeros */
};

typedef struct curium_scalar_register {
  int64_t dtype;
  curium_value constant; /**< CURIUM_VALUE_NONE for a variable */
} curium_scalar_register;

typedef struct curium_scalar_memory {
  int64_t dtype;
  int64_t rank;
  int64_t local_length; /**< if it is not 0, each point has an array of its own, with one axis; these come last */
} curium_scalar_memory;

typedef struct curium_scalar_failure {
  int64_t status; /**< from CURIUM_ERROR_ARGUMENT to CURIUM_ERROR_GRADIENT */
  const char* text;
  const char* after_offender; /**< if it is not NULL, the message has the offender and then this */
} curium_scalar_failure;

/** The first `input_count` registers start as the inputs. With `marks_failures`, a failure is no error, and one more
 *  result, a Bit, tells which points failed. Errors: ARGUMENT for code that is ill formed, RANGE for a constant. */
CURIUM_API curium_status curium_scalar_kernel_new(const char* name, const curium_scalar_register* registers,
                                                  int32_t register_count, int32_t input_count,
                                                  const curium_scalar_memory* memories, int32_t memory_count,
                                                  const int64_t* result_types, int32_t result_count,
                                                  const curium_scalar_failure* failures, int32_t failure_count,
                                                  const int64_t* words, int32_t word_count, int32_t marks_failures,
                                                  curium_scalar_kernel* result, curium_call* call);

/** Takes the inputs, and then an array for each memory that is not local. Gives pending arrays in the shape that the
 *  inputs broadcast to; `results` needs room for a handle to each. The code may write to local memories alone.
 *  Errors: ARGUMENT, SHAPE, TYPE, CAST, RANGE, GRADIENT. */
CURIUM_API curium_status curium_scalar_kernel_map(curium_scalar_kernel kernel, const curium_value* arguments,
                                                  int32_t count, curium_array* results, curium_call* call);

/** As curium_defer_arrays, for a kernel of one result whose first argument is an array. */
CURIUM_API curium_deferral curium_defer_scalar_kernel(curium_array result, curium_scalar_kernel kernel,
                                                      const curium_value* arguments, int32_t count);

/** Runs code with no results once at each index of the shape, in no order. The index comes before the given inputs.
 *  `device` is read if no argument is an array. If a point fails or the call is cancelled, what other points have
 *  written stays. Errors: ARGUMENT, SHAPE, TYPE, CAST, RANGE, GRADIENT, and the code's own. */
CURIUM_API curium_status curium_scalar_kernel_for_each_index(curium_scalar_kernel kernel, const int64_t* shape,
                                                             int32_t rank, const curium_value* arguments, int32_t count,
                                                             curium_device device, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
