#include <gmock/gmock.h>

#include "curium/curium.hpp"

namespace curium::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;

sparse::Matrix two_by_two() { return sparse::from_dense(array<double>({2, 1, 1, 2}, {2, 2})); }

TEST(Sparse, SolvesWithACallersPreconditioner) {
  int calls = 0;
  const Array x =
      sparse::solve(sparse::Method::Cg, two_by_two(), array({4.0, 5.0}), {.rtol = 1e-12}, [&](const Array& r) {
        ++calls;
        return r / 2;
      });
  EXPECT_THAT(x.to_vector<double>(), ElementsAre(DoubleNear(1, 1e-12), DoubleNear(2, 1e-12)));
  EXPECT_EQ(calls, 2);
}

TEST(Sparse, FindsEigenvalues) {
  EXPECT_NEAR(sparse::eigsh(two_by_two(), {.count = 1}).values.item<double>(), 3, 1e-12);
}

TEST(Sparse, ASolverThatHasFailedSaysSo) {
  const sparse::Solver solver(sparse::Method::Gmres, two_by_two(), array({4.0, 5.0}), {.max_iterations = 0});
  EXPECT_THROW(solver.step(), LinalgError);
  EXPECT_THROW(solver.step(), ArgumentError);
  EXPECT_THROW(solver.result(0), ArgumentError);
}

TEST(Sharded, TakesOperationsInAWorldOfOne) {
  using namespace distributed;
  const Sharded rows = shard(init(), seq({3, 2}));
  const std::array<std::variant<Sharded, Operand>, 2> operands{Operand(array({10.0, 20.0})), rows};
  const Outcome totals = reduce(Reduction::Sum, apply_op(Op::Subtract, operands), {.axes = {0}});
  EXPECT_THAT(std::get<Array>(totals).to_vector<double>(), ElementsAre(24, 51));
}

}  // namespace
}  // namespace curium::testing
