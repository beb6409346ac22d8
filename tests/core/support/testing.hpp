#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "curium/curium.hpp"
#include "runtime/engine.hpp"
#include "support/environment.hpp"

namespace curium::testing {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// For SetUp: skips the test, or fails it, if it is for a GPU and there is none.
inline void require_device(const std::string& name) {
  if (name == "cpu" || devices().size() > 1) return;
  if (detail::environment("CURIUM_REQUIRE_GPU") == "1") FAIL() << "CURIUM_REQUIRE_GPU is set, but there is no GPU";
  GTEST_SKIP() << "no GPU";
}

/// A suite whose tests run on the CPU and on the first GPU. Declare one with CURIUM_DEVICE_SUITE.
class DeviceTest : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override { require_device(GetParam()); }

  static Device device() { return Device::parse(GetParam()); }

  /// 0, 1, 2, ... in memory.
  static Array counting(const Dims& shape, DType dtype = DType::DFloat) {
    return seq(shape, 0, 1, dtype, device()).evaluate();
  }
};

#define CURIUM_DEVICE_SUITE(Suite)    \
  class Suite : public DeviceTest {}; \
  INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::Values("cpu", "cuda"), [](const auto& test) { return test.param; })

inline std::vector<double> values(const Array& array) { return array.to_vector<double>(); }

/// How much each counter grew during `work`.
inline Stats growth(const std::function<void()>& work) {
  const Stats before = stats();
  work();
  const Stats after = stats();
  return {after.launches - before.launches,
          after.compiles - before.compiles,
          after.live_bytes - before.live_bytes,
          after.peak_bytes - before.peak_bytes,
          after.allocated_bytes - before.allocated_bytes,
          after.copied_bytes - before.copied_bytes,
          after.waits - before.waits,
          after.recordings - before.recordings,
          after.replays - before.replays};
}

/// Shows `observer` each kernel that runs on a device during its lifetime.
class KernelWatch {
 public:
  KernelWatch(Device device, std::function<void(const detail::Kernel&)> observer)
      : engine_(detail::Engine::of(device)) {
    engine_.observer = std::move(observer);
  }
  ~KernelWatch() { engine_.observer = nullptr; }
  KernelWatch(const KernelWatch&) = delete;
  KernelWatch& operator=(const KernelWatch&) = delete;

 private:
  detail::Engine& engine_;
};

}  // namespace curium::testing
