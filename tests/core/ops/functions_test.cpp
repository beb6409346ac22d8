// The table's functions from C++. Ruby's tests check them in depth.
#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Functions);

TEST_P(Functions, ArrangeElements) {
  const Array row = counting({3}) + 1;
  EXPECT_THAT(values(tile(row, {2})), ElementsAre(1, 2, 3, 1, 2, 3));
  EXPECT_THAT(values(repeat(row, 2)), ElementsAre(1, 1, 2, 2, 3, 3));
  EXPECT_THAT(values(repeat(row, array({2, 0, 1}, device()))), ElementsAre(1, 1, 3));
  EXPECT_THAT(values(erase(row, array({1}, device()), 0)), ElementsAre(1, 3));
  EXPECT_THAT(values(insert(row, array({1}, device()), row * 10, 0, DType::DFloat)), ElementsAre(1, 10, 20, 30, 2, 3));
}

TEST_P(Functions, MakeAndCutMatrices) {
  const Array square = counting({2, 2}) + 1;
  EXPECT_THAT(values(triu(square)), ElementsAre(1, 2, 0, 4));
  EXPECT_THAT(values(tril(square, -1)), ElementsAre(0, 0, 3, 0));
  EXPECT_THAT(values(eye({2, 3}, DType::Int8, device(), 5, 1)), ElementsAre(0, 5, 0, 0, 0, 5));
  EXPECT_THAT(values(diag(square[{0, all}], -1)), ElementsAre(0, 0, 0, 1, 0, 0, 0, 2, 0));
  EXPECT_THAT(values(triu_indices(2, 2, 0, device())), ElementsAre(0, 1, 3));
}

TEST_P(Functions, Compute) {
  const Array row = counting({3}) + 1;
  EXPECT_THAT(values(diff(row * row)), ElementsAre(3, 5));
  EXPECT_THAT(values(kron(row, row[{Range{0, 1}}])), ElementsAre(1, 2, 2, 4, 3, 6));
  EXPECT_EQ(outer(row, counting({2})).shape(), (Dims{3, 2}));
  EXPECT_EQ(mulsum(row, row).item<double>(), 14);
  EXPECT_THAT(values(poly(row, {1, 0, 0.5})), ElementsAre(1.5, 3, 5.5));
  EXPECT_THAT(values(max_index(counting({2, 3}), {{1}})), ElementsAre(2, 5));
}

TEST_P(Functions, ContractAndTake) {
  const Array square = counting({2, 2}) + 1;
  EXPECT_THAT(values(einsum("ij,kj->ki", {square, square * 2})), ElementsAre(10, 22, 22, 50));
  EXPECT_EQ(tensordot(square, square, {0, 1}, {1, 0}).item<double>(), 29);
  EXPECT_THAT(values(take(square, array({1, 1}, device()), 1)), ElementsAre(2, 2, 4, 4));
  EXPECT_THAT(values(floor_mod(square, -3)), ElementsAre(-2, -1, 0, -2));
  put_along_axis(square, argmax(square, {.axes = {1}, .keepdims = true}), 0);
  EXPECT_THAT(values(square), ElementsAre(1, 0, 3, 0));
}

TEST_P(Functions, FuseWithWhatReadsThem) {
  const Array row = counting({64});
  const Array total = sum(triu(outer(row, row)) + eye({64, 64}, DType::DFloat, device()));
  EXPECT_EQ(growth([&] { total.evaluate(); }).launches, 1);
}

}  // namespace
}  // namespace curium::testing
