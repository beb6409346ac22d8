// Reads kernels' names and parameters from what compilers leave behind.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "device/parameter.hpp"

namespace curium::detail::cuda {

struct Declaration {
  std::string name;  ///< as the source would refer to it
  /// Absent for an `extern "C"` kernel, whose symbol has none.
  std::optional<std::vector<std::string>> types;
};

Declaration declaration_of(const std::string& symbol);

/// There is no answer for an `extern "C"` kernel in a cubin.
std::optional<std::size_t> parameter_count(const std::string& symbol, std::string_view ptx);

/// All that is known without the source: the sizes, the types in a C++ symbol, and which parameters the PTX, if there
/// is any, declares as floats or as integers.
std::vector<Parameter> parameters_of(const std::string& symbol, std::span<const std::size_t> sizes,
                                     std::string_view ptx);

/// To follow a user's source. It defines an empty kernel template, which `probe_of` instantiates on the parameters
/// of any kernel, so that the compiler spells them out in a symbol, which `probed_parameters` reads.
extern const std::string_view probe_source;
std::string probe_of(std::string_view kernel);
std::vector<Parameter> probed_parameters(const std::string& probe_symbol);

}  // namespace curium::detail::cuda
