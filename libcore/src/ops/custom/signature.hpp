#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curium/array.hpp"
#include "ir/snippet.hpp"

namespace curium::detail {

/// A snippet's parameters, inputs first.
class Signature {
 public:
  /// Throws ArgumentError for a list that cannot be read, or a name that is no identifier.
  Signature(std::string name, std::string_view inputs, std::string_view outputs);

  std::size_t input_count() const { return input_count_; }
  std::size_t output_count() const { return parameters_.size() - input_count_; }
  bool ends_raw() const { return parameters_.back().is_raw; }

  /// Resolves every parameter's type for the inputs, which all outputs or none may follow. It checks all but the
  /// shapes.
  std::vector<Snippet::Argument> bind(std::span<const Operand> arguments) const;

 private:
  struct Parameter {
    std::string name;
    std::optional<DType> dtype;
    char placeholder = 0;
    bool is_raw = false;
  };

  void parse_list(std::string_view list);
  Parameter parse_parameter(const std::string& text) const;
  DType type_of(char placeholder, std::span<const Operand> arguments) const;
  void check(const Snippet::Argument& parameter, const Operand& argument) const;
  void check_number(const Snippet::Argument& parameter, const Scalar& number) const;

  std::string name_;
  std::vector<Parameter> parameters_;
  std::size_t input_count_ = 0;
};

}  // namespace curium::detail
