// Holds the maths functions and sums to the bounds of docs/accuracy.md. Each test records the worst error that it
// saw as a property, which --gtest_output writes out.

#include "scalar/accuracy.hpp"

#include <complex>

#include "support/message.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using WideComplex = std::complex<Wide>;

constexpr Wide infinite = std::numeric_limits<Wide>::infinity();

/// How far off, in a double's ulps, the reference itself may be.
constexpr double reference_error = 0x1p-9;

/// The half types round a result that was computed as SFloat.
constexpr double half_type_bound = 0.501;

/// Keeps the worst error, and says where it was.
class Worst {
 public:
  template <class... Numbers>
  void note(Wide error, Numbers... numbers) {
    ++count_;
    if (error <= error_) return;
    error_ = std::isnan(error) ? infinite : error;
    place_ = ::testing::PrintToString(std::tuple(numbers...));
  }

  void expect_within(double bound, DType dtype) const {
    ::testing::Test::RecordProperty(detail::message("ulps_{}", dtype), std::to_string(error_));
    EXPECT_GT(count_, 1000) << to_string(dtype);
    EXPECT_LE(error_, bound + reference_error) << to_string(dtype) << ": (arguments, result, exact) = " << place_;
  }

 private:
  std::int64_t count_ = 0;
  Wide error_ = 0;
  std::string place_;
};

/// A suite with a test for each function of a table, on each device.
template <class Function>
class FunctionTest : public ::testing::TestWithParam<std::tuple<const char*, Function>> {
 protected:
  void SetUp() override { require_device(std::get<0>(this->GetParam())); }

  Device device() const { return Device::parse(std::get<0>(this->GetParam())); }
  const Function& function() const { return std::get<1>(this->GetParam()); }

  template <class T>
  Array upload(const std::vector<T>& numbers, DType dtype) const {
    return array(numbers, {std::ssize(numbers)}, Device::cpu()).cast(dtype).to(device());
  }

  /// It ignores `y` if the function takes one argument.
  Array apply(const Array& x, const Array& y) const {
    const std::array<Operand, 2> operands{x, y};
    return apply_op(function().op, std::span(operands).first(arity(function().op)));
  }
};

#define CURIUM_FUNCTION_SUITE(Suite, table)                                                        \
  INSTANTIATE_TEST_SUITE_P(                                                                        \
      Of, Suite, ::testing::Combine(::testing::Values("cpu", "cuda"), ::testing::ValuesIn(table)), \
      [](const auto& test) { return detail::message("{}_{}", std::get<1>(test.param).op, std::get<0>(test.param)); })

template <class T>
std::vector<T> download(const Array& array) {
  return array.to(Device::cpu()).to_vector<T>();
}

// Real numbers

/// Newton's method; for the tails, on the logarithm of erfc.
Wide inverse_erf(Wide value) {
  const Wide x = std::abs(value);
  if (!(x < 1)) return x == 1 ? std::copysign(infinite, value) : NAN;
  Wide y = x < 0.5 ? x : std::sqrt(-std::log(1 - x));
  for (int step = 0; step < 7; ++step) {
    const Wide slope = 2 * std::numbers::inv_sqrtpi_v<Wide> * std::exp(-y * y);
    y -= (x < 0.5 ? std::erf(y) - x : std::log((1 - x) / std::erfc(y)) * std::erfc(y)) / slope;
  }
  return std::copysign(y, value);
}

/// As a cast to an integer takes it.
int exponent_from(Wide y) { return std::isnan(y) ? 0 : static_cast<int>(std::clamp<Wide>(y, -30'000, 30'000)); }

struct RealFunction {
  Op op;
  Wide (*exact)(Wide, Wide);
  double bound;  ///< in ulps, for SFloat and DFloat

  friend void PrintTo(const RealFunction& function, std::ostream* stream) {  // NOLINT(readability-identifier-naming)
    *stream << to_string(function.op);
  }
};

#define CURIUM_REAL(Name, expression, bound)                                            \
  RealFunction {                                                                        \
    Op::Name, [](Wide x, [[maybe_unused]] Wide y) -> Wide { return expression; }, bound \
  }

const std::array real_functions{
    CURIUM_REAL(Add, x + y, 0.5),
    CURIUM_REAL(Subtract, x - y, 0.5),
    CURIUM_REAL(Multiply, x* y, 0.5),
    CURIUM_REAL(Divide, x / y, 0.5),
    CURIUM_REAL(Reciprocal, 1 / x, 0.5),
    CURIUM_REAL(Modulo, std::fmod(x, y), 0),
    CURIUM_REAL(Power, std::pow(x, y), 4),
    CURIUM_REAL(Sqrt, std::sqrt(x), 0.5),
    CURIUM_REAL(Cbrt, std::cbrt(x), 2),
    CURIUM_REAL(Exp, std::exp(x), 4),
    CURIUM_REAL(Exp2, std::exp2(x), 4),
    CURIUM_REAL(Exp10, std::pow(10.0L, x), 4),
    CURIUM_REAL(Expm1, std::expm1(x), 4),
    CURIUM_REAL(Log, std::log(x), 4),
    CURIUM_REAL(Log2, std::log2(x), 4),
    CURIUM_REAL(Log10, std::log10(x), 4),
    CURIUM_REAL(Log1p, std::log1p(x), 4),
    CURIUM_REAL(Sin, std::sin(x), 4),
    CURIUM_REAL(Cos, std::cos(x), 4),
    CURIUM_REAL(Tan, std::tan(x), 4),
    CURIUM_REAL(Asin, std::asin(x), 4),
    CURIUM_REAL(Acos, std::acos(x), 4),
    CURIUM_REAL(Atan, std::atan(x), 4),
    CURIUM_REAL(Sinh, std::sinh(x), 4),
    CURIUM_REAL(Cosh, std::cosh(x), 4),
    CURIUM_REAL(Tanh, std::tanh(x), 4),
    CURIUM_REAL(Asinh, std::asinh(x), 4),
    CURIUM_REAL(Acosh, std::acosh(x), 4),
    CURIUM_REAL(Atanh, std::atanh(x), 4),
    CURIUM_REAL(Sinc, x == 0 ? 1 : std::sin(x) / x, 9),
    CURIUM_REAL(Erf, std::erf(x), 4),
    CURIUM_REAL(Erfc, std::erfc(x), 5),
    CURIUM_REAL(Atan2, std::atan2(x, y), 4),
    CURIUM_REAL(Hypot, std::hypot(x, y), 4),
    CURIUM_REAL(Ldexp, std::ldexp(x, exponent_from(y)), 0.5),
    CURIUM_REAL(Lgamma, std::lgamma(x), 10),
    CURIUM_REAL(Tgamma, std::tgamma(x), 10),
    CURIUM_REAL(Erfinv, inverse_erf(x), 5),
};

/// NaN, infinity and zero must be met exactly, with their signs. A result that overflows counts as the next number.
Wide ulps_between(Wide result, Wide exact, const Format& format, Wide least_magnitude) {
  if (std::isnan(exact) || std::isnan(result)) return std::isnan(exact) && std::isnan(result) ? 0 : infinite;
  if (exact == 0 && least_magnitude == 0)
    return result == 0 && std::signbit(result) == std::signbit(exact) ? 0 : infinite;
  if (std::isinf(exact)) return result == exact ? 0 : infinite;
  const auto bounded = [&](Wide number) { return std::clamp(number, -format.limit(), format.limit()); };
  return std::abs(bounded(result) - bounded(exact)) / format.ulp(std::max(std::abs(exact), least_magnitude));
}

class RealAccuracy : public FunctionTest<RealFunction> {
 protected:
  std::array<Array, 2> arguments(DType dtype) const {
    if (size_of(dtype) == 2 && arity(function().op) == 1) {
      const std::vector<std::uint16_t> bits =
          seq({1 << 16}, 0, 1, DType::UInt16, Device::cpu()).to_vector<std::uint16_t>();
      const Array every = from_bytes(std::as_bytes(std::span(bits)), {std::ssize(bits)}, dtype, device());
      return {every, every};
    }
    const auto [first, second] = pairs_of_values(Format(dtype));
    return {upload(first, dtype), upload(second, dtype)};
  }
};

CURIUM_FUNCTION_SUITE(RealAccuracy, real_functions);

TEST_P(RealAccuracy, IsWithinItsBound) {
  for (const DType dtype : {DType::HFloat, DType::BFloat, DType::SFloat, DType::DFloat}) {
    const Format format(dtype);
    const auto [first, second] = arguments(dtype);
    const std::vector<double> x = download<double>(first);
    const std::vector<double> y = download<double>(second);
    const std::vector<double> results = download<double>(apply(first, second));
    Worst worst;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Wide exact = function().exact(x[i], y[i]);
      const Wide least_magnitude = function().op == Op::Lgamma && x[i] < 0 ? 8 : 0;  // its terms cancel there
      worst.note(ulps_between(results[i], exact, format, least_magnitude), x[i], y[i], results[i], exact);
    }
    worst.expect_within(size_of(dtype) == 2 ? std::min(function().bound, half_type_bound) : function().bound, dtype);
  }
}

// Complex numbers

struct ComplexFunction {
  Op op;
  WideComplex (*exact)(WideComplex, WideComplex);
  double bound;  ///< in ulps of the exact result's magnitude
  /// How much rounding the function's own intermediate values adds to that; as a factor.
  Wide (*growth)(WideComplex, WideComplex) = [](WideComplex, WideComplex) { return 1.0L; };

  friend void PrintTo(const ComplexFunction& function, std::ostream* stream) {  // NOLINT(readability-identifier-naming)
    *stream << to_string(function.op);
  }
};

#define CURIUM_OF(expression) [](WideComplex z, [[maybe_unused]] WideComplex w) { return expression; }
#define CURIUM_COMPLEX(Name, expression, ...) \
  ComplexFunction { Op::Name, CURIUM_OF(WideComplex(expression)), __VA_ARGS__ }

constexpr Wide ln2 = std::numbers::ln2_v<Wide>;
constexpr Wide ln10 = std::numbers::ln10_v<Wide>;

WideComplex turn_by(Wide angle) { return std::polar(1.0L, angle); }

/// Numo's branch.
WideComplex left_negated_acosh(WideComplex z) { return std::signbit(z.real()) ? -std::acosh(z) : std::acosh(z); }

const std::array complex_functions{
    CURIUM_COMPLEX(Multiply, z* w, 3),
    CURIUM_COMPLEX(Divide, z / w, 5),
    CURIUM_COMPLEX(Abs, std::abs(z), 4),
    CURIUM_COMPLEX(Arg, std::arg(z), 4),
    CURIUM_COMPLEX(Power, std::exp(w* std::log(z)), 10, CURIUM_OF(1 + std::abs(w) * (1 + std::abs(std::log(z))))),
    CURIUM_COMPLEX(Sqrt, std::sqrt(z), 4),
    CURIUM_COMPLEX(Cbrt, std::exp(std::log(z) / 3.0L), 10),
    CURIUM_COMPLEX(Exp, std::exp(z), 10),
    CURIUM_COMPLEX(Exp2, std::exp2(z.real()) * turn_by(z.imag() * ln2), 10, CURIUM_OF(1 + std::abs(z.imag()))),
    CURIUM_COMPLEX(Exp10, std::pow(10.0L, z.real()) * turn_by(z.imag() * ln10), 10, CURIUM_OF(1 + std::abs(z.imag()))),
    CURIUM_COMPLEX(Log, std::log(z), 10),
    CURIUM_COMPLEX(Log2, std::log(z) / ln2, 10),
    CURIUM_COMPLEX(Log10, std::log(z) / ln10, 10),
    CURIUM_COMPLEX(Sin, std::sin(z), 10),
    CURIUM_COMPLEX(Cos, std::cos(z), 10),
    CURIUM_COMPLEX(Tan, std::tan(z), 16),
    CURIUM_COMPLEX(Asin, std::asin(z), 10),
    CURIUM_COMPLEX(Acos, std::acos(z), 10),
    CURIUM_COMPLEX(Atan, std::atan(z), 10),
    CURIUM_COMPLEX(Sinh, std::sinh(z), 10),
    CURIUM_COMPLEX(Cosh, std::cosh(z), 10),
    CURIUM_COMPLEX(Tanh, std::tanh(z), 16),
    CURIUM_COMPLEX(Asinh, std::asinh(z), 10),
    CURIUM_COMPLEX(Acosh, left_negated_acosh(z), 10),
    CURIUM_COMPLEX(Atanh, std::atanh(z), 10),
    CURIUM_COMPLEX(Sinc, std::sin(z) / z, 16),
};

class ComplexAccuracy : public FunctionTest<ComplexFunction> {
 protected:
  /// Whether it is well clear of overflow and of the subnormal numbers.
  static bool is_in_range(WideComplex z, const Format& format) {
    return std::abs(z) >= std::ldexp(1.0L, format.digits + 2 - format.range) && std::abs(z) <= format.limit() / 8;
  }

  bool has_bound(WideComplex z, WideComplex w, WideComplex exact, const Format& format) const {
    return is_in_range(z, format) && is_in_range(exact, format) &&
           (arity(function().op) == 1 || is_in_range(w, format)) &&
           (function().op != Op::Sinc || is_in_range(std::sin(z), format)) &&
           function().growth(z, w) < std::ldexp(1.0L, format.digits / 2);
  }

  /// On a branch cut, the value of either side will do.
  Wide distance(WideComplex result, WideComplex z, WideComplex w, WideComplex exact) const {
    if (z.real() != 0 && z.imag() != 0) return std::abs(result - exact);
    const WideComplex across = z.imag() == 0 ? std::conj(z) : -std::conj(z);
    return std::min(std::abs(result - exact), std::abs(result - function().exact(across, w)));
  }
};

CURIUM_FUNCTION_SUITE(ComplexAccuracy, complex_functions);

TEST_P(ComplexAccuracy, IsWithinItsBound) {
  for (const DType dtype : {DType::SComplex, DType::DComplex}) {
    const Format format(dtype);
    const auto [reals, imaginaries] = pairs_of_values(format);
    std::vector<std::complex<double>> z(reals.size());
    std::ranges::transform(reals, imaginaries, z.begin(), [](double x, double y) { return std::complex(x, y); });
    for (std::size_t i = 0; i < z.size() / 8; ++i)
      z[i] = std::polar(1 + std::ldexp(1.0, -static_cast<int>(i % 60)), z[i].imag());
    const Array first = upload(z, dtype);
    std::ranges::rotate(z, z.begin() + std::ssize(z) / 3);
    const Array second = upload(z, dtype);

    z = download<std::complex<double>>(first);
    const auto w = download<std::complex<double>>(second);
    const auto results = download<std::complex<double>>(apply(first, second));
    Worst worst;
    for (std::size_t i = 0; i < z.size(); ++i) {
      const WideComplex exact = function().exact(z[i], w[i]);
      if (!has_bound(z[i], w[i], exact, format)) continue;
      const Wide unit = format.ulp(std::abs(exact)) * function().growth(z[i], w[i]);
      worst.note(distance(results[i], z[i], w[i], exact) / unit, z[i], w[i], results[i], exact);
    }
    worst.expect_within(function().bound, dtype);
  }
}

TEST(Accuracy, HasABoundForEveryMathsFunction) {
  const Array complex = zeros({1}, DType::DComplex, Device::cpu());
  for (int number = 0; number < op_count(); ++number) {
    const auto op = static_cast<Op>(number);
    if (!is_math(op)) continue;
    EXPECT_EQ(std::ranges::count(real_functions, op, &RealFunction::op), 1) << to_string(op);
    if (std::ranges::count(complex_functions, op, &ComplexFunction::op) == 1) continue;
    EXPECT_THROW(apply_op(op, std::vector<Operand>(arity(op), complex)), TypeError) << to_string(op);
  }
}

CURIUM_DEVICE_SUITE(SpecialValues);

TEST_P(SpecialValues, OfComplexFunctionsOnTheAxesAreThoseOfRealOnes) {
  using Pair = std::complex<double>;
  const auto of = [](Op op, std::initializer_list<Pair> z) {
    return download<Pair>(apply_op(op, std::array{Operand(array(z, device()))}));
  };
  const double inf = INFINITY;
  EXPECT_THAT(of(Op::Exp, {0, 1000, -inf, inf}), ElementsAre(Pair(1), Pair(inf), Pair(0), Pair(inf)));
  EXPECT_THAT(of(Op::Exp2, {3, 1000}), ElementsAre(Pair(8), Pair(0x1p1000)));
  EXPECT_THAT(of(Op::Exp10, {3, 22}), ElementsAre(Pair(1000), Pair(1e22)));
  EXPECT_THAT(of(Op::Sinh, {0, 1000, -inf}), ElementsAre(Pair(0), Pair(inf), Pair(-inf)));
  EXPECT_THAT(of(Op::Cosh, {0, -1000, inf}), ElementsAre(Pair(1), Pair(inf), Pair(inf)));
  EXPECT_THAT(of(Op::Sin, {{0, 1000}}), ElementsAre(Pair(0, inf)));
  EXPECT_THAT(of(Op::Tanh, {0, 1000, -inf}), ElementsAre(Pair(0), Pair(1), Pair(-1)));
  EXPECT_THAT(of(Op::Log, {1, 0, inf}), ElementsAre(Pair(0), Pair(-inf), Pair(inf)));
  EXPECT_THAT(of(Op::Sqrt, {0, -4, inf}), ElementsAre(Pair(0), Pair(0, 2), Pair(inf)));
  EXPECT_THAT(of(Op::Cbrt, {0, inf}), ElementsAre(Pair(0), Pair(inf)));
  EXPECT_THAT(of(Op::Atanh, {0, 1, -1}), ElementsAre(Pair(0), Pair(inf), Pair(-inf)));
}

// Sums

CURIUM_DEVICE_SUITE(SumAccuracy);

TEST_P(SumAccuracy, IsWithinItsBoundsAlongEitherAxis) {
  constexpr std::int64_t count = 1 << 18;
  std::mt19937_64 bits(5);
  for (const DType dtype : {DType::BFloat, DType::SFloat, DType::DFloat}) {
    // Multiples of a power of two, so that their sum is exact as an integer. Large ones cancel.
    const Format format(dtype);
    std::vector<double> terms(count);
    __int128 total = 0;
    Wide magnitudes = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      const bool cancels = i % 4 == 3;
      terms[i] = cancels ? -terms[i - 1] : std::ldexp(bits() >> (64U - format.digits), i % 4 == 2 ? 24 : 0);
      total += static_cast<__int128>(terms[i]);
      magnitudes += std::abs(terms[i]);
    }
    const auto exact = static_cast<Wide>(total);
    const Wide rounding = format.ulp(exact) * (0.5 + reference_error);
    const Wide drift = count * 0x1p-53L;

    const Array row = array(terms, {count}, device()).cast(dtype);
    const Array columns = broadcast_to(reshape(row, {count, 1}), {count, 2}).copy().evaluate();
    for (const Array& addends : {row, columns}) {
      const auto error_of = [&](const Array& sums) { return std::abs(values(sums).back() - exact); };
      EXPECT_LE(error_of(sum(addends, {{0}})), rounding + drift * magnitudes) << to_string(dtype);
      EXPECT_LE(error_of(cumsum(addends, {{0}})), rounding + drift * magnitudes) << to_string(dtype);
      EXPECT_LE(error_of(kahan_sum(addends, {{0}})), rounding + drift * drift * magnitudes) << to_string(dtype);
    }
  }
}

}  // namespace
}  // namespace curium::testing
