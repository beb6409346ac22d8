#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>

#include "call.hpp"

namespace curium::calls {

/// A suite whose tests run for every sample, on the CPU and on the first GPU. Declare one with CURIUM_SAMPLE_SUITE.
class SampleTest : public ::testing::TestWithParam<std::tuple<curium_device, std::size_t>> {
 public:
  static std::vector<ParamType> cases() {
    std::vector<ParamType> all;
    for (const curium_device device : {static_cast<curium_device>(CURIUM_CPU), 0}) {
      for (std::size_t row = 0; row < samples().size(); ++row) {
        if (device != CURIUM_CPU || !samples()[row].needs_gpu) all.emplace_back(device, row);
      }
    }
    return all;
  }

  /// Such as "curium_sort_2_cpu", for the function's second sample.
  static std::string name_of(const ::testing::TestParamInfo<ParamType>& test) {
    const auto [device, row] = test.param;
    const std::string& function = samples()[row].function;
    const auto number = std::ranges::count(samples().begin(), samples().begin() + row + 1, function, &Sample::function);
    return function + '_' + std::to_string(number) + (device == CURIUM_CPU ? "_cpu" : "_cuda");
  }

 protected:
  void SetUp() override {
    std::int32_t gpus = 0;
    if (device() == CURIUM_CPU || (curium_gpu_count(&gpus, nullptr) == CURIUM_OK && gpus > 0)) return;
    const char* const required = std::getenv("CURIUM_REQUIRE_GPU");
    if (required != nullptr && required == std::string_view("1"))
      FAIL() << "CURIUM_REQUIRE_GPU is set, but there is no GPU";
    GTEST_SKIP() << "no GPU";
  }

  static curium_device device() { return std::get<0>(GetParam()); }
  static const Sample& sample() { return samples()[std::get<1>(GetParam())]; }
};

#define CURIUM_SAMPLE_SUITE(Suite) \
  INSTANTIATE_TEST_SUITE_P(Of, Suite, ::testing::ValuesIn(SampleTest::cases()), SampleTest::name_of)

/// What each array among the objects holds. It evaluates them.
inline std::vector<std::string> contents_of(const Objects& objects) {
  std::vector<std::string> all;
  for (const auto& [object, handle] : objects.made()) {
    if (is_array(object)) all.push_back(contents_of(handle));
  }
  return all;
}

}  // namespace curium::calls
