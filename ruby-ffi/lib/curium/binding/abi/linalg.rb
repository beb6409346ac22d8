# frozen_string_literal: true

module Curium
  ABI.declare(
    curium_linalg_dot: %i[uint64 uint64 int32 pointer],
    curium_einsum: %i[string pointer int32 int32 pointer],
    curium_linalg_matmul: %i[uint64 uint64 int32 pointer],
    curium_linalg_matrix_power: %i[uint64 int64 pointer],
    curium_linalg_expm: %i[uint64 int32 pointer],
    curium_linalg_solve: %i[uint64 uint64 pointer],
    curium_linalg_inv: %i[uint64 pointer],
    curium_linalg_det: %i[uint64 pointer],
    curium_linalg_slogdet: %i[uint64 pointer pointer],
    curium_linalg_lu: %i[uint64 pointer pointer pointer],
    curium_linalg_lu_fact: %i[uint64 pointer pointer],
    curium_linalg_lu_solve: %i[uint64 uint64 uint64 int32 pointer],
    curium_linalg_lu_inv: %i[uint64 uint64 pointer],
    curium_linalg_solve_triangular: %i[uint64 uint64 int32 pointer],
    curium_linalg_cholesky: %i[uint64 int32 pointer],
    curium_linalg_cho_fact: %i[uint64 int32 pointer],
    curium_linalg_cho_solve: %i[uint64 uint64 int32 pointer],
    curium_linalg_cho_inv: %i[uint64 int32 pointer],
    curium_linalg_ldl: %i[uint64 int32 int32 pointer pointer pointer],
    curium_linalg_qr: %i[uint64 int32 pointer pointer],
    curium_linalg_svd: %i[uint64 int32 int32 pointer pointer pointer],
    curium_linalg_pinv: %i[uint64 double int32 pointer],
    curium_linalg_orth: %i[uint64 double pointer],
    curium_linalg_null_space: %i[uint64 double pointer],
    curium_linalg_matrix_rank: %i[uint64 double int32 pointer],
    curium_linalg_lstsq: %i[uint64 uint64 double pointer pointer pointer pointer],
    curium_linalg_eig: %i[uint64 pointer pointer pointer],
    curium_linalg_eigh: %i[uint64 uint64 int32 pointer pointer pointer],
    curium_linalg_norm: %i[uint64 int32 double pointer int32 int32 pointer],
    curium_linalg_cond: %i[uint64 int32 double pointer]
  )
end
