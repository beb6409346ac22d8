/** @file
 * Random numbers. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_RANDOM_H
#define CURIUM_RANDOM_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Random arrays
 *
 * They come from one Philox4x32-10 stream for the process, and take no memory until they are evaluated. One seed
 * gives the same uniform numbers on every device. */

/** Starts the stream of `*seed`, or if that is NULL, one from the system's entropy. Until it is seeded, each
 *  process has a stream of its own, and so has each forked child. */
CURIUM_API curium_status curium_seed(const uint64_t* seed, curium_call* call);

/** From `low` up to, but without, `high`; for a complex type, each part between those of the bounds.
 *  Errors: TYPE, RANGE; ARGUMENT for an integer type, unless low < high. */
CURIUM_API curium_status curium_array_uniform(curium_dtype dtype, curium_device device, const int64_t* shape,
                                              int32_t rank, const curium_value* low, const curium_value* high,
                                              curium_array* result, curium_call* call);

/** Normal numbers of a float type, or for each part of a complex one. Errors: TYPE, RANGE. */
CURIUM_API curium_status curium_array_normal(curium_dtype dtype, curium_device device, const int64_t* shape,
                                             int32_t rank, const curium_value* mean, double deviation,
                                             curium_array* result, curium_call* call);

/* Generators
 *
 * A generator is a stream of its own, for arrays on one device. Any thread may draw from it, and a call that is
 * refused draws nothing. With Philox, its results are those of the process's stream after the same seed. */

typedef curium_handle curium_generator;

typedef int32_t curium_engine;
enum {
  CURIUM_ENGINE_PHILOX = 0, /**< on any device; the others are cuRAND's, and need a GPU */
  CURIUM_ENGINE_XORWOW = 1,
  CURIUM_ENGINE_MRG32K3A = 2,
  CURIUM_ENGINE_MTGP32 = 3,
  CURIUM_ENGINE_MT19937 = 4,
  CURIUM_ENGINE_SOBOL32 = 5, /**< this and the rest are quasirandom */
  CURIUM_ENGINE_SCRAMBLED_SOBOL32 = 6,
  CURIUM_ENGINE_SOBOL64 = 7,
  CURIUM_ENGINE_SCRAMBLED_SOBOL64 = 8
};

/** A NULL `seed` takes one from the system's entropy, and again in a forked child. The unscrambled Sobol engines
 *  ignore it. `dimensions` is 1, or for a Sobol engine up to 20,000; if there are several, they are the last axis of
 *  every shape. Errors: ARGUMENT; DEVICE for one of cuRAND's engines on the CPU. */
CURIUM_API curium_status curium_generator_new(curium_engine engine, curium_device device, const uint64_t* seed,
                                              int64_t dimensions, curium_generator* result, curium_call* call);

/** The seed that was given, or else the one that was chosen. */
CURIUM_API curium_status curium_generator_seed(curium_generator generator, uint64_t* seed, curium_call* call);

/** How far a Philox stream has got: its seed, and its next counter. Errors: ARGUMENT for another engine. */
CURIUM_API curium_status curium_generator_state(curium_generator generator, uint64_t* seed, uint64_t* counter,
                                                curium_call* call);

/** Goes on from the state of any Philox generator, on any device. Errors: ARGUMENT for another engine. */
CURIUM_API curium_status curium_generator_restore(curium_generator generator, uint64_t seed, uint64_t counter,
                                                  curium_call* call);

/** Floats from `low` up to, but without, `high`. Errors: TYPE, ARGUMENT, RANGE. */
CURIUM_API curium_status curium_generator_uniform(curium_generator generator, curium_dtype dtype, const int64_t* shape,
                                                  int32_t rank, double low, double high, curium_array* result,
                                                  curium_call* call);

/** Normal floats. Errors: TYPE, ARGUMENT. */
CURIUM_API curium_status curium_generator_normal(curium_generator generator, curium_dtype dtype, const int64_t* shape,
                                                 int32_t rank, double mean, double deviation, curium_array* result,
                                                 curium_call* call);

/** Floats whose logarithms are normal, with those parameters. Errors: TYPE, ARGUMENT. */
CURIUM_API curium_status curium_generator_log_normal(curium_generator generator, curium_dtype dtype,
                                                     const int64_t* shape, int32_t rank, double mean, double deviation,
                                                     curium_array* result, curium_call* call);

/** Integers from `low` up to, but without, `high`; or if that is NULL, through the type's greatest value.
 *  Errors: TYPE, ARGUMENT, RANGE. */
CURIUM_API curium_status curium_generator_integers(curium_generator generator, curium_dtype dtype, const int64_t* shape,
                                                   int32_t rank, const curium_value* low, const curium_value* high,
                                                   curium_array* result, curium_call* call);

/** Poisson counts. Errors: TYPE, ARGUMENT; RANGE unless the type has room for every count that could come. */
CURIUM_API curium_status curium_generator_poisson(curium_generator generator, curium_dtype dtype, const int64_t* shape,
                                                  int32_t rank, double mean, curium_array* result, curium_call* call);

/** Each is shown with its parameters. */
typedef int32_t curium_distribution;
enum {
  CURIUM_DISTRIBUTION_UNIFORM = 0,     /**< low, high */
  CURIUM_DISTRIBUTION_NORMAL = 1,      /**< mean, deviation */
  CURIUM_DISTRIBUTION_LOG_NORMAL = 2,  /**< mean, deviation */
  CURIUM_DISTRIBUTION_INTEGERS = 3,    /**< low, high */
  CURIUM_DISTRIBUTION_POISSON = 4,     /**< mean */
  CURIUM_DISTRIBUTION_EXPONENTIAL = 5, /**< scale */
  CURIUM_DISTRIBUTION_GAMMA = 6,       /**< shape, scale; this and the rest are not for a Sobol engine */
  CURIUM_DISTRIBUTION_BETA = 7,        /**< a, b */
  CURIUM_DISTRIBUTION_BINOMIAL = 8     /**< trials, probability */
};

/** Draws with `count` parameters. Each is a number, or an array that broadcasts to `shape`, whose check waits. With a
 *  rank of 0, the result has the shape that they broadcast to. Errors: TYPE, ARGUMENT, RANGE, SHAPE, DEVICE. */
CURIUM_API curium_status curium_generator_draw(curium_generator generator, curium_distribution distribution,
                                               curium_dtype dtype, const int64_t* shape, int32_t rank,
                                               const curium_value* parameters, int32_t count, curium_array* result,
                                               curium_call* call);

/** Indices below `count`, of the type that a permutation has. `weights` is 0, or a vector with one for each. If
 * `replaces` is 0 they are distinct, which a Sobol engine cannot do. Errors: ARGUMENT, SHAPE, TYPE, DEVICE. */
CURIUM_API curium_status curium_generator_choice(curium_generator generator, const int64_t* shape, int32_t rank,
                                                 int64_t count, curium_array weights, int32_t replaces,
                                                 curium_array* result, curium_call* call);

/** 0 to `count - 1` in a random order: INT32 if that holds `count`, else INT64. Errors: ARGUMENT for a Sobol engine. */
CURIUM_API curium_status curium_generator_permutation(curium_generator generator, int64_t count, curium_array* result,
                                                      curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
