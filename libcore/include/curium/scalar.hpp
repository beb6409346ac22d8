#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <variant>

namespace curium {

/// A number on the host. Like a Ruby number it has a kind (integer, real or complex) but no width:
/// beside an array it takes the array's type, if that type is of its kind or a wider one.
class Scalar {
 public:
  using Value = std::variant<std::int64_t, std::uint64_t, double, std::complex<double>>;

  template <std::signed_integral T>
  Scalar(T value) : value_(std::int64_t{value}) {}
  template <std::unsigned_integral T>
  Scalar(T value) : value_(std::uint64_t{value}) {}
  template <std::floating_point T>
  Scalar(T value) : value_(static_cast<double>(value)) {}
  template <std::floating_point T>
  Scalar(std::complex<T> value) : value_(std::complex<double>(value)) {}

  /// An integer of more than 64 bits, as the nearest finite double and what is left. A remainder past 2^62 may be
  /// given as any number with its sign and its low 62 bits.
  static Scalar big_integer(double nearest, std::int64_t remainder) {
    Scalar number(nearest);
    number.remainder_ = remainder;
    return number;
  }

  /// For a big integer, the nearest double.
  const Value& value() const { return value_; }
  /// Set for a big integer alone.
  std::optional<std::int64_t> remainder() const { return remainder_; }

  bool is_complex() const { return std::holds_alternative<std::complex<double>>(value_); }
  bool is_integer() const { return !is_complex() && (remainder_ || !std::holds_alternative<double>(value_)); }

  /// Converts as `static_cast` does. A complex number gives its real part to a real type.
  template <class T>
  T as() const {
    return std::visit([](auto value) { return convert<T>(value); }, value_);
  }

 private:
  template <class To, class From>
  static To convert(From value) {
    if constexpr (std::is_arithmetic_v<To> == std::is_arithmetic_v<From>) {
      return static_cast<To>(value);
    } else if constexpr (std::is_arithmetic_v<To>) {
      return static_cast<To>(value.real());
    } else {
      return To(static_cast<typename To::value_type>(value));
    }
  }

  Value value_;
  std::optional<std::int64_t> remainder_;
};

}  // namespace curium
