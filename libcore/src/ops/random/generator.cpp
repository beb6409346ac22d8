#include "curium/generator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "array/tape.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/sorting.hpp"
#include "device/random_engines.hpp"
#include "ops/elementwise/mixed_operands.hpp"
#include "ops/random/distributions.hpp"
#include "ops/random/parameters.hpp"
#include "ops/random/sequences.hpp"
#include "support/message.hpp"
#include "types/element_types.hpp"
#include "types/promotion.hpp"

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

bool is_finite_as(DType dtype, double value) {
  return std::isfinite(to_scalar(to_element(value, dtype), dtype).as<double>());
}

void check_uniform(double low, double high, DType dtype) {
  if (!(low <= high)) fail<ArgumentError>("uniform: high ({}) must be at least low ({})", high, low);
  if (!is_finite_as(dtype, low) || !is_finite_as(dtype, high) || !is_finite_as(wide_type(dtype), high - low))
    fail<RangeError>("uniform: {}...{} is too wide for {}", low, high, dtype);
}

/// `finish` gets the numbers before they are rounded to the type.
Array drawn_normally(std::string_view operation, Sequence& sequence, Device device, const Dims& shape,
                     const Operand& mean, const Operand& deviation, const std::function<Array(const Array&)>& finish,
                     DType dtype) {
  check_float(operation, dtype);
  const DrawParameters parameters(operation, shape, device, {mean, deviation});
  const Array centres = parameters.checked(mean, "the mean", any_finite);
  const Array spreads = parameters.checked(deviation, "the standard deviation", not_negative);
  Draw draw(sequence, parameters.shape(), device);
  const auto values = [&] {
    if (mean.scalar() != nullptr && deviation.scalar() != nullptr)
      return normal_floats(draw, mean.scalar()->as<double>(), deviation.scalar()->as<double>(), dtype);
    const Array standard = normal_floats(draw, 0, 1, dtype);
    return standard * spreads.cast(standard.dtype()) + centres.cast(standard.dtype());
  };
  return draw.commit(finish(values()).cast(dtype));
}

/// A double holds every count up to this.
constexpr double most_exact_count = 0x1p53 - 1;

double greatest_count(DType dtype) {
  return static_cast<double>(std::min<long double>(end_of(dtype) - 1, most_exact_count));
}

/// As Int64. Throws TypeError or RangeError if that would change it.
Array integer_bound(const DrawParameters& parameters, const Operand& bound, Device device) {
  const Array* const array = bound.array();
  if (array != nullptr ? !is_integer(array->dtype()) : !bound.scalar()->is_integer())
    throw TypeError("integers: the bounds must be integers");
  if (array == nullptr) return full({}, *bound.scalar(), DType::Int64, device);
  if (array->dtype() == DType::UInt64)
    parameters.refuse(*array > INT64_MAX, ErrorKind::Range, "a bound does not fit Int64");
  return array->cast(DType::Int64);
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
  refuse_in_trace("reading a generator's seed", "read it between calls");
  const EngineGuard guard(Engine::of(device_));
  return sequence_->seed();
}

GeneratorState Generator::state() const {
  refuse_in_trace("reading a generator's state", "read it between calls");
  const EngineGuard guard(Engine::of(device_));
  const scalar::RandomStream position = sequence_->position();
  return {position.key, position.first_counter};
}

void Generator::restore(const GeneratorState& state) const {
  refuse_in_trace("restoring a generator's state", "restore it between calls");
  const EngineGuard guard(Engine::of(device_));
  sequence_->move_to({state.seed, state.counter});
}

Array Generator::uniform(const Dims& shape, const Operand& low, const Operand& high, DType dtype) const {
  check_float("uniform", dtype);
  const DrawParameters parameters("uniform", shape, device_, {low, high});
  if (low.scalar() != nullptr && high.scalar() != nullptr) {
    const auto [least, end] = std::pair(low.scalar()->as<double>(), high.scalar()->as<double>());
    check_uniform(least, end, dtype);
    Draw draw(*sequence_, shape, device_);
    return draw.commit(uniform_floats(draw, least, end, dtype));
  }
  const Array lows = cast_operand(low, dtype, device_);
  const Array highs = cast_operand(high, dtype, device_);
  const Array widths = highs.cast(wide_type(dtype)) - lows;
  parameters.checked(widths, "high less low", not_negative);
  Draw draw(*sequence_, parameters.shape(), device_);
  return draw.commit(uniform_floats(draw, lows, highs));
}

Array Generator::normal(const Dims& shape, const Operand& mean, const Operand& deviation, DType dtype) const {
  return drawn_normally("normal", *sequence_, device_, shape, mean, deviation, std::identity(), dtype);
}

Array Generator::log_normal(const Dims& shape, const Operand& mean, const Operand& deviation, DType dtype) const {
  const auto exponentials = [](const Array& values) { return exp(values); };
  return drawn_normally("log_normal", *sequence_, device_, shape, mean, deviation, exponentials, dtype);
}

Array Generator::exponential(const Dims& shape, const Operand& scale, DType dtype) const {
  check_float("exponential", dtype);
  const DrawParameters parameters("exponential", shape, device_, {scale});
  const Array scales = parameters.checked(scale, "the scale", not_negative);
  Draw draw(*sequence_, parameters.shape(), device_);
  const Array standard = exponential_floats(draw, dtype);
  return draw.commit((standard * scales.cast(standard.dtype())).cast(dtype));
}

Array Generator::gamma(const Dims& shape, const Operand& k, const Operand& scale, DType dtype) const {
  check_float("gamma", dtype);
  check_pseudorandom("gamma", *sequence_);
  if (is_taped(k)) fail_derivative("the shape of a gamma distribution");
  const DrawParameters parameters("gamma", shape, device_, {k, scale});
  const Array shapes = parameters.checked(k, "the shape", not_negative);
  const Array scales = parameters.checked(scale, "the scale", not_negative);
  Draw draw(*sequence_, parameters.shape(), device_);
  return draw.commit((gamma_floats(draw, shapes) * scales).cast(dtype));
}

Array Generator::beta(const Dims& shape, const Operand& a, const Operand& b, DType dtype) const {
  check_float("beta", dtype);
  check_pseudorandom("beta", *sequence_);
  if (is_taped(a) || is_taped(b)) fail_derivative("a draw from a beta distribution");
  const DrawParameters parameters("beta", shape, device_, {a, b});
  const Array first = parameters.checked(a, "a", above_zero);
  const Array second = parameters.checked(b, "b", above_zero);
  Draw draw(*sequence_, parameters.shape(), device_);
  return draw.commit(beta_floats(draw, first, second).cast(dtype));
}

Array Generator::integers(const Dims& shape, const Operand& low, const std::optional<Operand>& high,
                          DType dtype) const {
  check_integer("integers", dtype);
  if (low.scalar() != nullptr && (!high || high->scalar() != nullptr)) {
    Draw draw(*sequence_, shape, device_);
    return draw.commit(
        uniform_integers("integers", draw, *low.scalar(), high ? std::optional(*high->scalar()) : std::nullopt, dtype));
  }
  if (!high) throw ArgumentError("integers: an array of lower bounds needs an upper one");
  const DrawParameters parameters("integers", shape, device_, {low, *high});
  const Array lows = integer_bound(parameters, low, device_);
  const Array highs = integer_bound(parameters, *high, device_);
  parameters.refuse(highs <= lows, ErrorKind::Argument, "high must be larger than low, but an element is not");
  if (dtype != DType::Int64) {
    parameters.refuse((lows.cast(dtype) != lows) | ((highs - 1).cast(dtype) != highs - 1), ErrorKind::Range,
                      message("the bounds do not fit {}", dtype));
  }
  Draw draw(*sequence_, parameters.shape(), device_);
  return draw.commit(uniform_integers(draw, lows, highs).cast(dtype));
}

Array Generator::poisson(const Dims& shape, const Operand& mean, DType dtype) const {
  check_integer("poisson", dtype);
  const Untaped counts_are_constant;
  const DrawParameters parameters("poisson", shape, device_, {mean});
  if (mean.scalar() != nullptr) {
    Draw draw(*sequence_, shape, device_);
    return draw.commit(poisson_counts(draw, mean.scalar()->as<double>(), dtype));
  }
  check_pseudorandom("poisson with an array of means", *sequence_);
  const double most = greatest_poisson_mean(greatest_count(dtype));
  const Array means = parameters.checked(mean, "the mean", {0, most, message("from 0 to {:.0f} for {}", most, dtype)});
  Draw draw(*sequence_, parameters.shape(), device_);
  return draw.commit(poisson_counts(draw, means).cast(dtype));
}

Array Generator::binomial(const Dims& shape, const Operand& trials, const Operand& probability, DType dtype) const {
  check_integer("binomial", dtype);
  check_pseudorandom("binomial", *sequence_);
  if (trials.array() != nullptr ? is_inexact(trials.array()->dtype()) : !trials.scalar()->is_integer())
    throw TypeError("binomial: the number of trials must be an integer");
  const Untaped counts_are_constant;
  const DrawParameters parameters("binomial", shape, device_, {trials, probability});
  const double most = greatest_count(dtype);
  const Array n =
      parameters.checked(trials, "the number of trials", {0, most, message("from 0 to {:.0f} for {}", most, dtype)});
  const Array p = parameters.checked(probability, "the probability", {0, 1, "from 0 to 1"});
  Draw draw(*sequence_, parameters.shape(), device_);
  if (trials.array() != nullptr || probability.array() != nullptr)
    return draw.commit(binomial_counts(draw, n, p).cast(dtype));
  return draw.commit(
      binomial_counts(draw, trials.scalar()->as<double>(), probability.scalar()->as<double>()).cast(dtype));
}

Array Generator::permutation(std::int64_t count) const {
  check_pseudorandom("permutation", *sequence_);
  if (count < 0) fail<ArgumentError>("permutation: the count must be 0 or more, not {}", count);
  Draw draw(*sequence_, {count}, device_);
  return draw.commit(argsort(draw.bits(DType::UInt64)));
}

}  // namespace curium
