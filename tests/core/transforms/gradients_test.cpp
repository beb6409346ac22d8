#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Gradients);

using Arrays = std::span<const Array>;

TEST_P(Gradients, FlowThroughViewsWritesAndNumbers) {
  const auto function = [](Arrays given) {
    const Array& x = given[0];
    x[{Range{1}}] *= x[{Range{0, -2}}];
    return sum(x * number_in(given[1]));
  };
  const auto [value, gradients] = value_and_grad(function, std::vector{counting({3}) + 2, counting({1}) + 10});

  EXPECT_EQ(value.item<double>(), 200);
  EXPECT_THAT(values(gradients[0]), ElementsAre(40, 60, 30));
  EXPECT_THAT(values(gradients[1]), ElementsAre(20));
}

TEST_P(Gradients, Nest) {
  const auto cube = [](Arrays given) { return sum(given[0] * given[0] * given[0]); };
  const auto slopes = [&](Arrays given) { return sum(value_and_grad(cube, given).gradients[0]); };

  EXPECT_THAT(values(value_and_grad(slopes, std::vector{counting({3})}).gradients[0]), ElementsAre(0, 6, 12));
}

TEST_P(Gradients, MayBeCustom) {
  const auto function = [](Arrays given) {
    const auto pullback = [](const Array& cotangent) { return std::vector{cotangent * 7}; };
    return sum(custom_gradient(floor(stop_gradient(given[0])), given, pullback));
  };

  EXPECT_THAT(values(value_and_grad(function, std::vector{counting({2})}).gradients[0]), ElementsAre(7, 7));
}

TEST_P(Gradients, AnAbandonedTapeKeepsNothing) {
  const auto function = [](Arrays given) {
    const Array grown = exp(given[0]).evaluate();
    values(grown);
    return grown;
  };
  const Array argument = counting({100});
  const Stats grown = growth([&] { EXPECT_THROW(value_and_grad(function, {&argument, 1}), GradientError); });

  EXPECT_EQ(grown.live_bytes, 0);
  EXPECT_FALSE(Tape::is_any_open());
}

}  // namespace
}  // namespace curium::testing
