#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>

namespace curium::detail {

/// The C++ name of a symbol, if it is a mangled one.
inline std::optional<std::string> demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return std::nullopt;  // a C name such as "f" would read as the code of a type
  const std::unique_ptr<char, decltype(&std::free)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                         &std::free);
  if (!name) return std::nullopt;
  return name.get();
}

}  // namespace curium::detail
