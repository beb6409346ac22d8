// Products and linear algebra.

#include "curium/linalg.hpp"

#include <optional>

#include "curium/einsum.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

Precision precision_from(curium_precision precision) {
  return enum_of<Precision>(precision, CURIUM_PRECISION_TF32 + 1, "precision");
}

linalg::Triangle triangle_from(curium_triangle triangle) {
  return enum_of<linalg::Triangle>(triangle, CURIUM_TRIANGLE_LOWER + 1, "triangle");
}

linalg::SvdDriver driver_from(curium_svd_driver driver) {
  return enum_of<linalg::SvdDriver>(driver, CURIUM_SVD_DRIVER_DIVIDE_AND_CONQUER + 1, "driver");
}

linalg::NormOrder order_from(curium_norm norm, double p) {
  if (norm == CURIUM_NORM_P) return p;
  return enum_of<linalg::NamedNorm>(norm, CURIUM_NORM_P, "norm");
}

std::optional<double> unless_negative(double value) { return value < 0 ? std::nullopt : std::optional(value); }

}  // namespace

curium_status curium_linalg_dot(curium_array a, curium_array b, curium_precision precision, curium_array* result,
                                curium_call* call) {
  return give_handle(result, call, [&] { return linalg::dot(array_at(a), array_at(b), precision_from(precision)); });
}

curium_status curium_einsum(const char* subscripts, const curium_array* operands, int32_t count,
                            curium_precision precision, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return einsum(&pointee(subscripts, "subscripts"), arrays_from(operands, count), precision_from(precision));
  });
}

curium_status curium_linalg_matmul(curium_array a, curium_array b, curium_precision precision, curium_array* result,
                                   curium_call* call) {
  return give_handle(result, call, [&] { return linalg::matmul(array_at(a), array_at(b), precision_from(precision)); });
}

curium_status curium_linalg_matrix_power(curium_array a, int64_t exponent, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return linalg::matrix_power(array_at(a), exponent); });
}

curium_status curium_linalg_expm(curium_array a, int32_t order, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return linalg::expm(array_at(a), order); });
}

curium_status curium_linalg_solve(curium_array a, curium_array b, curium_array* x, curium_call* call) {
  return give_handle(x, call, [&] { return linalg::solve(array_at(a), array_at(b)); });
}

curium_status curium_linalg_inv(curium_array a, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return linalg::inv(array_at(a)); });
}

curium_status curium_linalg_det(curium_array a, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return linalg::det(array_at(a)); });
}

curium_status curium_linalg_slogdet(curium_array a, curium_array* sign, curium_array* log_magnitude,
                                    curium_call* call) {
  return give_arrays(std::array{sign, log_magnitude}, call, [&] {
    const auto found = linalg::slogdet(array_at(a));
    return several(found.sign, found.log_magnitude);
  });
}

curium_status curium_linalg_lu(curium_array a, curium_array* l, curium_array* u, curium_array* p, curium_call* call) {
  return give_arrays(std::array{l, u, p}, call, [&] {
    const auto found = linalg::lu(array_at(a), p == nullptr);
    return several(found.l, found.u, found.p);
  });
}

curium_status curium_linalg_lu_fact(curium_array a, curium_array* lu, curium_array* pivots, curium_call* call) {
  return give_arrays(std::array{lu, pivots}, call, [&] {
    const auto found = linalg::lu_fact(array_at(a));
    return several(found.lu, found.pivots);
  });
}

curium_status curium_linalg_lu_solve(curium_array lu, curium_array pivots, curium_array b,
                                     curium_transposition transform, curium_array* x, curium_call* call) {
  return give_handle(x, call, [&] {
    return linalg::lu_solve({array_at(lu), array_at(pivots)}, array_at(b),
                            enum_of<linalg::Transform>(transform, CURIUM_TRANSPOSITION_ADJOINT + 1, "transform"));
  });
}

curium_status curium_linalg_lu_inv(curium_array lu, curium_array pivots, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return linalg::lu_inv({array_at(lu), array_at(pivots)}); });
}

curium_status curium_linalg_solve_triangular(curium_array a, curium_array b, curium_triangle triangle, curium_array* x,
                                             curium_call* call) {
  return give_handle(x, call,
                     [&] { return linalg::solve_triangular(array_at(a), array_at(b), triangle_from(triangle)); });
}

curium_status curium_linalg_cholesky(curium_array a, curium_triangle triangle, curium_array* factor,
                                     curium_call* call) {
  return give_handle(factor, call, [&] { return linalg::cholesky(array_at(a), triangle_from(triangle)); });
}

curium_status curium_linalg_cho_fact(curium_array a, curium_triangle triangle, curium_array* factor,
                                     curium_call* call) {
  return give_handle(factor, call, [&] { return linalg::cho_fact(array_at(a), triangle_from(triangle)); });
}

curium_status curium_linalg_cho_solve(curium_array factor, curium_array b, curium_triangle triangle, curium_array* x,
                                      curium_call* call) {
  return give_handle(x, call,
                     [&] { return linalg::cho_solve(array_at(factor), array_at(b), triangle_from(triangle)); });
}

curium_status curium_linalg_cho_inv(curium_array factor, curium_triangle triangle, curium_array* result,
                                    curium_call* call) {
  return give_handle(result, call, [&] { return linalg::cho_inv(array_at(factor), triangle_from(triangle)); });
}

curium_status curium_linalg_ldl(curium_array a, curium_triangle triangle, int32_t hermitian, curium_array* outer,
                                curium_array* d, curium_array* order, curium_call* call) {
  return give_arrays(std::array{outer, d, order}, call, [&] {
    const auto found = linalg::ldl(array_at(a), triangle_from(triangle), hermitian != 0);
    return several(found.outer, found.d, found.order);
  });
}

curium_status curium_linalg_qr(curium_array a, int32_t mode, curium_array* r, curium_array* q, curium_call* call) {
  return give_arrays(std::array{r, q}, call, [&] {
    const auto found = linalg::qr(array_at(a), enum_of<linalg::QrMode>(mode, CURIUM_QR_RAW + 1, "mode of qr"));
    return several(found.r, found.q);
  });
}

curium_status curium_linalg_svd(curium_array a, int32_t job, curium_svd_driver driver, curium_array* s, curium_array* u,
                                curium_array* vt, curium_call* call) {
  return give_arrays(std::array{s, u, vt}, call, [&] {
    const auto found = linalg::svd(array_at(a), enum_of<linalg::SvdJob>(job, CURIUM_SVD_ONLY_VALUES + 1, "job of svd"),
                                   driver_from(driver));
    return several(found.s, found.u, found.vt);
  });
}

curium_status curium_linalg_pinv(curium_array a, double cutoff, curium_svd_driver driver, curium_array* result,
                                 curium_call* call) {
  return give_handle(result, call,
                     [&] { return linalg::pinv(array_at(a), unless_negative(cutoff), driver_from(driver)); });
}

curium_status curium_linalg_orth(curium_array a, double cutoff, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return linalg::orth(array_at(a), unless_negative(cutoff)); });
}

curium_status curium_linalg_null_space(curium_array a, double cutoff, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return linalg::null_space(array_at(a), unless_negative(cutoff)); });
}

curium_status curium_linalg_matrix_rank(curium_array a, double tolerance, curium_svd_driver driver,
                                        curium_array* result, curium_call* call) {
  return give_handle(result, call,
                     [&] { return linalg::matrix_rank(array_at(a), unless_negative(tolerance), driver_from(driver)); });
}

curium_status curium_linalg_lstsq(curium_array a, curium_array b, double cutoff, curium_array* x,
                                  curium_array* residuals, curium_array* rank, curium_array* s, curium_call* call) {
  return give_arrays(std::array{x, residuals, rank, s}, call, [&] {
    const auto found = linalg::lstsq(array_at(a), array_at(b), unless_negative(cutoff));
    return several(found.x, found.residuals, found.rank, found.s);
  });
}

curium_status curium_linalg_eig(curium_array a, curium_array* values, curium_array* left, curium_array* right,
                                curium_call* call) {
  return give_arrays(std::array{values, left, right}, call, [&] {
    const auto found = linalg::eig(array_at(a), left != nullptr, right != nullptr);
    return several(found.values, found.left, found.right);
  });
}

curium_status curium_linalg_eigh(curium_array a, curium_array b, curium_triangle triangle, const int64_t* range,
                                 curium_array* values, curium_array* vectors, curium_call* call) {
  return give_arrays(std::array{values, vectors}, call, [&] {
    linalg::EighOptions options{.triangle = triangle_from(triangle)};
    if (b != 0) options.b = array_at(b);
    if (range != nullptr) {
      options.begin = range[0];
      options.end = range[1];
    }
    if (vectors == nullptr) return several(linalg::eigvalsh(array_at(a), options), std::nullopt);
    const auto found = linalg::eigh(array_at(a), options);
    return several(found.values, found.vectors);
  });
}

curium_status curium_linalg_norm(curium_array a, curium_norm norm, double p, const int64_t* axes, int32_t count,
                                 int32_t keepdims, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return linalg::norm(array_at(a), order_from(norm, p), dims_from(axes, count, "axes"), keepdims != 0);
  });
}

curium_status curium_linalg_cond(curium_array a, curium_norm norm, double p, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return linalg::cond(array_at(a), order_from(norm, p)); });
}
