// The short words in which the samples are written.
#pragma once

#include <bit>
#include <initializer_list>
#include <utility>

#include "argument.hpp"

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
/// Room for a handle for each item of any list.
inline const Argument made_each{Role::HandleResult, 2 * sizeof(curium_handle) * CURIUM_MAX_RANK};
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

inline Argument subscript(std::int64_t kind, std::int64_t first = 0, std::int64_t last = 0, Argument array = fixed(0)) {
  const std::int64_t all = CURIUM_RANGE_NO_FIRST | CURIUM_RANGE_NO_LAST | CURIUM_RANGE_EXCLUSIVE;
  return fields({choice(kind, CURIUM_INDEX_ARRAY), kind == CURIUM_INDEX_RANGE ? flags(0, all) : integer(0),
                 integer(first), integer(last), integer(1), std::move(array)});
}
inline Argument subscript(Object array) { return subscript(CURIUM_INDEX_ARRAY, 0, 0, the(array)); }

inline Argument op(curium_op value) { return choice(value, CURIUM_OP_ERFINV); }
inline Argument reduction(curium_reduction value) { return choice(value, CURIUM_REDUCE_PTP); }
inline const Argument reduce_flags = flags(0, CURIUM_KEEPDIMS | CURIUM_NAN | CURIUM_AS_NUMBER);

/// A pointer to a curium_value.
inline Argument operand(auto content) { return record({value(content)}); }

}  // namespace curium::calls::notation
