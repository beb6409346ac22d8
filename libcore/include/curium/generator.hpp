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

/// How far a Philox stream has got.
struct GeneratorState {
  std::uint64_t seed;
  std::uint64_t counter;  ///< the next one, of which each gives 128 bits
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

  /// Throws ArgumentError unless the engine is Philox.
  GeneratorState state() const;

  /// Goes on from a state of this generator or of another, on any device. It then counts as seeded.
  void restore(const GeneratorState& state) const;

  // A parameter may be an array that broadcasts to `shape`, and then checking it waits for the device. With a shape of
  // no axes, the result has the one that the parameters broadcast to.

  /// Floats from `low` up to, but without, `high`.
  Array uniform(const Dims& shape, const Operand& low = 0, const Operand& high = 1, DType dtype = DType::DFloat) const;

  Array normal(const Dims& shape, const Operand& mean = 0, const Operand& deviation = 1,
               DType dtype = DType::DFloat) const;

  /// The parameters are those of the logarithms.
  Array log_normal(const Dims& shape, const Operand& mean = 0, const Operand& deviation = 1,
                   DType dtype = DType::DFloat) const;

  /// `scale` is the mean.
  Array exponential(const Dims& shape, const Operand& scale = 1, DType dtype = DType::DFloat) const;

  /// With the shape parameter `k`, and a mean of `k * scale`. Not for a Sobol engine.
  Array gamma(const Dims& shape, const Operand& k, const Operand& scale = 1, DType dtype = DType::DFloat) const;

  /// Not for a Sobol engine.
  Array beta(const Dims& shape, const Operand& a, const Operand& b, DType dtype = DType::DFloat) const;

  /// From `low` up to, but without, `high`; or with no `high`, through the type's greatest value. If either is an
  /// array, both are needed, and Int64 must hold them.
  Array integers(const Dims& shape, const Operand& low, const std::optional<Operand>& high,
                 DType dtype = DType::Int64) const;

  /// The type must have room for every count that could come. Means that are an array are not for a Sobol engine.
  Array poisson(const Dims& shape, const Operand& mean, DType dtype = DType::Int64) const;

  /// The successes among so many trials, which the type must hold. Not for a Sobol engine.
  Array binomial(const Dims& shape, const Operand& trials, const Operand& probability,
                 DType dtype = DType::Int64) const;

  /// Indices below `count`, in the type that `permutation` gives. Each is as likely as its weight says, which need not
  /// add up to 1. Unless it `replaces` them, they are distinct, and the engine must not be a Sobol one.
  Array choice(const Dims& shape, std::int64_t count, const std::optional<Array>& weights = std::nullopt,
               bool replaces = true) const;

  /// 0 to `count - 1` in a random order: Int32 if that holds `count`, else Int64. Not for a Sobol engine.
  Array permutation(std::int64_t count) const;

 private:
  Device device_;
  std::shared_ptr<detail::Sequence> sequence_;
};

}  // namespace curium
