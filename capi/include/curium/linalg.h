/** @file
 * Linear algebra. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_LINALG_H
#define CURIUM_LINALG_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Products */

/** How a product treats SFLOAT and SCOMPLEX factors. */
typedef int32_t curium_precision;
enum {
  CURIUM_PRECISION_FULL = 0,
  CURIUM_PRECISION_TF32 = 1 /**< a GPU may round them to 11 significant bits, and use its tensor cores */
};

/** Numo's `dot`: sums over the last axis of `a`, and the last but one of `b` or its only one. Leading
 *  axes are broadcast. Errors: SHAPE, TYPE; DEVICE if cuBLAS or OpenBLAS is missing. */
CURIUM_API curium_status curium_linalg_dot(curium_array a, curium_array b, curium_precision precision,
                                           curium_array* result, curium_call* call);

/** Sums products of up to 64 arrays, as NumPy's subscripts say, such as "...ij,...jk->...ik".
 *  Errors: ARGUMENT for the subscripts; SHAPE, TYPE; DEVICE as for curium_linalg_dot. */
CURIUM_API curium_status curium_einsum(const char* subscripts, const curium_array* operands, int32_t count,
                                       curium_precision precision, curium_array* result, curium_call* call);

/** As curium_linalg_dot, but a summed axis of length 1 is not broadcast. */
CURIUM_API curium_status curium_linalg_matmul(curium_array a, curium_array b, curium_precision precision,
                                              curium_array* result, curium_call* call);

/* Factorisations, and what follows from them
 *
 * These take integers as DFLOAT, and HFLOAT and BFLOAT as SFLOAT. No argument is overwritten, and any length may be 0.
 * A stack is an array whose last two axes are matrices. `'` is the conjugate transpose. Of several results, any but
 * the first may be NULL.
 *
 * Errors: SHAPE; RANGE for a matrix of 2^31 elements or more; DEVICE if cuSOLVER or OpenBLAS is missing. LINALG for a
 * system with a pivot of exactly 0, a matrix that should be positive definite and is not, and no convergence; also for
 * NaN or infinity, except in Gaussian elimination, substitution, QR and sums, which pass them on. */

/** The half of a matrix that is read or made, with the diagonal. */
typedef int32_t curium_triangle;
enum { CURIUM_TRIANGLE_UPPER = 0, CURIUM_TRIANGLE_LOWER = 1 };

typedef int32_t curium_transposition;
enum { CURIUM_TRANSPOSITION_NONE = 0, CURIUM_TRANSPOSITION_TRANSPOSE = 1, CURIUM_TRANSPOSITION_ADJOINT = 2 };

/** Each square matrix of a stack to a power. */
CURIUM_API curium_status curium_linalg_matrix_power(curium_array a, int64_t exponent, curium_array* result,
                                                    curium_call* call);

/** The exponential of a square matrix, from a Pade approximant. Errors: ARGUMENT unless its order is from 1 to 64. */
CURIUM_API curium_status curium_linalg_expm(curium_array a, int32_t order, curium_array* result, curium_call* call);

/** The `x` of `a x = b`, for stacks that broadcast. `b` is a vector only if it has one axis. */
CURIUM_API curium_status curium_linalg_solve(curium_array a, curium_array b, curium_array* x, curium_call* call);

/** The inverse of each matrix of a stack. */
CURIUM_API curium_status curium_linalg_inv(curium_array a, curium_array* result, curium_call* call);

/** The determinant of each matrix of a stack. */
CURIUM_API curium_status curium_linalg_det(curium_array a, curium_array* result, curium_call* call);

/** The same, as `sign * exp(log_magnitude)`. */
CURIUM_API curium_status curium_linalg_slogdet(curium_array a, curium_array* sign, curium_array* log_magnitude,
                                               curium_call* call);

/** `a = p l u`. If `p` is NULL, `l` is multiplied by it. */
CURIUM_API curium_status curium_linalg_lu(curium_array a, curium_array* l, curium_array* u, curium_array* p,
                                          curium_call* call);

/** As LAPACK's getrf: both factors in one matrix, and INT32 pivots that count from 1. */
CURIUM_API curium_status curium_linalg_lu_fact(curium_array a, curium_array* lu, curium_array* pivots,
                                               curium_call* call);

/** Solves with those factors, for a vector or a matrix. Errors: TYPE or INDEX for a pivot that is no row. */
CURIUM_API curium_status curium_linalg_lu_solve(curium_array lu, curium_array pivots, curium_array b,
                                                curium_transposition transform, curium_array* x, curium_call* call);

/** The inverse, from those factors. */
CURIUM_API curium_status curium_linalg_lu_inv(curium_array lu, curium_array pivots, curium_array* result,
                                              curium_call* call);

/** The `x` of `a x = b`, for one triangle of `a`, and a vector or a matrix. */
CURIUM_API curium_status curium_linalg_solve_triangular(curium_array a, curium_array b, curium_triangle triangle,
                                                        curium_array* x, curium_call* call);

/** The `u` of `a = u' u`, or the `l` of `a = l l'`, for each matrix of a stack. */
CURIUM_API curium_status curium_linalg_cholesky(curium_array a, curium_triangle triangle, curium_array* factor,
                                                curium_call* call);

/** The same, but the other triangle keeps the elements of `a`. */
CURIUM_API curium_status curium_linalg_cho_fact(curium_array a, curium_triangle triangle, curium_array* factor,
                                                curium_call* call);

/** Solves with that factor, for a vector or a matrix. */
CURIUM_API curium_status curium_linalg_cho_solve(curium_array factor, curium_array b, curium_triangle triangle,
                                                 curium_array* x, curium_call* call);

/** The whole inverse, from that factor. */
CURIUM_API curium_status curium_linalg_cho_inv(curium_array factor, curium_triangle triangle, curium_array* result,
                                               curium_call* call);

/** `a = outer d outer'`, where `d` has blocks of one or two rows, and the rows of `outer` make a triangle in the INT32
 *  `order`. If `hermitian` is 0, a complex `a` is symmetric, and `'` only transposes. */
CURIUM_API curium_status curium_linalg_ldl(curium_array a, curium_triangle triangle, int32_t hermitian,
                                           curium_array* outer, curium_array* d, curium_array* order,
                                           curium_call* call);

/** For `a` of m by n, and k the lesser of the two. */
enum {
  CURIUM_QR_FULL = 0,     /**< `q` is m by m, and `r` is m by n */
  CURIUM_QR_ECONOMIC = 1, /**< `q` is m by k, and `r` is k by n */
  CURIUM_QR_ONLY_R = 2,   /**< `r` is m by n, and `q` is set to 0 */
  CURIUM_QR_RAW = 3       /**< as LAPACK's geqrf: `r` has the reflectors below its diagonal, and `q` is their scales */
};

/** `a = q r`. `mode` is a CURIUM_QR value. */
CURIUM_API curium_status curium_linalg_qr(curium_array a, int32_t mode, curium_array* r, curium_array* q,
                                          curium_call* call);

/** All the singular vectors; those that have a singular value; or none, which sets their handles to 0. */
enum { CURIUM_SVD_FULL = 0, CURIUM_SVD_ECONOMIC = 1, CURIUM_SVD_ONLY_VALUES = 2 };

/** LAPACK's gesvd or gesdd. For the second, a GPU tries the polar decomposition. */
typedef int32_t curium_svd_driver;
enum { CURIUM_SVD_DRIVER_QR_ITERATION = 0, CURIUM_SVD_DRIVER_DIVIDE_AND_CONQUER = 1 };

/** `a = u diag(s) vt` for each matrix of a stack, where `s` descends. `job` is a CURIUM_SVD value. */
CURIUM_API curium_status curium_linalg_svd(curium_array a, int32_t job, curium_svd_driver driver, curium_array* s,
                                           curium_array* u, curium_array* vt, curium_call* call);

/** The pseudo-inverse of each matrix of a stack. Singular values up to `cutoff` times the greatest count as 0; a
 *  negative one means epsilon times the longer side, which in single precision counts as no more than 100 or the
 *  shorter side, whichever is greater. */
CURIUM_API curium_status curium_linalg_pinv(curium_array a, double cutoff, curium_svd_driver driver,
                                            curium_array* result, curium_call* call);

/** Orthonormal columns that span the range. `cutoff` is as above. */
CURIUM_API curium_status curium_linalg_orth(curium_array a, double cutoff, curium_array* result, curium_call* call);

/** Orthonormal columns that span the null space. `cutoff` is as above. */
CURIUM_API curium_status curium_linalg_null_space(curium_array a, double cutoff, curium_array* result,
                                                  curium_call* call);

/** INT64: how many singular values of each matrix exceed `tolerance`, or if that is negative, the default cutoff. */
CURIUM_API curium_status curium_linalg_matrix_rank(curium_array a, double tolerance, curium_svd_driver driver,
                                                   curium_array* result, curium_call* call);

/** The shortest `x` that minimises `|a x - b|`; the squared error for each column of `b`, or an empty array unless `a`
 *  is tall and of full rank; that rank, as INT64; and the singular values. `cutoff` is as above. */
CURIUM_API curium_status curium_linalg_lstsq(curium_array a, curium_array b, double cutoff, curium_array* x,
                                             curium_array* residuals, curium_array* rank, curium_array* s,
                                             curium_call* call);

/** Complex eigenvalues, and columns of length 1, which are real if the matrix and all its eigenvalues are. Vectors
 *  that are not asked for are not computed. */
CURIUM_API curium_status curium_linalg_eig(curium_array a, curium_array* values, curium_array* left,
                                           curium_array* right, curium_call* call);

/** The ascending eigenvalues of a stack of Hermitian matrices; or of `a x = value b x`, if `b` is not 0. `range` is
 *  NULL, or the first position to keep and the one past the last. Vectors that are not asked for are not computed. */
CURIUM_API curium_status curium_linalg_eigh(curium_array a, curium_array b, curium_triangle triangle,
                                            const int64_t* range, curium_array* values, curium_array* vectors,
                                            curium_call* call);

typedef int32_t curium_norm;
enum {
  CURIUM_NORM_EUCLIDEAN = 0, /**< the root of the sum of squares, over any axes */
  CURIUM_NORM_FROBENIUS = 1, /**< the same, for matrices */
  CURIUM_NORM_NUCLEAR = 2,   /**< the sum of the singular values */
  CURIUM_NORM_P = 3          /**< of order `p`: any for vectors; 1, 2, infinity or minus one of those for matrices */
};

/** The norms of the vectors along one axis, or of the matrices along two. No axes means all of them.
 *  Errors: ARGUMENT, DIMENSION. */
CURIUM_API curium_status curium_linalg_norm(curium_array a, curium_norm norm, double p, const int64_t* axes,
                                            int32_t count, int32_t keepdims, curium_array* result, curium_call* call);

/** The condition number of each matrix of a stack; huge or infinite for a singular one. */
CURIUM_API curium_status curium_linalg_cond(curium_array a, curium_norm norm, double p, curium_array* result,
                                            curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
