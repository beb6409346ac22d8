#include "ops/custom/signature.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>

#include "array/view.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/snippets.hpp"
#include "graph/engine_guard.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "support/message.hpp"
#include "types/element_types.hpp"
#include "types/exactness.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

using Role = Snippet::Argument::Role;

/// In the order of DType.
constexpr std::array<std::string_view, dtype_count> numpy_names{
    "bool",   "int8",    "int16",    "int32",   "int64",   "uint8",     "uint16",    "uint32",
    "uint64", "float16", "bfloat16", "float32", "float64", "complex64", "complex128"};

std::optional<DType> type_named(std::string_view name) {
  if (name == "int") return DType::Int32;
  if (name == "float") return DType::SFloat;
  if (name == "double") return DType::DFloat;
  for (int number = 0; number < dtype_count; ++number) {
    const auto dtype = static_cast<DType>(number);
    if (name == numpy_names.at(number) || name == to_string(dtype)) return dtype;
  }
  return std::nullopt;
}

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Names that start with an underscore are left to the generated code.
bool is_identifier(std::string_view name) {
  return !name.empty() && is_letter(name.front()) &&
         std::ranges::all_of(name, [](char c) { return is_letter(c) || c == '_' || (c >= '0' && c <= '9'); });
}

}  // namespace

Signature::Signature(std::string name, std::string_view inputs, std::string_view outputs) : name_(std::move(name)) {
  if (!is_identifier(name_))
    fail<ArgumentError>("a kernel's name must be a letter, and then letters, digits and _, not \"{}\"", name_);
  parse_list(inputs);
  input_count_ = parameters_.size();
  parse_list(outputs);
  if (output_count() == 0) fail<ArgumentError>("{}: a kernel needs an output", name_);
}

void Signature::parse_list(std::string_view list) {
  if (list.find_first_not_of(" \t\r\n") == std::string_view::npos) return;
  std::istringstream items(std::string(list) + ',');
  for (std::string item; std::getline(items, item, ',');) {
    if (parameters_.size() == max_snippet_parameters) {
      fail<ArgumentError>("{}: a kernel may have {} parameters at most", name_, max_snippet_parameters);
    }
    parameters_.push_back(parse_parameter(item));
  }
}

Signature::Parameter Signature::parse_parameter(const std::string& text) const {
  std::istringstream stream(text);
  const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  const bool is_raw = words.size() == 3 && words.front() == "raw";
  if ((words.size() != 2 && !is_raw) || !is_identifier(words.back())) {
    fail<ArgumentError>(R"({}: "{}" is no parameter; write a type and a name, such as "T x" or "raw float32 y")", name_,
                        text);
  }
  const std::string& type = words[words.size() - 2];
  const bool is_generic = type.size() == 1 && is_letter(type.front());
  Parameter parameter{words.back(), type_named(type), is_generic ? type.front() : '\0', is_raw};
  if (!is_generic && !parameter.dtype) {
    fail<ArgumentError>("{}: {} has the type \"{}\"; name one such as float32 or SFloat, or one letter for any", name_,
                        parameter.name, type);
  }
  if (parameter.name == "i")
    fail<ArgumentError>("{}: a parameter cannot be named i, which is the element's position", name_);
  if (std::ranges::count(parameters_, parameter.name, &Parameter::name) > 0) {
    fail<ArgumentError>("{}: two parameters are named {}", name_, parameter.name);
  }
  return parameter;
}

namespace {

/// The operand, if it is a number; or for a traced one, a zero of its kind.
std::optional<Scalar> kind_of_number(const Operand& operand) {
  if (operand.is_traced()) return to_scalar({}, operand.array()->dtype());
  return operand.scalar() != nullptr ? std::optional(*operand.scalar()) : std::nullopt;
}

}  // namespace

std::vector<Snippet::Argument> Signature::bind(std::span<const Operand> arguments) const {
  if (arguments.size() != input_count_ && arguments.size() != parameters_.size()) {
    fail<ArgumentError>("{} takes {} arguments, or {} with its outputs, not {}", name_, input_count_,
                        parameters_.size(), arguments.size());
  }
  std::vector<Snippet::Argument> bound;
  for (const auto& [name, dtype, placeholder, is_raw] : parameters_) {
    const std::size_t index = bound.size();
    const Role input = is_raw ? Role::RawInput : Role::Input;
    const Role output = is_raw ? Role::RawOutput : Role::Output;
    bound.push_back(
        {name, placeholder, dtype ? *dtype : type_of(placeholder, arguments), index < input_count_ ? input : output});
    if (index < arguments.size()) check(bound.back(), arguments[index]);
  }
  return bound;
}

/// An output that is given decides it. Otherwise arrays do, and numbers only raise its kind.
DType Signature::type_of(char placeholder, std::span<const Operand> arguments) const {
  std::optional<DType> of_arrays;
  std::vector<Scalar> numbers;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (parameters_[index].placeholder != placeholder) continue;
    if (const std::optional<Scalar> number = kind_of_number(arguments[index])) {
      numbers.push_back(*number);
      continue;
    }
    const DType given = arguments[index].array()->dtype();
    if (index >= input_count_) return given;
    of_arrays = curium::promote(of_arrays.value_or(DType::Bit), given);
  }
  if (!of_arrays && numbers.empty()) {
    fail<ArgumentError>("{}: no input has the type {}; pass the outputs, or name their type", name_, placeholder);
  }
  DType type = of_arrays.value_or(DType::Int64);
  for (const Scalar& number : numbers) type = promote(type, number);
  return type;
}

/// An input may be widened to its parameter's type, but not narrowed.
void Signature::check(const Snippet::Argument& parameter, const Operand& argument) const {
  const Array* const array = argument.array();
  const std::optional<Scalar> number = kind_of_number(argument);
  if (number && parameter.role != Role::Input) {
    fail<TypeError>("{}: {} must be an array, not a number", name_, parameter.name);
  }
  if (number) {
    check_number(parameter, *number);
    if (array == nullptr || is_inexact(parameter.dtype)) return;
    const EngineGuard guard(engine_of(*array));
    return check_in_replay(
        array->cast(parameter.dtype) != *array,
        {ErrorKind::Range, message("{}: {} is {}, which cannot hold ", name_, parameter.name, parameter.dtype), ""},
        *array);
  }
  const DType given = parameter.is_output() ? array->dtype() : curium::promote(parameter.dtype, array->dtype());
  if (given == parameter.dtype) return;
  fail<TypeError>("{}: {} is {}, but the array is {}; cast it first", name_, parameter.name, parameter.dtype,
                  array->dtype());
}

void Signature::check_number(const Snippet::Argument& parameter, const Scalar& number) const {
  const DType dtype = parameter.dtype;
  if (is_complex(dtype) || (is_float(dtype) && !number.is_complex())) return;
  if (!number.is_integer()) {
    fail<TypeError>("{}: {} is {}, which cannot hold a {} number", name_, parameter.name, dtype,
                    number.is_complex() ? "complex" : "real");
  }
  if (holds(dtype, number)) return;
  fail<RangeError>("{}: {} is {}, which cannot hold {:.0f}", name_, parameter.name, dtype, exact_value(number));
}

}  // namespace curium::detail
