#pragma once

#include <fmt/core.h>

#include <string>
#include <type_traits>
#include <utility>

namespace curium::detail {

/// Out of line, so that {fmt}'s formatter is compiled once.
std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

/// The library's own types are formatted by their `to_string`.
template <class T>
decltype(auto) printable(const T& value) {
  if constexpr (requires { to_string(value); }) {
    return to_string(value);
  } else {
    return (value);
  }
}

template <class... Arguments>
std::string message(fmt::string_view pattern, const Arguments&... arguments) {
  return [&](const auto&... values) {
    return format_arguments(pattern, fmt::make_format_args(values...));
  }(printable(arguments)...);
}

template <class Failure, class... Arguments>
[[noreturn]] void fail(fmt::string_view pattern, const Arguments&... arguments) {
  throw Failure(message(pattern, arguments...));
}

}  // namespace curium::detail
