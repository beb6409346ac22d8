#include "support/error.hpp"

#include <utility>

namespace curium::detail {

void throw_error(ErrorKind kind, const std::string& message) {
  [&]<int... Index>(std::integer_sequence<int, Index...> /*indices*/) {
    ((static_cast<int>(kind) == Index + 1 ? throw ErrorOf<static_cast<ErrorKind>(Index + 1)>(message) : void()), ...);
  }(std::make_integer_sequence<int, static_cast<int>(ErrorKind::Distributed)>());
  throw Error(kind, message);
}

}  // namespace curium::detail
