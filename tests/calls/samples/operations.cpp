// Operations on dense arrays.

#include <algorithm>

#include "table.hpp"

namespace curium::calls::notation {
namespace {

constexpr curium_function last_function = std::max({
#define CURIUM_FUNCTION(number, ...) number,
#include "../../../libcore/include/curium/function_table.def"
#undef CURIUM_FUNCTION
});

Argument function(curium_function value) { return choice(value, last_function); }

}  // namespace

void add_operations(Table& table) {
  CALL(op_describe, op(CURIUM_OP_EXP), result<char*>, result<std::int32_t>, result<std::int32_t>);
  CALL(apply, op(CURIUM_OP_EXP), list({value(Deep)}), count, made);
  CALL(apply, op(CURIUM_OP_ADD), list({value(Exported), value(1)}), count, made);
  CALL(apply, op(CURIUM_OP_DIVIDE), list({value(Integers), value(Pivots)}), count, made);
  CALL(apply, op(CURIUM_OP_WHERE), list({value(Mask), value(Doubled), value(0.5)}), count, made);
  CALL(apply_as, op(CURIUM_OP_MINIMUM), list({value(Integers), value(0.5)}), count, dtype(CURIUM_INT8), made);
  CALL(function_describe, function(CURIUM_FUNCTION_KRON), result<char*>, result<char*>);
  CALL(compute, function(CURIUM_FUNCTION_KRON), list({value(Matrix), value(Vector)}), count, made);
  CALL(compute, function(CURIUM_FUNCTION_TILE), list({value(Matrix), value(2), value(3), value(2)}), count, made);
  CALL(compute, function(CURIUM_FUNCTION_MAX_INDEX), list({value(Matrix), value(1), value(0), value(0)}), count, made);
  CALL(compute, function(CURIUM_FUNCTION_CLIP), list({value(Vector), value(0), value(2.5)}), count, made);
  CALL(reduce, reduction(CURIUM_REDUCE_STDDEV), the(Matrix), axes({0}), count, reduce_flags, made);
  CALL(reduce, reduction(CURIUM_REDUCE_ARGMAX), the(Centred), axes({0}), count, reduce_flags, made);
  CALL(reduce, reduction(CURIUM_REDUCE_SUM), the(Large), axes({}), count, reduce_flags, made);
  for (const Object array : {Matrix, Large}) {
    CALL(sort, the(array), axes({0, 1}), count, made);
    CALL(argsort, the(array), axes({1}), count, made);
    CALL(scan, choice(CURIUM_REDUCE_SUM, CURIUM_REDUCE_PROD), the(array), axes({1}), count, flags(0, CURIUM_NAN), made);
  }
  CALL(median, the(Matrix), axes({0}), count, reduce_flags, made);
  CALL(percentile, the(Matrix), real(30), axes({1}), count, reduce_flags, made);
  CALL(nonzero, the(Mask), made);
  CALL(topk, the(Vector), length(2), axis(0), integer(1), made, optional(made));
  CALL(unique, the(Vector), made, optional(made), optional(made), optional(made));
  CALL(searchsorted, the(Ascending), operand(Vector), integer(1), made);
  CALL(bincount, the(Positions), optional(the(Ascending)), length(5), made);
  CALL(histogram, the(Vector), the(Ascending), optional(the(Doubled)), made);
  CALL(array_broadcast_to, the(Single), shape({2, 3}), count, made);
  CALL(array_squeeze, the(Deep), axes({1, -2}), count, made);
  CALL(array_diagonal, the(Matrix), integer(1), axis(0), axis(1), made);
  CALL(concatenate, list({the(Vector), the(Positions), the(Doubled)}), count, axis(0), made);
  CALL(roll, the(Matrix), integer(-1), axis(1), made);
  for (const std::int64_t mode : {CURIUM_PAD_CONSTANT, CURIUM_PAD_REFLECT}) {
    CALL(pad, the(Wide), record({length(1), length(0)}), record({length(2), length(1)}), fixed(2),
         choice(mode, CURIUM_PAD_WRAP), mode == CURIUM_PAD_CONSTANT ? operand(0) : fixed(0), made);
  }
  CALL(pad, the(Vector), record(std::vector(CURIUM_MAX_RANK + 1, fixed(1))), shape({2}), count,
       choice(CURIUM_PAD_WRAP, CURIUM_PAD_WRAP), fixed(0), made);
  CALL(fft, choice(CURIUM_RFFT, CURIUM_IRFFT), the(Matrix), axes({0, 1}), count, shape({6}), count, made);
  CALL(fft, choice(CURIUM_IRFFT, CURIUM_IRFFT), the(Complex), axes({0}), count, shape({}), count, made);
  CALL(fftconvolve, the(Vector), the(Ascending), choice(CURIUM_CONVOLVE_SAME, CURIUM_CONVOLVE_VALID), made);
  CALL(fftconvolve_along, the(Matrix), the(Matrix), choice(CURIUM_CONVOLVE_FULL, CURIUM_CONVOLVE_VALID), axes({1}),
       count, made);
}

void add_linalg(Table& table) {
  const Argument a = the(Matrix);
  const Argument b = the(Ascending);
  const Argument more = optional(made);
  const Argument precision = choice(CURIUM_PRECISION_FULL, CURIUM_PRECISION_TF32);
  const Argument triangle = choice(CURIUM_TRIANGLE_UPPER, CURIUM_TRIANGLE_LOWER);
  const Argument driver = choice(CURIUM_SVD_DRIVER_QR_ITERATION, CURIUM_SVD_DRIVER_DIVIDE_AND_CONQUER);
  CALL(einsum, text("ij,jk,k...->...i"), list({the(Centred), the(Transposed), the(Centred)}), count, precision, made);
  CALL(linalg_dot, the(Centred), the(Transposed), precision, made);
  CALL(linalg_dot, the(Integers), the(Integers), precision, made);
  CALL(linalg_dot, b, b, precision, made);
  CALL(linalg_matmul, the(Complex), b, precision, made);
  CALL(linalg_matrix_power, a, integer(3), made);
  CALL(linalg_expm, the(Centred), choice(2, 64, 1), made);
  CALL(linalg_solve, a, b, made);
  CALL(linalg_inv, a, made);
  CALL(linalg_det, a, made);
  CALL(linalg_slogdet, a, made, more);
  CALL(linalg_lu, the(Wide), made, more, more);
  CALL(linalg_lu_fact, a, made, more);
  CALL(linalg_lu_solve, a, the(Pivots), b, choice(CURIUM_TRANSPOSITION_NONE, CURIUM_TRANSPOSITION_ADJOINT), made);
  CALL(linalg_lu_inv, a, the(Pivots), made);
  CALL(linalg_solve_triangular, a, b, triangle, made);
  CALL(linalg_cholesky, a, triangle, made);
  CALL(linalg_cho_fact, a, triangle, made);
  CALL(linalg_cho_solve, a, b, triangle, made);
  CALL(linalg_cho_inv, a, triangle, made);
  CALL(linalg_ldl, a, triangle, integer(1), made, more, more);
  CALL(linalg_qr, the(Wide), choice(CURIUM_QR_FULL, CURIUM_QR_RAW), made, more);
  CALL(linalg_svd, the(Wide), choice(CURIUM_SVD_FULL, CURIUM_SVD_ONLY_VALUES), driver, made, more, more);
  CALL(linalg_pinv, the(Wide), real(-1), driver, made);
  CALL(linalg_orth, the(Wide), real(-1), made);
  CALL(linalg_null_space, the(Wide), real(-1), made);
  CALL(linalg_matrix_rank, the(Wide), real(-1), driver, made);
  CALL(linalg_lstsq, a, b, real(-1), made, more, more, more);
  CALL(linalg_eig, a, made, more, more);
  CALL(linalg_eigh, a, optional(the(Transposed)), triangle, optional(record({length(1), length(3)})), made, more);
  CALL(linalg_norm, a, choice(CURIUM_NORM_P, CURIUM_NORM_P), real(3), axes({1}), count, integer(0), made);
  CALL(linalg_cond, a, choice(CURIUM_NORM_FROBENIUS, CURIUM_NORM_P), real(0), made);
}

void add_random(Table& table) {
  const Argument seed = optional(record({integer(5)}));
  const Argument generator = the(Generator);
  CALL(seed, seed);
  CALL(array_uniform, dtype(CURIUM_DCOMPLEX), device, shape({2, 3}), count, operand(0), operand(1), made);
  CALL(array_normal, dtype(), device, shape({3, 3}), count, operand(0), real(1), made);
  CALL(generator_new, choice(CURIUM_ENGINE_PHILOX, CURIUM_ENGINE_SCRAMBLED_SOBOL64), device, seed, choice(1, 1, 1),
       made);
  CALL(generator_seed, generator, result<std::uint64_t>);
  CALL(generator_uniform, generator, dtype(), shape({2, 3}), count, real(-1), real(1), made);
  CALL(generator_normal, generator, dtype(CURIUM_HFLOAT), shape({2, 3}), count, real(0), real(1), made);
  CALL(generator_log_normal, generator, dtype(), shape({2, 3}), count, real(0), real(1), made);
  CALL(generator_integers, generator, dtype(CURIUM_INT32), shape({2, 3}), count, operand(1), optional(operand(7)),
       made);
  CALL(generator_poisson, generator, dtype(CURIUM_INT32), shape({2, 3}), count, real(4), made);
  CALL(generator_state, generator, result<std::uint64_t>, result<std::uint64_t>);
  CALL(generator_restore, generator, integer(5), integer(9));
  CALL(generator_draw, generator, choice(CURIUM_DISTRIBUTION_BETA, CURIUM_DISTRIBUTION_BINOMIAL), dtype(),
       shape({2, 3}), count, list({value(2), value(0.5)}), count, made);
  CALL(generator_choice, generator, shape({2, 3}), count, length(4), optional(the(Ascending)), integer(1), made);
  CALL(generator_permutation, generator, length(9), made);
}

void add_networks(Table& table) {
  CALL(compute, fixed(CURIUM_FUNCTION_NN_LINEAR), list({value(Centred), value(Matrix), value(Ascending), value(0)}),
       count, made);
  CALL(compute, fixed(CURIUM_FUNCTION_NN_SOFTMAX), list({value(Matrix), value(0)}), count, made);
  CALL(sgd_step, list({the(Vector)}), list({the(Doubled)}), list({the(Zeros)}), count, the(Single), real(0.9),
       real(0.5), integer(0));
  CALL(adam_step, list({the(Vector)}), list({the(Doubled)}), list({the(Exported)}), list({the(Zeros)}), count,
       the(Counter), the(Single), real(0.9), real(0.99), real(1e-8), real(0.5), integer(1));
}

}  // namespace curium::calls::notation
