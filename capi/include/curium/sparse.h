/** @file
 * Sparse matrices in compressed rows, and iterative solvers. Part of curium.h, which has the rules for every function.
 *
 * A matrix has a pattern, which never changes, and an array of values: SFloat, DFloat or complex. Halves become SFloat,
 * and integers DFloat. A function that finds a new pattern waits for the device, and in a trace gives
 * CURIUM_ERROR_RECORDING. A `shape` is two lengths. Any function may give CURIUM_ERROR_SHAPE.
 */
#ifndef CURIUM_SPARSE_H
#define CURIUM_SPARSE_H

#include "arrays.h"
#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef curium_handle curium_sparse;

/** From SciPy's three arrays, which it checks and copies. Repeats add up. Errors: TYPE, INDEX, RANGE. */
CURIUM_API curium_status curium_sparse_new(curium_array data, curium_array indices, curium_array indptr,
                                           const int64_t* shape, curium_sparse* result, curium_call* call);

/** Repeats add up, and one value serves for all. With a null `shape`, it has the least that holds them. Errors: TYPE,
 * INDEX, RANGE. */
CURIUM_API curium_status curium_sparse_from_triplets(curium_array rows, curium_array columns,
                                                     const curium_value* values, const int64_t* shape,
                                                     curium_sparse* result, curium_call* call);

/** The elements that are not zero. */
CURIUM_API curium_status curium_sparse_from_dense(curium_array dense, curium_sparse* result, curium_call* call);

/** Each diagonal has its whole length, or one element. With a null `shape`, it is the square that the first fills.
 * Errors: INDEX, RANGE. */
CURIUM_API curium_status curium_sparse_from_diagonals(const curium_array* diagonals, const int64_t* offsets,
                                                      int32_t count, const int64_t* shape, curium_sparse* result,
                                                      curium_call* call);

typedef struct curium_sparse_info {
  int64_t rows;
  int64_t columns;
  int64_t nnz;
} curium_sparse_info;

CURIUM_API curium_status curium_sparse_describe(curium_sparse a, curium_sparse_info* info, curium_call* call);

typedef int32_t curium_sparse_part;
enum {
  CURIUM_SPARSE_DATA = 0,        /**< a view; a write to it changes the matrix */
  CURIUM_SPARSE_INDICES = 1,     /**< a read-only view of each entry's column */
  CURIUM_SPARSE_INDPTR = 2,      /**< a read-only view of where each row starts, and where the last ends */
  CURIUM_SPARSE_ROW_INDICES = 3, /**< each entry's row */
  CURIUM_SPARSE_DENSE = 4,       /**< the whole matrix */
  CURIUM_SPARSE_SUM = 5,         /**< with no axes */
  CURIUM_SPARSE_COLUMN_SUMS = 6,
  CURIUM_SPARSE_ROW_SUMS = 7
};

CURIUM_API curium_status curium_sparse_array(curium_sparse a, curium_sparse_part part, curium_array* result,
                                             curium_call* call);

CURIUM_API curium_status curium_sparse_diagonal(curium_sparse a, int64_t offset, curium_array* result,
                                                curium_call* call);

/** The elements of a dense array, broadcast to the matrix's shape, that lie at its entries. */
CURIUM_API curium_status curium_sparse_at_entries(curium_sparse a, curium_array dense, curium_array* result,
                                                  curium_call* call);

/** The same pattern with a copy of other values, which is how to scale or convert a matrix. */
CURIUM_API curium_status curium_sparse_with_data(curium_sparse a, curium_array data, curium_sparse* result,
                                                 curium_call* call);

/** Int32 or Int64. Errors: TYPE, RANGE. */
CURIUM_API curium_status curium_sparse_with_index_type(curium_sparse a, curium_dtype index_type, curium_sparse* result,
                                                       curium_call* call);

CURIUM_API curium_status curium_sparse_to(curium_sparse a, curium_device device, curium_sparse* result,
                                          curium_call* call);

/** A pattern is transposed once, also in a trace, and remembers that. */
CURIUM_API curium_status curium_sparse_transpose(curium_sparse a, curium_sparse* result, curium_call* call);

CURIUM_API curium_status curium_sparse_eliminate_zeros(curium_sparse a, curium_sparse* result, curium_call* call);

/** The rows that one index selects. Errors: INDEX, RANGE. */
CURIUM_API curium_status curium_sparse_take_rows(curium_sparse a, const curium_index* rows, curium_sparse* result,
                                                 curium_call* call);

/** The columns that one index selects. Errors: INDEX, RANGE. */
CURIUM_API curium_status curium_sparse_take_columns(curium_sparse a, const curium_index* columns, curium_sparse* result,
                                                    curium_call* call);

typedef int32_t curium_sparse_pairing;
enum {
  CURIUM_SPARSE_ADD = 0,      /**< this and the next find a new pattern unless the two share one */
  CURIUM_SPARSE_MULTIPLY = 1, /**< element by element */
  CURIUM_SPARSE_DOT = 2,
  CURIUM_SPARSE_KRON = 3
};

/** Errors: RANGE. */
CURIUM_API curium_status curium_sparse_pair(curium_sparse_pairing pairing, curium_sparse a, curium_sparse b,
                                            curium_sparse* result, curium_call* call);

/** The matrix times a dense vector or matrix; or if `dense_is_left`, that times the matrix. */
CURIUM_API curium_status curium_sparse_dot(curium_sparse a, curium_array dense, int32_t dense_is_left,
                                           curium_array* result, curium_call* call);

/** Reads a Matrix Market file, or one of SciPy's .npz files. Errors: FILE. */
CURIUM_API curium_status curium_sparse_load(const char* path, curium_device device, curium_sparse* result,
                                            curium_call* call);

/** Writes the format that the extension names, .mtx or .npz. Only the second can be compressed. Errors: FILE. */
CURIUM_API curium_status curium_sparse_save(curium_sparse a, const char* path, int32_t compress, curium_call* call);

/** An iterative method under way. Call curium_solver_step until it is done. */
typedef curium_handle curium_solver;

typedef int32_t curium_solver_method;
enum { CURIUM_SOLVER_CG = 0, CURIUM_SOLVER_BICGSTAB = 1, CURIUM_SOLVER_GMRES = 2, CURIUM_SOLVER_LSQR = 3 };

typedef int32_t curium_preconditioner;
enum { CURIUM_PRECONDITIONER_NONE = 0, CURIUM_PRECONDITIONER_JACOBI = 1, CURIUM_PRECONDITIONER_CUSTOM = 2 };

/** Starts on `a x = b`, from `x0` unless that is 0. It accepts a solution whose true residual is at most `max(rtol |b|,
 * atol)`, or as small as rounding allows. A negative `max_iterations` means ten for each unknown; a trace needs at most
 * 1,000, and records them all. `restart` is for GMRES, but must be positive, and `damp` for LSQR. */
CURIUM_API curium_status curium_solver_new(curium_solver_method method, curium_sparse a, curium_array b,
                                           curium_array x0, double rtol, double atol, int64_t max_iterations,
                                           curium_preconditioner preconditioner, int64_t restart, double damp,
                                           curium_solver* result, curium_call* call);

typedef int32_t curium_eigenvalues;
enum { CURIUM_EIGENVALUES_LARGEST_MAGNITUDE = 0, CURIUM_EIGENVALUES_LARGEST = 1, CURIUM_EIGENVALUES_SMALLEST = 2 };

/** Starts on a few eigenvalues of a Hermitian matrix. A `tolerance` of 0 asks for every digit. A negative `basis_size`
 * or `max_restarts` means the default. */
CURIUM_API curium_status curium_solver_eigsh(curium_sparse a, int64_t count, curium_eigenvalues which, double tolerance,
                                             int64_t basis_size, int64_t max_restarts, curium_solver* result,
                                             curium_call* call);

enum {
  CURIUM_SOLVER_RUNNING = 0,
  CURIUM_SOLVER_ASKING = 1, /**< the next step takes a custom preconditioner's answer to result 0 */
  CURIUM_SOLVER_DONE = 2
};

/** Does a few iterations. `answer` is 0 unless it has asked. After an error, the solver is of no more use. Errors:
 * LINALG, with the residual, if it does not converge. */
CURIUM_API curium_status curium_solver_step(curium_solver solver, curium_array answer, int32_t* state,
                                            curium_call* call);

/** Once it is done: the solution; or the eigenvalues in ascending order, and then their vectors as columns. */
CURIUM_API curium_status curium_solver_result(curium_solver solver, int32_t index, curium_array* result,
                                              curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
