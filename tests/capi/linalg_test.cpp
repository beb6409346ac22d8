#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <deque>
#include <vector>

#include "curium.h"

namespace {

class CApiLinalg : public testing::Test {
 protected:
  void TearDown() override {
    for (const curium_array array : arrays_) {
      if (array != 0) curium_release(array, nullptr);
    }
  }

  /// A place for a result, which is released afterwards.
  curium_array& slot() { return arrays_.emplace_back(); }

  curium_array matrix(const std::array<double, 4>& elements) {
    const std::array<int64_t, 2> shape{2, 2};
    curium_array& array = slot();
    EXPECT_EQ(curium_array_from_bytes(CURIUM_DFLOAT, CURIUM_CPU, shape.data(), 2, elements.data(), sizeof elements,
                                      &array, nullptr),
              CURIUM_OK);
    return array;
  }

  static void expect_elements(curium_array array, const std::vector<double>& expected) {
    std::vector<double> found(expected.size());
    ASSERT_EQ(curium_array_read(array, found.data(), found.size() * sizeof(double), nullptr), CURIUM_OK);
    for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-14) << "at " << i;
  }

 private:
  std::deque<curium_array> arrays_;
};

TEST_F(CApiLinalg, FactorsSolveASystem) {
  const curium_array a = matrix({1, 2, 3, 4});
  curium_array& lu = slot();
  curium_array& pivots = slot();
  curium_array& x = slot();
  ASSERT_EQ(curium_linalg_lu_fact(a, &lu, &pivots, nullptr), CURIUM_OK);
  ASSERT_EQ(curium_linalg_lu_solve(lu, pivots, matrix({1, 0, 0, 1}), CURIUM_TRANSPOSITION_TRANSPOSE, &x, nullptr),
            CURIUM_OK);
  expect_elements(x, {-2, 1.5, 1, -0.5});
}

TEST_F(CApiLinalg, ResultsAfterTheFirstAreOptional) {
  const curium_array a = matrix({2, 1, 1, 2});
  const std::array<int64_t, 2> greatest{1, 2};
  curium_array& value = slot();
  ASSERT_EQ(curium_linalg_eigh(a, 0, CURIUM_TRIANGLE_LOWER, greatest.data(), &value, nullptr, nullptr), CURIUM_OK);
  expect_elements(value, {3});

  curium_array& s = slot();
  curium_array u = 7;
  ASSERT_EQ(curium_linalg_svd(a, CURIUM_SVD_ONLY_VALUES, CURIUM_SVD_DRIVER_QR_ITERATION, &s, &u, nullptr, nullptr),
            CURIUM_OK);
  expect_elements(s, {3, 1});
  EXPECT_EQ(u, 0);
}

TEST_F(CApiLinalg, ASingularMatrixIsAStatusWithItsCause) {
  curium_call call{};
  curium_array none = 0;
  EXPECT_EQ(curium_linalg_inv(matrix({1, 2, 2, 4}), &none, &call), CURIUM_ERROR_LINALG);
  EXPECT_STREQ(call.message, "inv: the matrix is singular: the pivot in row 1 is 0");
  curium_string_free(call.message);
  EXPECT_EQ(none, 0);
}

TEST_F(CApiLinalg, BadArgumentsAreRefused) {
  const curium_array a = matrix({2, 1, 1, 2});
  const std::array<int64_t, 2> too_many{0, 3};
  curium_array none = 0;
  EXPECT_EQ(curium_linalg_det(a, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_solve(a, 0, &none, nullptr), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(curium_linalg_matmul(a, a, 2, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_cholesky(a, -1, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_qr(a, 4, &none, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_pinv(a, -1, 2, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_orth(a, NAN, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_cond(a, 4, 0, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_norm(a, CURIUM_NORM_P, 1, nullptr, 1, 0, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_linalg_eigh(a, 0, CURIUM_TRIANGLE_UPPER, too_many.data(), &none, nullptr, nullptr),
            CURIUM_ERROR_RANGE);
  EXPECT_EQ(none, 0);
}

}  // namespace
