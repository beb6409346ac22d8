// Iterative programs must stop needing new kernels, and hold steady memory. A kernel's key is worked
// out on the host, so the CPU shows this as well as a GPU.

#include <cmath>
#include <numbers>
#include <set>

#include "backend/cuda/cards.hpp"
#include "backend/cuda/codegen/schedule.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail;

CURIUM_DEVICE_SUITE(SteadyState);

void expect_steady_state(Device device, std::size_t most_kernels, const std::function<void()>& iterate) {
  std::set<std::string> keys;
  const KernelWatch watch(device, [&](const Kernel& kernel) {
    std::string key;
    cuda::write_key(kernel, cuda::schedule_for(kernel, h100.limits), key);
    keys.insert(key);
  });
  const auto most_bytes_during = [&](int iterations) {
    std::int64_t most = 0;
    for (int i = 0; i < iterations; ++i) {
      iterate();
      most = std::max(most, stats().live_bytes);
    }
    return most;
  };

  const std::int64_t early_bytes = most_bytes_during(10);
  const std::size_t early_kernels = keys.size();
  EXPECT_LE(most_bytes_during(90), early_bytes);
  EXPECT_EQ(keys.size(), early_kernels);
  EXPECT_LE(early_kernels, most_kernels);
}

TEST_P(SteadyState, TheHeatEquationInPlace) {
  constexpr int side = 66;
  constexpr double angle = std::numbers::pi / (side - 1);
  const Array wave = sin(seq({side}, 0, angle, DType::DFloat, device()));
  const Array u = (wave[{all, new_axis}] * wave).evaluate();
  const auto initial = sum(u).item<double>();
  const Range inner{1, -2};
  const Range before{0, -3};
  const Range after{2, -1};

  expect_steady_state(device(), 4, [&] {
    const Array neighbours = u[{before, inner}] + u[{after, inner}] + u[{inner, before}] + u[{inner, after}];
    u[{inner, inner}] += 0.2 * (neighbours - 4 * u[{inner, inner}]);
  });
  // The wave is an eigenvector of the step.
  EXPECT_NEAR(sum(u).item<double>() / initial, std::pow(1 - 0.8 * (1 - std::cos(angle)), 100), 1e-12);
}

TEST_P(SteadyState, ConjugateGradients) {
  const Array diagonal = seq({4096}, 1, 0.02, DType::DFloat, device()).evaluate();
  Array x = zeros(diagonal.shape(), DType::DFloat, device());
  Array residual = ones(diagonal.shape(), DType::DFloat, device());
  Array direction = residual;
  auto error = sum(residual * residual).item<double>();

  expect_steady_state(device(), 20, [&] {
    const Array image = diagonal * direction;
    const double step = error / sum(direction * image).item<double>();
    x = x + step * direction;
    residual = residual - step * image;
    const double last_error = std::exchange(error, sum(residual * residual).item<double>());
    direction = residual + error / last_error * direction;
  });
  EXPECT_LT(max(abs(diagonal * x - 1)).item<double>(), 1e-8);
}

TEST_P(SteadyState, KMeans) {
  const Array clusters = counting({4}, DType::Int32);
  const Array rows = counting({512, 1}, DType::Int32);
  const Array points = (rows % 4 * 10 + sin(counting({512, 8}))).evaluate();
  Array centres = points[{Range{0, 3}, all}].copy();
  Array labels = zeros({512}, DType::Int32, device());
  bool moved = true;

  expect_steady_state(device(), 12, [&] {
    const Array distances = sum(square(points[{all, new_axis, all}] - centres), {{2}});
    const Array previous = std::exchange(labels, argmin(distances, {{1}}));
    const Array members = (labels[{all, new_axis}] == clusters)[{rest, new_axis}];
    centres = sum(points[{all, new_axis, all}] * members, {{0}}) / sum(members, {{0}});
    moved = any_of(labels != previous).item<bool>();
  });
  EXPECT_FALSE(moved);
  EXPECT_EQ(values(labels), values(rows % 4));
}

}  // namespace
}  // namespace curium::testing
