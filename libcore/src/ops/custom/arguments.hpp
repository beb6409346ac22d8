// Holds a call's arguments to the kernel's signature.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "curium/program.hpp"
#include "device/programs.hpp"

namespace curium::detail {

/// An array that a kernel gets the address of.
struct ArrayArgument {
  std::size_t position;
  const Array* array;
};

struct Arguments {
  std::pmr::vector<Value> values;  ///< complete, but for the arrays' addresses and extents
  std::pmr::vector<ArrayArgument> arrays;
};

std::string signature_of(const Function& function);

/// Throws ArgumentError, TypeError, RangeError or DeviceError for one that does not fit. It may read an array that is
/// passed by value, so no EngineGuard may be held.
Arguments check_arguments(const Function& function, std::span<const Program::Argument> arguments,
                          std::pmr::memory_resource& memory);

}  // namespace curium::detail
