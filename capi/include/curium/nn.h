/** @file
 * Neural networks: more functions for curium_compute, and the optimisers. Part of curium.h.
 *
 * The functions have the argument orders and layouts of torch.nn.functional. Beside those of functions.h, they take:
 *
 * | Parameter | Values |
 * | --- | --- |
 * | double | a real number |
 * | ConvOptions | stride, padding and dilation as Dims; groups; whether to pad to the same lengths; whether to allow
 * TF32 | | PoolOptions | stride, padding and dilation as Dims; whether the number of windows is rounded up | |
 * LossOptions | the classes' weights, or none; the class to ignore; 0, 1 or 2 for a mean, a sum or neither; smoothing |
 * | Causality | 0 for none, 1 if the first query and key have one place, and 2 if the last ones do |
 *
 * A setting of a window has a value for each axis, or one for all, or none for its default.
 */
#ifndef CURIUM_NN_H
#define CURIUM_NN_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* bin/record-interface writes this enum from libcore/include/curium/nn_table.def. */
enum {
  /** (Array input, Array weight, optional<Array> bias, bool allows_tf32): `input weight' + bias`, for an input of
   *  [..., in], a weight of [out, in] and a bias of [out]. */
  CURIUM_FUNCTION_NN_LINEAR = 1000,
  /** (Array input, Array weight, optional<Array> bias, ConvOptions options): Cross-correlates [batch, in,
   *  lengths...], or the same with no batch, with a weight of [out, in / groups, taps...]. There are 1 to 3
   *  lengths. The result's channels may lie last in memory. */
  CURIUM_FUNCTION_NN_CONV = 1001,
  /** (Array input, Array weight, optional<Array> bias, ConvOptions options, Dims output_padding): The adjoint of
   *  conv, with a weight of [in, out / groups, taps...]. `output_padding` lengthens each axis at its end. */
  CURIUM_FUNCTION_NN_CONV_TRANSPOSE = 1002,
  /** (Array input, Dims taps, PoolOptions options): The greatest of each window over the last 1 to 3 axes, one for
   *  each of `taps`. NaN is the greatest. */
  CURIUM_FUNCTION_NN_MAX_POOL = 1003,
  /** (Array input, Dims taps, PoolOptions options, bool counts_padding): The mean of each such window. It takes no
   *  dilation. */
  CURIUM_FUNCTION_NN_AVG_POOL = 1004,
  /** (Array input, optional<Array> running_mean, optional<Array> running_var, optional<Array> weight,
   *  optional<Array> bias, bool is_training, double momentum, double eps): Normalises each channel of [batch,
   *  channels, ...]: by the running statistics, or in training by the batch's, which are then written into the
   *  running ones by `momentum`. */
  CURIUM_FUNCTION_NN_BATCH_NORM = 1005,
  /** (Array input, Dims shape, optional<Array> weight, optional<Array> bias, double eps): Normalises over the last
   *  axes, which have that shape, as `weight` and `bias` do. */
  CURIUM_FUNCTION_NN_LAYER_NORM = 1006,
  /** (Array input, Dims shape, optional<Array> weight, optional<double> eps): Likewise, but it subtracts no mean.
   *  With no `eps`, that is the epsilon of the type that it computes in. */
  CURIUM_FUNCTION_NN_RMS_NORM = 1007,
  /** (Array input, int64_t axis): The exponentials, divided by their sum along an axis. */
  CURIUM_FUNCTION_NN_SOFTMAX = 1008,
  /** (Array input, int64_t axis): The logarithm of that. */
  CURIUM_FUNCTION_NN_LOG_SOFTMAX = 1009,
  /** (Array input): The input where it is positive or NaN, and else 0. */
  CURIUM_FUNCTION_NN_RELU = 1010,
  /** (Array input, bool uses_tanh): The input times the normal distribution's cdf there, or times its
   *  approximation by tanh. */
  CURIUM_FUNCTION_NN_GELU = 1011,
  /** (Array input): The input times its sigmoid. */
  CURIUM_FUNCTION_NN_SILU = 1012,
  /** (Array input): `1 / (1 + exp(-input))`. */
  CURIUM_FUNCTION_NN_SIGMOID = 1013,
  /** (Array indices, Array weight, optional<int64_t> padding_index): The rows of a matrix at integer indices,
   *  which are not negative. The row `padding_index` gets no gradient. */
  CURIUM_FUNCTION_NN_EMBEDDING = 1014,
  /** (Array input, double probability, bool is_training): In training, zeros each element with that probability,
   *  and scales the rest to keep the mean. It draws from the process's stream. */
  CURIUM_FUNCTION_NN_DROPOUT = 1015,
  /** (Array logits, Array targets, LossOptions options): The loss of logits of [batch, classes, ...], for integer
   *  classes of [batch, ...] or for probabilities in the shape of the logits. A mean or a sum has no axes, and at
   *  least single precision. */
  CURIUM_FUNCTION_NN_CROSS_ENTROPY = 1016,
  /** (Array query, Array key, Array value, optional<Array> mask, Causality causality, optional<double> scale, bool
   *  allows_tf32): `softmax(scale query key' + mask) value`, for arrays of [..., heads, length, width].
   *  Consecutive heads of the query may share one of the key and value. A Bit mask has a 1 where a key takes part;
   *  a query with no such key gives zeros. The scale is by default one over the root of the width. */
  CURIUM_FUNCTION_NN_ATTENTION = 1017
};

/** Updates `count` parameters in place, in a few launches. `rate` is an array of one float. Unless the momentum is 0,
 * each parameter has a velocity of its shape, in its type or at least SFloat, which starts as zeros and is updated too.
 *  Errors: ARGUMENT if two that are written overlap; SHAPE, TYPE. */
CURIUM_API curium_status curium_sgd_step(const curium_array* parameters, const curium_array* gradients,
                                         const curium_array* velocities, int32_t count, curium_array rate,
                                         double momentum, double weight_decay, int32_t nesterov, curium_call* call);

/** Likewise. `means` and `squares` are as the velocities, and `steps` is an array of one integer, which counts them
 * from 0. With `decouples_decay` it is AdamW. */
CURIUM_API curium_status curium_adam_step(const curium_array* parameters, const curium_array* gradients,
                                          const curium_array* means, const curium_array* squares, int32_t count,
                                          curium_array steps, curium_array rate, double beta1, double beta2, double eps,
                                          double weight_decay, int32_t decouples_decay, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
