# frozen_string_literal: true

module Curium
  module ABI # rubocop:disable Style/Documentation -- abi.rb describes it
    SOLVER_ASKING = 1
    SOLVER_DONE = 2

    # In the order of their numbers.
    SPARSE_PARTS = %i[data indices indptr row_indices dense sum column_sums row_sums].freeze
    SPARSE_PAIRINGS = %i[add multiply dot kron].freeze
    SOLVERS = %i[cg bicgstab gmres lsqr].freeze
    PRECONDITIONERS = %i[none jacobi custom].freeze

    declare(
      curium_sparse_new: %i[uint64 uint64 uint64 pointer pointer],
      curium_sparse_from_triplets: %i[uint64 uint64 pointer pointer pointer],
      curium_sparse_from_dense: %i[uint64 pointer],
      curium_sparse_from_diagonals: %i[pointer pointer int32 pointer pointer],
      curium_sparse_describe: %i[uint64 pointer],
      curium_sparse_array: %i[uint64 int32 pointer],
      curium_sparse_diagonal: %i[uint64 int64 pointer],
      curium_sparse_at_entries: %i[uint64 uint64 pointer],
      curium_sparse_with_data: %i[uint64 uint64 pointer],
      curium_sparse_with_index_type: %i[uint64 int32 pointer],
      curium_sparse_to: %i[uint64 int32 pointer],
      curium_sparse_transpose: %i[uint64 pointer],
      curium_sparse_eliminate_zeros: %i[uint64 pointer],
      curium_sparse_take_rows: %i[uint64 pointer pointer],
      curium_sparse_take_columns: %i[uint64 pointer pointer],
      curium_sparse_pair: %i[int32 uint64 uint64 pointer],
      curium_sparse_dot: %i[uint64 uint64 int32 pointer],
      curium_sparse_load: %i[string int32 pointer],
      curium_sparse_save: %i[uint64 string int32],
      curium_solver_new: %i[int32 uint64 uint64 uint64 double double int64 int32 int64 double pointer],
      curium_solver_eigsh: %i[uint64 int64 int32 double int64 int64 pointer],
      curium_solver_step: %i[uint64 uint64 pointer],
      curium_solver_result: %i[uint64 int32 pointer]
    )
  end
end
