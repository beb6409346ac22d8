// Sparse matrices and their solvers.

#include "table.hpp"

namespace curium::calls::notation {

void add_sparse(Table& table) {
  const Argument square = record({length(4), length(4)});
  CALL(sparse_new, the(Single), the(Counter), the(Starts), record({length(1), length(3)}), made);
  CALL(sparse_from_triplets, the(Positions), the(Positions), operand(Ascending), optional(square), made);
  CALL(sparse_from_dense, the(Transposed), made);
  CALL(sparse_from_diagonals, list({the(Ascending)}), integers({0}), count, optional(square), made);
  CALL(sparse_describe, the(Sparse), result<curium_sparse_info>);
  for (const curium_sparse_part part : {CURIUM_SPARSE_INDICES, CURIUM_SPARSE_DENSE, CURIUM_SPARSE_ROW_SUMS})
    CALL(sparse_array, the(Sparse), choice(part, CURIUM_SPARSE_ROW_SUMS), made);
  CALL(sparse_diagonal, the(Sparse), integer(1), made);
  CALL(sparse_at_entries, the(Sparse), the(Totals), made);
  CALL(sparse_with_data, the(Diagonal), the(Ascending), made);
  CALL(sparse_with_index_type, the(Sparse), dtype(CURIUM_INT64), made);
  CALL(sparse_to, the(Sparse), device, made);
  CALL(sparse_transpose, the(Sparse), made);
  CALL(sparse_eliminate_zeros, the(Sparse), made);
  CALL(sparse_take_rows, the(Sparse), record({subscript(Positions)}), made);
  CALL(sparse_take_columns, the(Sparse), record({subscript(Positions)}), made);
  for (const curium_sparse_pairing pairing : {CURIUM_SPARSE_MULTIPLY, CURIUM_SPARSE_DOT})
    CALL(sparse_pair, choice(pairing, CURIUM_SPARSE_KRON), the(Sparse), the(Diagonal), made);
  CALL(sparse_dot, the(Sparse), the(Ascending), integer(0), made);
  CALL(sparse_dot, the(Sparse), the(Centred), integer(1), made);
  CALL(sparse_load, name(scratch_path("matrix.mtx")), device, made);
  CALL(sparse_save, the(Sparse), name(scratch_path("saved.mtx")), integer(0));

  CALL(solver_new, choice(CURIUM_SOLVER_GMRES, CURIUM_SOLVER_LSQR), the(Sparse), the(Ascending),
       optional(the(Ascending)), real(1e-9), real(0), integer(9),
       choice(CURIUM_PRECONDITIONER_JACOBI, CURIUM_PRECONDITIONER_CUSTOM), integer(3), real(0), made);
  CALL(solver_eigsh, the(Sparse), integer(2), choice(0, CURIUM_EIGENVALUES_SMALLEST), real(0), integer(-1), integer(-1),
       made);
  CALL(solver_step, the(Solver), fixed(0), result<std::int32_t>).is_final = true;
  CALL(solver_result, the(DoneSolver), choice(0, 0), made);
}

}  // namespace curium::calls::notation
