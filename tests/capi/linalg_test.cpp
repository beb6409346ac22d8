#include <array>
#include <cmath>

#include "cpu_test.hpp"

namespace curium::testing {
namespace {

class CApiLinalg : public CpuTest {
 protected:
  curium_array matrix(const std::array<double, 4>& values) {
    const std::array<int64_t, 2> shape{2, 2};
    return made_by(curium_array_from_bytes, CURIUM_DFLOAT, CURIUM_CPU, shape.data(), 2, values.data(), sizeof values);
  }

  static void expect_elements(curium_array array, const std::vector<double>& expected) {
    EXPECT_THAT(elements<double>(array, expected.size()), ::testing::Pointwise(::testing::DoubleNear(1e-14), expected));
  }
};

TEST_F(CApiLinalg, FactorsSolveASystem) {
  const curium_array a = matrix({1, 2, 3, 4});
  curium_array& lu = *owned();
  curium_array& pivots = *owned();
  curium_array& x = *owned();
  ASSERT_EQ(curium_linalg_lu_fact(a, &lu, &pivots, nullptr), CURIUM_OK);
  ASSERT_EQ(curium_linalg_lu_solve(lu, pivots, matrix({1, 0, 0, 1}), CURIUM_TRANSPOSITION_TRANSPOSE, &x, nullptr),
            CURIUM_OK);
  expect_elements(x, {-2, 1.5, 1, -0.5});
}

TEST_F(CApiLinalg, ResultsAfterTheFirstAreOptional) {
  const curium_array a = matrix({2, 1, 1, 2});
  const std::array<int64_t, 2> greatest{1, 2};
  curium_array& value = *owned();
  ASSERT_EQ(curium_linalg_eigh(a, 0, CURIUM_TRIANGLE_LOWER, greatest.data(), &value, nullptr, nullptr), CURIUM_OK);
  expect_elements(value, {3});

  curium_array& s = *owned();
  curium_array u = 7;
  ASSERT_EQ(curium_linalg_svd(a, CURIUM_SVD_ONLY_VALUES, CURIUM_SVD_DRIVER_QR_ITERATION, &s, &u, nullptr, nullptr),
            CURIUM_OK);
  expect_elements(s, {3, 1});
  EXPECT_EQ(u, 0);
}

TEST_F(CApiLinalg, ASingularMatrixIsAStatusWithItsCause) {
  EXPECT_EQ(curium_linalg_inv(matrix({1, 2, 2, 4}), &result, &call), CURIUM_ERROR_LINALG);
  EXPECT_STREQ(call.message, "inv: the matrix is singular: the pivot in row 1 is 0");
  curium_string_free(call.message);
  EXPECT_EQ(result, 0);
}

TEST_F(CApiLinalg, BadArgumentsAreRefused) {
  const curium_array a = matrix({2, 1, 1, 2});
  const std::array<int64_t, 2> too_many{0, 3};
  EXPECT_EQ(curium_linalg_det(a, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_solve(a, 0, &result, nullptr), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(curium_linalg_matmul(a, a, 2, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_cholesky(a, -1, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_qr(a, 4, &result, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_pinv(a, -1, 2, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_orth(a, NAN, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_cond(a, 4, 0, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_norm(a, CURIUM_NORM_P, 1, nullptr, 1, 0, &result, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_eigh(a, 0, CURIUM_TRIANGLE_UPPER, too_many.data(), &result, nullptr, nullptr),
            CURIUM_ERROR_RANGE);
  EXPECT_EQ(result, 0);
}

}  // namespace
}  // namespace curium::testing
