#include "curium/sparse_solvers.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

sparse::Matrix sparse_at(curium_handle handle) { return object_at<sparse::Matrix>(handle, "a sparse matrix"); }
sparse::Solver solver_at(curium_handle handle) { return object_at<sparse::Solver>(handle, "a solver"); }

sparse::Shape matrix_shape(const std::int64_t* lengths) { return {pointee(lengths, "shape"), lengths[1]}; }
std::optional<sparse::Shape> shape_if_given(const std::int64_t* lengths) {
  return lengths != nullptr ? std::optional(matrix_shape(lengths)) : std::nullopt;
}

std::optional<Array> array_if_given(curium_array array) {
  return array != 0 ? std::optional(array_at(array)) : std::nullopt;
}
std::optional<std::int64_t> unless_negative(std::int64_t count) {
  return count >= 0 ? std::optional(count) : std::nullopt;
}

}  // namespace

curium_status curium_sparse_new(curium_array data, curium_array indices, curium_array indptr, const int64_t* shape,
                                curium_sparse* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return sparse::Matrix(array_at(data), array_at(indices), array_at(indptr), matrix_shape(shape));
  });
}

curium_status curium_sparse_from_triplets(curium_array rows, curium_array columns, const curium_value* values,
                                          const int64_t* shape, curium_sparse* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return sparse::from_triplets(array_at(rows), array_at(columns), operand_from(values), shape_if_given(shape));
  });
}

curium_status curium_sparse_from_dense(curium_array dense, curium_sparse* result, curium_call* call) {
  return give_handle(result, call, [&] { return sparse::from_dense(array_at(dense)); });
}

curium_status curium_sparse_from_diagonals(const curium_array* diagonals, const int64_t* offsets, int32_t count,
                                           const int64_t* shape, curium_sparse* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return sparse::from_diagonals(arrays_from(diagonals, count), span_of(offsets, count, "offsets"),
                                  shape_if_given(shape));
  });
}

curium_status curium_sparse_describe(curium_sparse a, curium_sparse_info* info, curium_call* call) {
  return give(info, call, [&]() -> curium_sparse_info {
    const sparse::Matrix matrix = sparse_at(a);
    return {matrix.rows(), matrix.columns(), matrix.nnz()};
  });
}

curium_status curium_sparse_array(curium_sparse a, curium_sparse_part part, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    const sparse::Matrix matrix = sparse_at(a);
    switch (part) {
      case CURIUM_SPARSE_DATA: return matrix.data();
      case CURIUM_SPARSE_INDICES: return matrix.indices();
      case CURIUM_SPARSE_INDPTR: return matrix.indptr();
      case CURIUM_SPARSE_ROW_INDICES: return matrix.row_indices();
      case CURIUM_SPARSE_DENSE: return sparse::to_dense(matrix);
      case CURIUM_SPARSE_SUM: return sparse::sum(matrix);
      case CURIUM_SPARSE_COLUMN_SUMS: return sparse::sum(matrix, 0);
      case CURIUM_SPARSE_ROW_SUMS: return sparse::sum(matrix, 1);
      default: reject_value(part, "part of a sparse matrix");
    }
  });
}

curium_status curium_sparse_diagonal(curium_sparse a, int64_t offset, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return sparse::diagonal(sparse_at(a), offset); });
}

curium_status curium_sparse_at_entries(curium_sparse a, curium_array dense, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return sparse::at_entries(sparse_at(a), array_at(dense)); });
}

curium_status curium_sparse_with_data(curium_sparse a, curium_array data, curium_sparse* result, curium_call* call) {
  return give_handle(result, call, [&] { return sparse_at(a).with_data(array_at(data)); });
}

curium_status curium_sparse_with_index_type(curium_sparse a, curium_dtype index_type, curium_sparse* result,
                                            curium_call* call) {
  return give_handle(result, call, [&] { return sparse_at(a).with_index_type(dtype_from(index_type)); });
}

curium_status curium_sparse_to(curium_sparse a, curium_device device, curium_sparse* result, curium_call* call) {
  return give_handle(result, call, [&] { return sparse_at(a).to(device_from(device)); });
}

curium_status curium_sparse_transpose(curium_sparse a, curium_sparse* result, curium_call* call) {
  return give_handle(result, call, [&] { return sparse::transpose(sparse_at(a)); });
}

curium_status curium_sparse_eliminate_zeros(curium_sparse a, curium_sparse* result, curium_call* call) {
  return give_handle(result, call, [&] { return sparse::eliminate_zeros(sparse_at(a)); });
}

curium_status curium_sparse_take_rows(curium_sparse a, const curium_index* rows, curium_sparse* result,
                                      curium_call* call) {
  return give_handle(result, call, [&] { return sparse::take_rows(sparse_at(a), indices_from(rows, 1).front()); });
}

curium_status curium_sparse_take_columns(curium_sparse a, const curium_index* columns, curium_sparse* result,
                                         curium_call* call) {
  return give_handle(result, call,
                     [&] { return sparse::take_columns(sparse_at(a), indices_from(columns, 1).front()); });
}

curium_status curium_sparse_pair(curium_sparse_pairing pairing, curium_sparse a, curium_sparse b, curium_sparse* result,
                                 curium_call* call) {
  return give_handle(result, call, [&] {
    switch (pairing) {
      case CURIUM_SPARSE_ADD: return sparse::add(sparse_at(a), sparse_at(b));
      case CURIUM_SPARSE_MULTIPLY: return sparse::multiply(sparse_at(a), sparse_at(b));
      case CURIUM_SPARSE_DOT: return sparse::dot(sparse_at(a), sparse_at(b));
      case CURIUM_SPARSE_KRON: return sparse::kron(sparse_at(a), sparse_at(b));
      default: reject_value(pairing, "pairing of sparse matrices");
    }
  });
}

curium_status curium_sparse_dot(curium_sparse a, curium_array dense, int32_t dense_is_left, curium_array* result,
                                curium_call* call) {
  return give_handle(result, call, [&] {
    return dense_is_left != 0 ? sparse::dot(array_at(dense), sparse_at(a)) : sparse::dot(sparse_at(a), array_at(dense));
  });
}

curium_status curium_sparse_load(const char* path, curium_device device, curium_sparse* result, curium_call* call) {
  return give_handle(result, call, [&] { return sparse::load(&pointee(path, "path"), device_from(device)); });
}

curium_status curium_sparse_save(curium_sparse a, const char* path, int32_t compress, curium_call* call) {
  return guard(call, [&] { sparse::save(sparse_at(a), &pointee(path, "path"), compress != 0); });
}

curium_status curium_solver_new(curium_solver_method method, curium_sparse a, curium_array b, curium_array x0,
                                double rtol, double atol, int64_t max_iterations, curium_preconditioner preconditioner,
                                int64_t restart, double damp, curium_solver* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return sparse::Solver(
        enum_of<sparse::Method>(method, CURIUM_SOLVER_LSQR + 1, "solver"), sparse_at(a), array_at(b),
        {array_if_given(x0), rtol, atol, unless_negative(max_iterations),
         enum_of<sparse::Preconditioner>(preconditioner, CURIUM_PRECONDITIONER_CUSTOM + 1, "preconditioner"), restart,
         damp});
  });
}

curium_status curium_solver_eigsh(curium_sparse a, int64_t count, curium_eigenvalues which, double tolerance,
                                  int64_t basis_size, int64_t max_restarts, curium_solver* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return sparse::Solver(
        sparse_at(a),
        {count, enum_of<sparse::Eigenvalues>(which, CURIUM_EIGENVALUES_SMALLEST + 1, "choice of eigenvalues"),
         tolerance, unless_negative(basis_size), unless_negative(max_restarts)});
  });
}

curium_status curium_solver_step(curium_solver solver, curium_array answer, int32_t* state, curium_call* call) {
  return give(state, call, [&] { return static_cast<std::int32_t>(solver_at(solver).step(array_if_given(answer))); });
}

curium_status curium_solver_result(curium_solver solver, int32_t index, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return solver_at(solver).result(index); });
}
