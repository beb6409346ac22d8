// Turns the values that are given to curium_compute into a C++ function's arguments.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "curium/functions.hpp"
#include "curium/nn.hpp"
#include "handles.hpp"

namespace curium::capi {

/// The arguments of curium_compute, which are read from the first on.
class FunctionArguments {
 public:
  explicit FunctionArguments(std::span<const curium_value> values) : values_(values) {}

  const curium_value& peek() const {
    if (next_ == values_.size())
      throw ArgumentError("the function takes more than " + std::to_string(next_) + " arguments");
    return values_[next_];
  }

  const curium_value& take() {
    peek();
    return values_[next_++];
  }

  const curium_value& take(std::int64_t kind, const char* name) {
    if (peek().kind != kind) throw ArgumentError("argument " + std::to_string(next_) + " must be " + name);
    return take();
  }

  std::int64_t take_integer() { return take(CURIUM_VALUE_INTEGER, "an integer of 64 bits").as.integer; }

  std::int32_t take_small_integer() {
    const std::int64_t value = take_integer();
    if (!std::in_range<std::int32_t>(value)) reject_value(value, "32-bit integer");
    return static_cast<std::int32_t>(value);
  }

  std::size_t take_length() {
    const std::int64_t length = take_integer();
    if (length < 0 || std::cmp_greater(length, values_.size() - next_)) reject_value(length, "length of a list");
    return static_cast<std::size_t>(length);
  }

  void finish() const {
    if (next_ == values_.size()) return;
    throw ArgumentError("the function takes " + std::to_string(next_) + " arguments, not " +
                        std::to_string(values_.size()));
  }

 private:
  std::span<const curium_value> values_;
  std::size_t next_ = 0;
};

/// How a parameter of that type is passed, and what curium_function_describe calls it.
template <class T>
struct Parameter;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CURIUM_PARAMETER(Type, text, ...)                   \
  template <>                                               \
  struct Parameter<Type> {                                  \
    static std::string name() { return text; }              \
    static Type read(FunctionArguments& in) { __VA_ARGS__ } \
  };
// NOLINTEND(bugprone-macro-parentheses)

CURIUM_PARAMETER(Array, "array", return array_at(in.take(CURIUM_VALUE_ARRAY, "an array").as.array);)
CURIUM_PARAMETER(Operand, "operand", return operand_from(&in.take());)
CURIUM_PARAMETER(Scalar, "number", return scalar_from(&in.take());)
CURIUM_PARAMETER(std::int64_t, "integer", return in.take_integer();)
CURIUM_PARAMETER(double, "real", return real_from(&in.take());)
CURIUM_PARAMETER(bool, "boolean", return in.take_integer() != 0;)
CURIUM_PARAMETER(DType, "dtype", return dtype_from(in.take_small_integer());)
CURIUM_PARAMETER(Device, "device", return device_from(in.take_small_integer());)

template <class T>
struct Parameter<std::optional<T>> {
  static std::string name() { return Parameter<T>::name() + "?"; }
  static std::optional<T> read(FunctionArguments& in) {
    if (in.peek().kind != CURIUM_VALUE_NONE) return Parameter<T>::read(in);
    in.take();
    return std::nullopt;
  }
};

template <class T>
struct Parameter<std::vector<T>> {
  static std::string name() { return Parameter<T>::name() + "[]"; }
  static std::vector<T> read(FunctionArguments& in) {
    std::vector<T> items;
    for (std::size_t left = in.take_length(); left > 0; --left) items.push_back(Parameter<T>::read(in));
    return items;
  }
};

template <>
struct Parameter<Dims> {
  static std::string name() { return "integer[]"; }
  static Dims read(FunctionArguments& in) {
    const auto values = Parameter<std::vector<std::int64_t>>::read(in);
    return dims_from(values.data(), static_cast<std::int32_t>(values.size()), "a list");
  }
};

template <>
struct Parameter<ReduceOptions> {
  static std::string name() { return "reduce_options"; }
  static ReduceOptions read(FunctionArguments& in) {
    const Dims axes = Parameter<Dims>::read(in);
    return options_from(axes.begin(), static_cast<std::int32_t>(axes.size()), in.take_small_integer());
  }
};

template <>
struct Parameter<ScanOptions> {
  static std::string name() { return "scan_options"; }
  static ScanOptions read(FunctionArguments& in) {
    const ReduceOptions options = Parameter<ReduceOptions>::read(in);
    return {options.axes, options.nan};
  }
};

CURIUM_PARAMETER(CovOptions, "cov_options", using Weights = Parameter<std::optional<Array>>;
                 return {in.take_small_integer(), Weights::read(in), Weights::read(in)};)

CURIUM_PARAMETER(nn::Causality, "causality", return enum_of<nn::Causality>(in.take_integer(), 3, "causality");)
CURIUM_PARAMETER(nn::ConvOptions, "conv_options", using List = Parameter<Dims>; return {
    List::read(in), List::read(in), List::read(in), in.take_integer(), in.take_integer() != 0, in.take_integer() != 0};)
CURIUM_PARAMETER(nn::PoolOptions, "pool_options", using List = Parameter<Dims>;
                 return {List::read(in), List::read(in), List::read(in), in.take_integer() != 0};)
CURIUM_PARAMETER(nn::LossOptions, "loss_options",
                 return {Parameter<std::optional<Array>>::read(in), in.take_integer(),
                         enum_of<nn::LossReduction>(in.take_integer(), 3, "reduction of a loss"),
                         real_from(&in.take())};)
#undef CURIUM_PARAMETER

}  // namespace curium::capi
