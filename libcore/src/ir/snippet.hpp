// A user's CUDA C++ for one element, as a kernel carries it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "curium/dtype.hpp"

namespace curium::detail {

struct Snippet {
  struct Argument {
    enum class Role : std::uint8_t {
      Input,      ///< the value of step `value`
      Output,     ///< starts as that, and is written through access `access`
      RawInput,   ///< all the elements at access `access`, whose count is constant `value`
      RawOutput,  ///< likewise
    };

    std::string_view name;
    char placeholder;  ///< the letter that stands for its type, or 0
    DType dtype;
    Role role;
    std::uint16_t value = 0;
    std::uint16_t access = 0;

    bool is_raw() const { return role == Role::RawInput || role == Role::RawOutput; }
    bool is_output() const { return role == Role::Output || role == Role::RawOutput; }
  };

  std::string_view name = {};
  std::string_view preamble = {};
  /// Statements that set the outputs; or of a reduction, the expression for an element's state.
  std::string_view body = {};

  // Of a reduction alone, whose last argument is its one output.
  std::string_view state_type = {};  ///< if empty, the output's
  std::string_view identity = {};
  std::string_view merge = {};
  std::string_view finish = {};

  std::vector<Argument> arguments = {};
  std::uint16_t positions = 0;  ///< the access, with no base, that gives each point's `i`
};

}  // namespace curium::detail
