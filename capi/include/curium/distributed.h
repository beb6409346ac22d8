/** @file
 * Many processes, one for each GPU, on NCCL and MPI. Part of curium.h, which has the rules for every function.
 *
 * Every rank must make the same calls, in the same order, on arrays of the same types and shapes. Where they do not, or
 * one fails a call's checks, the others get CURIUM_ERROR_DISTRIBUTED, and all can go on. A timeout gives that too, and
 * the world is then of no more use. A call waits for the other ranks' hosts, but not for a GPU.
 */
#ifndef CURIUM_DISTRIBUTED_H
#define CURIUM_DISTRIBUTED_H

#include "arrays.h"
#include "base.h"
#include "linalg.h"
#include "operations.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef curium_handle curium_world;

/** Joins the job that mpirun or srun has started, or else gives a world of one. It makes a GPU the default device by
 * the local rank. `timeout` is in seconds; 0 keeps the present one, which at first is CURIUM_DISTRIBUTED_TIMEOUT or
 * 600. Later calls give the same world. */
CURIUM_API curium_status curium_world_init(double timeout, curium_world* result, curium_call* call);

typedef struct curium_world_info {
  int64_t rank;
  int64_t size;
  int64_t local_rank;
  int64_t device;
  double timeout;
} curium_world_info;

CURIUM_API curium_status curium_world_describe(curium_world world, curium_world_info* info, curium_call* call);

CURIUM_API curium_status curium_world_barrier(curium_world world, curium_call* call);

typedef int32_t curium_collective;
enum {
  CURIUM_COLLECTIVE_ALL_REDUCE = 0,     /**< the setting is a curium_combine */
  CURIUM_COLLECTIVE_REDUCE_SCATTER = 1, /**< likewise; each rank gets an equal part of the first axis */
  CURIUM_COLLECTIVE_BROADCAST = 2,      /**< the setting is the root */
  CURIUM_COLLECTIVE_ALL_GATHER = 3,     /**< along the first axis */
  CURIUM_COLLECTIVE_ALL_TO_ALL = 4,     /**< of equal parts of the first axis */
  CURIUM_COLLECTIVE_RECEIVE = 5         /**< arrays like those, from the rank that the setting names */
};

/** The result keeps the type, except that the mean of integers is DFloat, and the sum and the product of Bit Int32. */
typedef int32_t curium_combine;
enum {
  CURIUM_COMBINE_SUM = 0,
  CURIUM_COMBINE_MEAN = 1,
  CURIUM_COMBINE_PROD = 2,
  CURIUM_COMBINE_MIN = 3,
  CURIUM_COMBINE_MAX = 4
};

/** Gives a new array for each of `count`, which travel in a few large buckets. The ranks must also agree on `label`,
 * which may be null. Errors: SHAPE, TYPE. */
CURIUM_API curium_status curium_world_collect(curium_world world, curium_collective collective, int32_t setting,
                                              const char* label, const curium_array* arrays, int32_t count,
                                              curium_array* results, curium_call* call);

/** It waits until that rank receives. */
CURIUM_API curium_status curium_world_send(curium_world world, int32_t peer, const char* label,
                                           const curium_array* arrays, int32_t count, curium_call* call);

/** Receives one array of any type and shape, which was sent with no label. */
CURIUM_API curium_status curium_world_receive(curium_world world, int32_t peer, curium_array* result,
                                              curium_call* call);

/** Which rows each rank has. A sharded array is a partition and the array of this rank's rows. Where a function takes
 * or gives such a pair, a partition of 0 stands for an ordinary array, with the same values on every rank. Each may
 * give CURIUM_ERROR_SHAPE. */
typedef curium_handle curium_partition;

/** A copy of this rank's rows of an array that all of them have; or if `is_local`, of the ranks' own rows, which may
 * differ in number. */
CURIUM_API curium_status curium_world_shard(curium_world world, curium_array array, int32_t is_local,
                                            curium_partition* partition, curium_array* local, curium_call* call);

/** Each rank reads only its own rows of a .npy file. Errors: FILE. */
CURIUM_API curium_status curium_world_load(curium_world world, const char* path, curium_device device,
                                           curium_partition* partition, curium_array* local, curium_call* call);

/** A rank's first row. For the rank after the last, the number of rows. */
CURIUM_API curium_status curium_partition_start(curium_partition partition, int32_t rank, int64_t* row,
                                                curium_call* call);

CURIUM_API curium_status curium_sharded_gather(curium_partition partition, curium_array local, curium_array* result,
                                               curium_call* call);

/** The part of an operand that meets this rank's rows. An element-wise operation on such parts gives this rank's rows
 * of its result, with the same partition. */
CURIUM_API curium_status curium_sharded_align(curium_partition partition, curium_array local,
                                              curium_partition of_operand, curium_array operand, curium_array* result,
                                              curium_call* call);

/* The next four set `is_sharded` to 1 if a result is this rank's rows, in the partition of the first sharded operand,
 * and to 0 if it is an ordinary array. */

/** If the first index is the whole axis, the result is a sharded view. An integer or another range gives an ordinary
 * copy. Errors: INDEX, RANGE. */
CURIUM_API curium_status curium_sharded_index(curium_partition partition, curium_array local,
                                              const curium_index* indices, int32_t count, int32_t* is_sharded,
                                              curium_array* result, curium_call* call);

/** As curium_reduce. A variance or a deviation divides by the count less `ddof`. */
CURIUM_API curium_status curium_sharded_reduce(curium_partition partition, curium_array local,
                                               curium_reduction reduction, const int64_t* axes, int32_t count,
                                               int32_t flags, int64_t ddof, int32_t* is_sharded, curium_array* result,
                                               curium_call* call);

/** If `transposes`, the first factor is sharded, and its transpose is multiplied. */
CURIUM_API curium_status curium_sharded_dot(curium_partition of_a, curium_array a, curium_partition of_b,
                                            curium_array b, int32_t transposes, curium_precision precision,
                                            int32_t* is_sharded, curium_array* result, curium_call* call);

/** As curium_topk. */
CURIUM_API curium_status curium_sharded_topk(curium_partition partition, curium_array local, int64_t k, int64_t axis,
                                             int32_t largest, int32_t* is_sharded, curium_array* values,
                                             curium_array* positions, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
