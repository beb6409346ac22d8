// The plans that only a GPU gains from, on every device. Nesting and siblings must change no bit.
#include <functional>
#include <vector>

#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail;

using Program = std::function<std::vector<Array>()>;

class FusedReductions : public DeviceTest {
 protected:
  struct Run {
    std::int64_t launches;
    std::vector<std::vector<double>> values;
  };

  static Array noise(const Dims& shape, DType dtype = DType::SFloat) {
    return sin(counting(shape)).cast(dtype).evaluate();
  }

  static Run run(bool Capabilities::* capability, bool is_on, const Program& program) {
    Capabilities& capabilities = Engine::of(device()).capabilities;
    const Capabilities usual = capabilities;
    capabilities.nests_reductions = capabilities.fuses_sibling_reductions = capabilities.stages_reductions = false;
    capabilities.*capability = is_on;
    std::vector<Array> results;
    Run done{growth([&] { evaluate_all(results = program()); }).launches, {}};
    capabilities = usual;
    for (const Array& result : results) done.values.push_back(values(result));
    return done;
  }

  static void expect_one_pass(bool Capabilities::* capability, const Program& program) {
    const Run plain = run(capability, false, program);
    const Run fused = run(capability, true, program);
    EXPECT_GT(plain.launches, 1);
    EXPECT_EQ(fused.launches, 1);
    EXPECT_EQ(fused.values, plain.values);
  }
};

INSTANTIATE_TEST_SUITE_P(On, FusedReductions, ::testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

TEST_P(FusedReductions, ASoftmaxNestsItsTwoReductions) {
  for (const Dims& shape : {Dims{1, 37}, Dims{33, 100}, Dims{2, 3, 4096}}) {
    const Array x = noise(shape);
    expect_one_pass(&Capabilities::nests_reductions, [&] {
      const Array weights = exp(x - max(x, {.axes = {-1}, .keepdims = true}));
      return std::vector{weights / sum(weights, {.axes = {-1}, .keepdims = true})};
    });
  }
}

TEST_P(FusedReductions, AVarianceOfAViewNestsItsMean) {
  const Array x = noise({40, 602}, DType::DFloat)[{reversed, Range{.first = 1, .step = 2}}];
  expect_one_pass(&Capabilities::nests_reductions,
                  [&] { return std::vector{sum(square(x - mean(x, {.axes = {1}, .keepdims = true})), {{1}})}; });
}

TEST_P(FusedReductions, ANearestCentreStoresNoDistances) {
  const Array points = noise({300, 1, 27});
  const Array centres = noise({21, 27});
  expect_one_pass(&Capabilities::nests_reductions,
                  [&] { return std::vector{argmin(sum(square(points - centres), {{2}}), {{1}})}; });
}

TEST_P(FusedReductions, SiblingsShareAPassAlongEitherAxis) {
  const Array x = noise({300, 1027});
  for (const std::int64_t axis : {0, 1}) {
    expect_one_pass(&Capabilities::fuses_sibling_reductions,
                    [&] { return std::vector{sum(x, {{axis}}), mean(x * x, {{axis}}), argmax(x, {{axis}})}; });
  }
}

// Whole numbers, since the stages sum in another order.
TEST_P(FusedReductions, AlternatingAxesAreReducedInTwoStages) {
  for (const DType dtype : {DType::Int8, DType::SFloat}) {
    const Array x = rint(noise({700, 512, 3}) * 7).cast(dtype).evaluate();
    for (const Dims& axes : {Dims{1}, Dims{0, 2}}) {
      const Program program = [&] { return std::vector{sum(x, {axes}), min(x, {axes})}; };
      const Run plain = run(&Capabilities::stages_reductions, false, program);
      const Run staged = run(&Capabilities::stages_reductions, true, program);
      EXPECT_EQ(staged.launches, 2 * plain.launches);
      EXPECT_EQ(staged.values, plain.values);
    }
  }
}

}  // namespace
}  // namespace curium::testing
