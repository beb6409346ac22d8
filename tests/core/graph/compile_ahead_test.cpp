#include "graph/compile_ahead.hpp"

#include "array/storage.hpp"
#include "array/view.hpp"
#include "device/work.hpp"
#include "graph/engine_guard.hpp"
#include "support/message.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail;

class DryRuns : public DeviceTest {
 protected:
  static Array standardized(const Array& matrix) {
    const Array centred = matrix - mean(matrix, {{0}});
    return centred / sqrt(mean(square(centred), {{0}}));
  }

  static std::string summary(const Kernel& kernel) {
    return message("{} over {}, {} siblings", work_of(kernel).name, kernel.shape, kernel.siblings.size());
  }

  static std::vector<std::string> upcoming(const std::vector<Array>& arrays) {
    Engine& engine = Engine::of(device());
    const EngineGuard guard(engine);
    std::vector<NodePtr> nodes;
    nodes.reserve(arrays.size());
    for (const Array& array : arrays) nodes.push_back(array.impl().storage->node());
    std::vector<std::string> summaries;
    for (const Kernel& kernel : CompileAhead(engine, nodes).kernels()) summaries.push_back(summary(kernel));
    return summaries;
  }

  static std::vector<std::string> launched(const std::vector<Array>& arrays) {
    std::vector<std::string> summaries;
    const KernelWatch watch(device(), [&](const Kernel& kernel) { summaries.push_back(summary(kernel)); });
    evaluate_all(arrays);
    return summaries;
  }
};
INSTANTIATE_TEST_SUITE_P(On, DryRuns, ::testing::Values("cpu", "cuda"), [](const auto& test) { return test.param; });

TEST_P(DryRuns, AreTheKernelsThatFollow) {
  const Array matrix = counting({64, 48});
  const std::vector arrays{standardized(matrix), min(matrix), max(matrix),
                           exp(matrix - max(matrix, {{1}})[{all, new_axis}]), ones({3}, DType::Int8, device())};

  const std::vector<std::string> expected = upcoming(arrays);
  EXPECT_GE(expected.size(), 7U);
  EXPECT_EQ(launched(arrays), expected);
  EXPECT_THAT(upcoming(arrays), ::testing::IsEmpty());
}

TEST_P(DryRuns, LaunchAndAllocateNothing) {
  const Array result = standardized(counting({2, 3}));

  const Stats grown = growth([&] { EXPECT_EQ(upcoming({result}).size(), 4U); });
  EXPECT_EQ(grown.launches, 0);
  EXPECT_EQ(grown.allocated_bytes, 0);
  EXPECT_EQ(grown.live_bytes, 0);
  EXPECT_THAT(values(result), ElementsAre(-1, -1, -1, 1, 1, 1));
}

TEST_P(DryRuns, CallNoLibraryAndSeeTheKernelsAroundOne) {
  const Array matrix = counting({2, 2});
  const Array result = cumsum(sort(dot(matrix + 1, matrix), {0}) * 2, {{1}}) - 1;

  const Stats grown = growth([&] { EXPECT_EQ(upcoming({result}).size(), 4U); });

  EXPECT_EQ(grown.launches, 0);
  EXPECT_EQ(grown.allocated_bytes, 0);
  EXPECT_THAT(values(result), ElementsAre(7, 21, 15, 45));
}

}  // namespace
}  // namespace curium::testing
