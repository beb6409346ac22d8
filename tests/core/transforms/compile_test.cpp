#include <thread>

#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(Compile);

using Arguments = std::span<const Operand>;

TEST_P(Compile, ReplaysWithNewArraysAndNumbers) {
  int runs = 0;
  const CompiledFunction function = compile([&](Arguments given) -> std::vector<Array> {
    ++runs;
    return {cumsum(*given[0].array() * given[1])};
  });
  std::vector<Array> results;
  results.reserve(20);
  for (int call = 0; call < 20; ++call) results.push_back(function({counting({3}) + call, 0.5 * call}).front());

  for (int call = 0; call < 20; ++call)
    EXPECT_EQ(values(results[call]), values(cumsum((counting({3}) + call) * (0.5 * call))));
  EXPECT_EQ(runs, 5);  // calls 1, 2, 4, 8 and 16
}

TEST_P(Compile, WritesToCapturedArraysFromAnyThread) {
  const Array total = full({2}, 0, DType::DFloat, device()).evaluate();
  const CompiledFunction add = compile([&](Arguments given) -> std::vector<Array> {
    total.assign(total + given[0]);
    return {};
  });
  const auto work = [&] {
    for (int call = 0; call < 50; ++call) add({counting({2})});
  };
  std::thread other(work);
  work();
  other.join();

  EXPECT_THAT(values(total), ElementsAre(0, 100));
}

TEST_P(Compile, ANumberFromAnArrayFollowsTheArray) {
  const CompiledFunction centre = compile(
      [](Arguments given) -> std::vector<Array> { return {*given[0].array() - number_in(mean(*given[0].array()))}; });
  for (int call = 1; call < 4; ++call)
    EXPECT_THAT(values(centre({counting({3}) * call}).front()), ElementsAre(-call, 0, call));
}

TEST_P(Compile, AFunctionThatChangesIsAnError) {
  double factor = 2;
  const CompiledFunction scale =
      compile([&](Arguments given) -> std::vector<Array> { return {*given[0].array() * factor}; });
  scale({counting({2})});
  factor = 3;

  EXPECT_THAT([&] { scale({counting({2})}); }, ThrowsMessage<RecordingError>(HasSubstr("stale")));
}

TEST_P(Compile, AHostReadIsAnErrorAndWritesNothing) {
  const Array target = counting({2});
  const CompiledFunction function = compile([&](Arguments given) -> std::vector<Array> {
    target.assign(7);
    values(*given[0].array());
    return {};
  });

  EXPECT_THROW(function({counting({2})}), RecordingError);
  EXPECT_THAT(values(target), ElementsAre(0, 1));
}

}  // namespace
}  // namespace curium::testing
