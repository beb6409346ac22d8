#include "support/message.hpp"

#include <fmt/format.h>

#include "curium/dims.hpp"
#include "support/joined.hpp"

namespace curium {

std::string detail::format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string to_string(const Dims& dims) {
  return fmt::format("[{}]", detail::joined(dims, ",", [](std::int64_t length) { return std::to_string(length); }));
}

}  // namespace curium
