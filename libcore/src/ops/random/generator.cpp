#include "curium/generator.hpp"

#include <array>
#include <cmath>

#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/sorting.hpp"
#include "device/random_engines.hpp"
#include "ops/random/distributions.hpp"
#include "ops/random/sequences.hpp"
#include "support/message.hpp"
#include "types/element_types.hpp"

namespace curium {

using namespace detail;

namespace {

/// cuRAND has direction vectors for this many.
constexpr std::int64_t max_dimensions = 20'000;

std::unique_ptr<Sequence> sequence_for(const GeneratorOptions& options, Device device) {
  if (!is_quasirandom(options.engine) && options.dimensions != 1) {
    fail<ArgumentError>("{} has no dimensions to set to {}; the Sobol engines do", options.engine, options.dimensions);
  }
  if (options.dimensions < 1 || options.dimensions > max_dimensions) {
    fail<ArgumentError>("{} has from 1 to {} dimensions, not {}", options.engine, max_dimensions, options.dimensions);
  }
  return options.engine == RandomEngine::Philox ? philox_sequence(options.seed) : library_sequence(options, device);
}

void check_float(std::string_view operation, DType dtype) {
  if (!is_float(dtype)) fail<TypeError>("{} gives a float type, not {}", operation, dtype);
}

void check_integer(std::string_view operation, DType dtype) {
  if (!is_integer(dtype)) fail<TypeError>("{} gives an integer type, not {}", operation, dtype);
}

void check_normal(std::string_view operation, double mean, double deviation, DType dtype) {
  check_float(operation, dtype);
  if (!std::isfinite(mean)) fail<ArgumentError>("{}: the mean must be finite, not {}", operation, mean);
  if (!std::isfinite(deviation) || deviation < 0) {
    fail<ArgumentError>("{}: the standard deviation must be finite and 0 or more, not {}", operation, deviation);
  }
}

bool is_finite_as(DType dtype, double value) {
  return std::isfinite(to_scalar(to_element(value, dtype), dtype).as<double>());
}

}  // namespace

std::string_view to_string(RandomEngine engine) {
  constexpr std::array<std::string_view, random_engine_count> names{
      "philox",  "xorwow",           "mrg32k3a", "mtgp32", "mt19937", "sobol32", "scrambled_sobol32",
      "sobol64", "scrambled_sobol64"};
  return names.at(static_cast<std::size_t>(engine));
}

Generator::Generator(const GeneratorOptions& options, Device device)
    : device_(device), sequence_(sequence_for(options, device)) {}

std::uint64_t Generator::seed() const {
  const EngineGuard guard(Engine::of(device_));
  return sequence_->seed();
}

Array Generator::uniform(const Dims& shape, double low, double high, DType dtype) const {
  check_float("uniform", dtype);
  if (!(low <= high)) fail<ArgumentError>("uniform: high ({}) must be at least low ({})", high, low);
  if (!is_finite_as(dtype, low) || !is_finite_as(dtype, high) ||
      !is_finite_as(promote(dtype, DType::SFloat), high - low)) {
    fail<RangeError>("uniform: {}...{} is too wide for {}", low, high, dtype);
  }
  Draw draw(*sequence_, shape, device_);
  return draw.commit(uniform_floats(draw, low, high, dtype));
}

Array Generator::normal(const Dims& shape, double mean, double deviation, DType dtype) const {
  check_normal("normal", mean, deviation, dtype);
  Draw draw(*sequence_, shape, device_);
  return draw.commit(normal_floats(draw, mean, deviation, dtype).cast(dtype));
}

Array Generator::log_normal(const Dims& shape, double mean, double deviation, DType dtype) const {
  check_normal("log_normal", mean, deviation, dtype);
  Draw draw(*sequence_, shape, device_);
  return draw.commit(exp(normal_floats(draw, mean, deviation, dtype)).cast(dtype));
}

Array Generator::integers(const Dims& shape, Scalar low, std::optional<Scalar> high, DType dtype) const {
  check_integer("integers", dtype);
  Draw draw(*sequence_, shape, device_);
  return draw.commit(uniform_integers("integers", draw, low, high, dtype));
}

Array Generator::poisson(const Dims& shape, double mean, DType dtype) const {
  check_integer("poisson", dtype);
  Draw draw(*sequence_, shape, device_);
  return draw.commit(poisson_counts(draw, mean, dtype));
}

Array Generator::permutation(std::int64_t count) const {
  if (sequence_->is_quasirandom()) throw ArgumentError("permutation needs a pseudorandom engine, not a Sobol one");
  if (count < 0) fail<ArgumentError>("permutation: the count must be 0 or more, not {}", count);
  Draw draw(*sequence_, {count}, device_);
  return draw.commit(argsort(draw.bits(DType::UInt64)));
}

}  // namespace curium
