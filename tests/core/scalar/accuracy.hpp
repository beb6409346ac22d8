// Arguments from all over a float type's range, and errors in units of its last place.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "curium/dtype.hpp"
#include "support/environment.hpp"

namespace curium::testing {

/// It has at least 11 bits more than a double.
using Wide = long double;

/// A float type, or the parts of a complex one.
struct Format {
  explicit Format(DType dtype) {
    if (dtype == DType::HFloat) *this = {11, 16};
    if (dtype == DType::BFloat) *this = {8, 128};
    if (dtype == DType::SFloat || dtype == DType::SComplex) *this = {24, 128};
  }

  int digits = 53;
  int range = 1024;  ///< every finite number is below 2 to this power

  Wide limit() const { return std::ldexp(1.0L, range); }
  int least_exponent() const { return 3 - range - digits; }

  /// The distance between the numbers around `magnitude`.
  Wide ulp(Wide magnitude) const {
    const int exponent = magnitude == 0 ? least_exponent() : std::min(std::ilogb(magnitude), range - 1) + 1 - digits;
    return std::ldexp(1.0L, std::max(exponent, least_exponent()));
  }

 private:
  Format(int significant_bits, int exponents) : digits(significant_bits), range(exponents) {}
};

/// Zeros, the ends of the ranges, and the places where some function has a pole, an edge or an exact value.
inline std::vector<double> special_values(const Format& format) {
  const double least = std::ldexp(1.0, format.least_exponent());
  const double greatest = std::ldexp(1 - std::ldexp(1.0, -format.digits), format.range - 1) * 2;
  const double epsilon = std::ldexp(1.0, 1 - format.digits);
  std::vector<double> all{0,
                          least,
                          least / epsilon,
                          0.5,
                          1 - epsilon / 2,
                          1,
                          1 + epsilon,
                          1.5,
                          2,
                          3,
                          8,
                          10,
                          1000,
                          std::numbers::pi / 2,
                          std::numbers::pi,
                          2 / epsilon,
                          greatest,
                          INFINITY};
  for (std::size_t i = all.size(); i-- > 0;) all.push_back(-all[i]);
  all.push_back(NAN);
  return all;
}

/// CURIUM_TEST_SAMPLES sets how many there are.
inline std::vector<double> random_values(const Format& format, unsigned seed) {
  std::mt19937_64 bits(seed);
  const auto between = [&](double low, double high) { return low + (high - low) * std::ldexp(bits() >> 11U, -53); };
  const auto of_any_size = [&](int least, int most) {
    return std::ldexp(between(1, 2), std::floor(between(least, most)));
  };
  const auto near = [&](double place) { return place + between(-1, 1) * of_any_size(-format.digits, 0); };
  const auto draw = [&] {
    switch (bits() % 8) {
      case 0: return between(0, 1);
      case 1: return between(0, 30);
      case 2: return between(0, format.range + format.digits);  // where exponentials leave the range
      case 3: return near(bits() % 2 == 0 ? 1 : std::floor(between(2, 20)));
      case 4: return near(std::floor(of_any_size(0, 20)) * std::numbers::pi / 2);
      case 5: return of_any_size(-format.digits, format.digits);
      default: return of_any_size(format.least_exponent(), format.range);
    }
  };
  std::vector<double> all(std::stoul(detail::environment("CURIUM_TEST_SAMPLES").value_or("10000")));
  std::ranges::generate(all, [&] { return bits() % 2 == 0 ? draw() : -draw(); });
  return all;
}

/// Random pairs, and every pair of special values.
inline std::array<std::vector<double>, 2> pairs_of_values(const Format& format) {
  std::array pairs{random_values(format, 1), random_values(format, 2)};
  const std::vector<double> special = special_values(format);
  for (const double first : special) {
    pairs[0].insert(pairs[0].end(), special.size(), first);
    pairs[1].insert(pairs[1].end(), special.begin(), special.end());
  }
  return pairs;
}

}  // namespace curium::testing
