// The short words in which samples.cpp writes its calls.
#pragma once

#include <bit>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "samples.hpp"

namespace curium::calls::notation {

using Numbers = std::initializer_list<std::int64_t>;

inline Argument integer(std::int64_t value) { return {Role::Integer, value}; }
inline Argument real(double value) { return {Role::Real, std::bit_cast<std::int64_t>(value)}; }
inline Argument length(std::int64_t value) { return {Role::Length, value}; }
inline Argument axis(std::int64_t value) { return {Role::Axis, value}; }
inline Argument flags(std::int64_t value, std::int64_t all) { return {Role::Flags, value, 0, all}; }
inline Argument choice(std::int64_t value, std::int64_t most, std::int64_t least = 0) {
  return {Role::Choice, value, least, most};
}
inline Argument dtype(curium_dtype value = CURIUM_DFLOAT) { return choice(value, CURIUM_DCOMPLEX); }
inline Argument the(Object object) { return {Role::Handle, static_cast<std::int64_t>(object)}; }
inline Argument text(std::string value) { return {.role = Role::Text, .text = std::move(value)}; }
inline Argument name(std::string value) { return {.role = Role::Name, .text = std::move(value)}; }

inline const Argument device{Role::Device};
inline const Argument count{Role::Count};
inline const Argument made{Role::HandleResult, sizeof(curium_handle)};
inline const Argument string{Role::StringResult, sizeof(char*)};

template <class T>
const Argument result{Role::Result, sizeof(T)};
template <class T>
const Argument varying{Role::VaryingResult, sizeof(T)};

inline Argument optional(Argument argument) {
  argument.is_optional = true;
  return argument;
}

/// A field of 32 bits.
inline Argument narrow(Argument argument) {
  argument.width = sizeof(std::int32_t);
  return argument;
}

inline Argument fields(std::vector<Argument> parts) { return {.role = Role::Fields, .parts = std::move(parts)}; }
inline Argument record(std::vector<Argument> parts) { return {.role = Role::Record, .parts = std::move(parts)}; }
inline Argument list(std::vector<Argument> parts) { return {.role = Role::List, .parts = std::move(parts)}; }

inline Argument list_of(Role role, Numbers numbers, Role whole = Role::List) {
  Argument all{whole};
  for (const std::int64_t number : numbers) all.parts.push_back({role, number});
  return all;
}
inline Argument shape(Numbers lengths) { return list_of(Role::Length, lengths, Role::Shape); }
inline Argument axes(Numbers numbers) { return list_of(Role::Axis, numbers); }
inline Argument integers(Numbers numbers) { return list_of(Role::Integer, numbers); }

inline Argument value_of(std::int64_t kind, Argument content) {
  return {.role = Role::Value, .parts = {choice(kind, CURIUM_VALUE_TRACED), std::move(content), real(0)}};
}
inline Argument value(Object array) { return value_of(CURIUM_VALUE_ARRAY, the(array)); }
inline Argument value(int number) { return value_of(CURIUM_VALUE_INTEGER, integer(number)); }
inline Argument value(double number) { return value_of(CURIUM_VALUE_REAL, real(number)); }

/// A pointer to a curium_value.
inline Argument operand(auto content) { return record({value(content)}); }

template <class T>
T from_word(std::int64_t word) {
  if constexpr (sizeof(T) == sizeof word) {  // NOLINT(bugprone-sizeof-expression): it may be a pointer
    return std::bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

struct Parameter {
  std::size_t width;
  bool is_pointer;
};

template <auto Function>
struct Invoker;

template <class... Parameters, curium_status (*Function)(Parameters...)>
struct Invoker<Function> {
  static constexpr std::size_t arity = sizeof...(Parameters) - 1;

  static curium_status invoke(const std::int64_t* words, curium_call* call) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return Function(from_word<Parameters>(I < arity ? words[I] : reinterpret_cast<std::int64_t>(call))...);
    }(std::index_sequence_for<Parameters...>());
  }

  // NOLINTNEXTLINE(bugprone-sizeof-expression): some are pointers
  static std::vector<Parameter> parameters() { return {{sizeof(Parameters), std::is_pointer_v<Parameters>}...}; }
};

}  // namespace curium::calls::notation
