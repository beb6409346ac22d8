// Holds a call's arguments to the kernel's signature.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "curium/program.hpp"
#include "device/programs.hpp"
#include "types/element_types.hpp"

namespace curium::detail {

/// An array that a kernel gets the address of.
struct ArrayArgument {
  std::size_t position;
  const Array* array;
};

/// A number of a replay's, which a kernel gets by value.
struct TracedArgument {
  std::size_t position;
  std::size_t parameter;  ///< its place among the replay's
  DType dtype;
};

struct Arguments {
  std::pmr::vector<Value> values;  ///< complete, but for the arrays' addresses and extents
  std::pmr::vector<ArrayArgument> arrays;
  std::vector<TracedArgument> traced = {};
};

std::string signature_of(const Function& function);

/// Throws ArgumentError, TypeError, RangeError or DeviceError for one that does not fit. It may read an array that is
/// passed by value, so no EngineGuard may be held.
Arguments check_arguments(const Function& function, std::span<const Program::Argument> arguments,
                          std::pmr::memory_resource& memory);

/// Converts one of a replay's numbers, and throws as `check_arguments` does.
Value value_in_replay(const Function& function, const TracedArgument& argument, std::span<const Element> parameters);

}  // namespace curium::detail
