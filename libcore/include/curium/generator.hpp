#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "curium/array.hpp"
#include "curium/random_engine.hpp"

namespace curium {

namespace detail {
class Sequence;
}

struct GeneratorOptions {
  /// None takes one from the system's entropy. Sobol32 and Sobol64 have a single sequence, and ignore it.
  std::optional<std::uint64_t> seed = std::nullopt;
  RandomEngine engine = RandomEngine::Philox;
  /// The coordinates of a Sobol engine's points. If there are several, they are the last axis of every shape.
  std::int64_t dimensions = 1;
};

/// A stream of random numbers of its own, for arrays on one device. Copies share the stream, and any thread may
/// draw from it. A call that is refused draws nothing. With Philox, one seed gives the same integers and uniform
/// numbers on every device, and an unseeded generator takes a new seed in a forked child.
class Generator {
 public:
  explicit Generator(const GeneratorOptions& options = {}, Device device = default_device());

  Device device() const { return device_; }
  /// The one that was given, or else the one that was chosen.
  std::uint64_t seed() const;

  /// Floats from `low` up to, but without, `high`.
  Array uniform(const Dims& shape, double low = 0, double high = 1, DType dtype = DType::DFloat) const;
  Array normal(const Dims& shape, double mean = 0, double deviation = 1, DType dtype = DType::DFloat) const;
  /// The parameters are those of the logarithms.
  Array log_normal(const Dims& shape, double mean = 0, double deviation = 1, DType dtype = DType::DFloat) const;

  /// From `low` up to, but without, `high`; or with no `high`, through the type's greatest value.
  Array integers(const Dims& shape, Scalar low, std::optional<Scalar> high, DType dtype = DType::Int64) const;
  /// The type must have room for every count that could come.
  Array poisson(const Dims& shape, double mean, DType dtype = DType::Int64) const;

  /// 0 to `count - 1` in a random order: Int32 if that holds `count`, else Int64. Not for a Sobol engine.
  Array permutation(std::int64_t count) const;

 private:
  Device device_;
  std::shared_ptr<detail::Sequence> sequence_;
};

}  // namespace curium
