#include "ops/custom/arguments.hpp"

#include <bit>
#include <cmath>
#include <complex>

#include "array/trace_state.hpp"
#include "curium/error.hpp"
#include "graph/engine_guard.hpp"
#include "support/joined.hpp"
#include "support/message.hpp"
#include "types/element_types.hpp"
#include "types/exactness.hpp"

namespace curium::detail {
namespace {

using Kind = Parameter::Kind;

std::string text_of(const Program::Argument& argument) {
  if (!argument) return "a null pointer";
  if (const Array* array = argument->array()) return message("{}{}", array->dtype(), array->shape());
  const Scalar& number = *argument->scalar();
  const auto parts = number.as<std::complex<double>>();
  if (number.is_complex()) return message("{}{:+}i", parts.real(), parts.imag());
  if (!number.is_integer() || number.remainder()) return message("{}", parts.real());
  return parts.real() < 0 ? message("{}", number.as<std::int64_t>()) : message("{}", number.as<std::uint64_t>());
}

bool is_finite(const Scalar& number) {
  const auto parts = number.as<std::complex<double>>();
  return std::isfinite(parts.real()) && std::isfinite(parts.imag());
}

DType integer_type(std::size_t size, bool is_signed) {
  return static_cast<DType>(static_cast<int>(is_signed ? DType::Int8 : DType::UInt8) + std::countr_zero(size));
}

/// Checks and converts one argument.
class Match {
 public:
  Match(const Function& function, std::size_t position, const Program::Argument& argument)
      : function_(function),
        position_(position),
        parameter_(function.parameters[position]),
        argument_(argument),
        array_(argument ? argument->array() : nullptr),
        number_(argument ? argument->scalar() : nullptr) {}

  void add_to(Arguments& arguments) const {
    Value& value = arguments.values.emplace_back();
    const bool could_be_pointer = parameter_.kind == Kind::Unknown && parameter_.size == sizeof(void*);
    if (parameter_.kind == Kind::Pointer || (could_be_pointer && number_ == nullptr)) {
      check_pointer();
      if (array_ != nullptr) arguments.arrays.push_back({position_, array_});
    } else if (parameter_.kind == Kind::LocalPointer) {
      value.extent = local_bytes();
    } else if (array_ != nullptr && parameter_.kind != Kind::Number) {
      value.bytes = record_bytes();
    } else {
      const Element element = number_as(number_type());
      value.bytes.assign(reinterpret_cast<const char*>(element.bytes.data()), parameter_.size);
    }
  }

 private:
  template <class Failure>
  [[noreturn]] void refuse(std::string_view wanted) const {
    fail<Failure>("{}: argument {} is {}, but {} takes {}", signature_of(function_), position_ + 1, text_of(argument_),
                  parameter_.type, wanted);
  }

  bool has_right_elements() const {
    return parameter_.kind == Kind::Unknown || !parameter_.element || array_->dtype() == parameter_.element ||
           array_->dtype() == parameter_.alternative;
  }

  std::string wanted_array() const {
    if (parameter_.kind == Kind::Unknown || !parameter_.element) return "an array";
    return message("an array of {}", *parameter_.element) +
           (parameter_.alternative ? message(" or {}", *parameter_.alternative) : "");
  }

  void check_pointer() const {
    if (!argument_) return;
    if (array_ == nullptr || !has_right_elements()) refuse<TypeError>(wanted_array());
    if (parameter_.kind == Kind::Pointer && !parameter_.element && !parameter_.is_const &&
        array_->dtype() == DType::Bit)
      refuse<TypeError>("no Bit array, which must hold only 0 and 1, unless it points to const");
    if (function_.is_staged || array_->device() == function_.device) return;
    fail<DeviceError>(R"({0}: argument {1} is on {2}, but the kernel is on {3}; move it with to("{3}"))",
                      signature_of(function_), position_ + 1, array_->device(), function_.device);
  }

  std::int64_t local_bytes() const {
    if (number_ == nullptr || !number_->is_integer()) refuse<TypeError>("its number of bytes");
    if (!holds(DType::Int64, *number_) || number_->as<std::int64_t>() <= 0)
      refuse<RangeError>("a positive number of bytes");
    return number_->as<std::int64_t>();
  }

  [[noreturn]] void refuse_record() const {
    refuse<TypeError>(message("{} with its {} bytes", wanted_array(), parameter_.size));
  }

  std::string record_bytes() const {
    if (!has_right_elements() ||
        bytes_of(array_->size(), array_->dtype()) != static_cast<std::int64_t>(parameter_.size))
      refuse_record();
    std::string bytes(parameter_.size, '\0');
    array_->read(std::as_writable_bytes(std::span(bytes)));
    return bytes;
  }

  DType number_type() const {
    if (parameter_.kind == Kind::Record) {
      if (number_ == nullptr || !parameter_.alternative) refuse_record();
      return *parameter_.alternative;
    }
    if (number_ == nullptr) refuse<TypeError>("a number");
    return parameter_.kind == Kind::Number && parameter_.element ? *parameter_.element : type_of_size();
  }

  /// Where only the size is known, the number's own kind must do.
  DType type_of_size() const {
    const std::size_t size = parameter_.size;
    if (number_->is_integer() || parameter_.element) {
      if (size <= 8 && std::has_single_bit(size)) return integer_type(size, number_->as<double>() < 0);
    } else if (number_->is_complex()) {
      if (size == 8 || size == 16) return size == 8 ? DType::SComplex : DType::DComplex;
    } else if (size == 4 || size == 8) {
      return size == 4 ? DType::SFloat : DType::DFloat;
    }
    refuse_record();
  }

  Element number_as(DType dtype) const {
    if (number_->is_complex() && !is_complex(dtype)) refuse<TypeError>("a real number");
    const bool is_whole = dtype == DType::Bit || is_integer(dtype);
    if (is_whole) check_integer(dtype);
    const Element element = to_element(*number_, dtype);
    if (!is_whole && !is_finite(to_scalar(element, dtype)) && is_finite(*number_))
      refuse<RangeError>("nothing so large");
    return element;
  }

  void check_integer(DType dtype) const {
    const std::size_t bits = dtype == DType::Bit ? 1 : 8 * size_of(dtype) - (is_unsigned(dtype) ? 0 : 1);
    const std::uint64_t greatest = UINT64_MAX >> (64 - bits);
    const std::int64_t least = dtype == DType::Bit || is_unsigned(dtype) ? 0 : -static_cast<std::int64_t>(greatest) - 1;
    const auto value = exact_value(*number_);
    if (!number_->is_integer() && std::trunc(value) != value) refuse<TypeError>("a whole number");
    if (value < least || value > greatest) refuse<RangeError>(message("{} to {}", least, greatest));
  }

  const Function& function_;
  std::size_t position_;
  const Parameter& parameter_;
  const Program::Argument& argument_;
  const Array* array_;
  const Scalar* number_;
};

/// A launch takes its values from the host, which knows only the numbers that the call was given.
void add_traced(const Function& function, std::size_t position, const Array& number, Arguments& arguments) {
  const EngineGuard guard(engine_of(number));
  const TraceState* const trace = TraceState::active();
  const std::optional<std::size_t> parameter = trace != nullptr ? trace->parameter_of(number) : std::nullopt;
  if (!parameter) {
    fail_recording(
        message("{}: argument {} is computed on the device, and so cannot be recorded as a value; "
                "take a pointer to an array of one element",
                signature_of(function), position + 1));
  }
  Match(function, position, to_scalar(to_element(1, number.dtype()), number.dtype())).add_to(arguments);
  arguments.traced.push_back({position, *parameter, number.dtype()});
}

}  // namespace

std::string signature_of(const Function& function) {
  return message("{}({})", function.name, joined(function.parameters, ", ", &Parameter::type));
}

Arguments check_arguments(const Function& function, std::span<const Program::Argument> arguments,
                          std::pmr::memory_resource& memory) {
  if (arguments.size() != function.parameters.size()) {
    fail<ArgumentError>("{}: wrong number of arguments (given {}, expected {})", signature_of(function),
                        arguments.size(), function.parameters.size());
  }
  Arguments checked{std::pmr::vector<Value>(&memory), std::pmr::vector<ArrayArgument>(&memory)};
  checked.values.reserve(arguments.size());
  checked.arrays.reserve(arguments.size());
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const Program::Argument& argument = arguments[position];
    if (argument && argument->is_traced()) {
      add_traced(function, position, *argument->array(), checked);
    } else {
      Match(function, position, argument).add_to(checked);
    }
  }
  return checked;
}

Value value_in_replay(const Function& function, const TracedArgument& argument, std::span<const Element> parameters) {
  Arguments one;
  Match(function, argument.position, to_scalar(parameters[argument.parameter], argument.dtype)).add_to(one);
  return std::move(one.values.front());
}

}  // namespace curium::detail
