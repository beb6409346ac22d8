#pragma once

#include <strings.h>

#include <cstdlib>
#include <optional>
#include <string>

#include "curium/error.hpp"
#include "support/message.hpp"

namespace curium::detail {

/// An environment variable, unless it is unset or empty.
inline std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

/// A variable that turns something on. It is off if it is unset.
inline bool environment_switch(const char* name) {
  const std::string value = environment(name).value_or("0");
  const auto is = [&](const char* word) { return strcasecmp(value.c_str(), word) == 0; };
  if (is("1") || is("true") || is("on") || is("yes")) return true;
  if (is("0") || is("false") || is("off") || is("no")) return false;
  fail<ArgumentError>("{} is \"{}\"; give 1 or true to turn it on, and 0 or false to turn it off", name, value);
}

}  // namespace curium::detail
