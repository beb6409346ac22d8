#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backend/opencl/runtime.hpp"
#include "device/programs.hpp"

namespace curium::detail::opencl {

/// A kernel whose arrays are in host memory. Its launches wait for it.
std::shared_ptr<Function> make_function(OwnedKernel kernel, std::string name, std::vector<Parameter> parameters);

}  // namespace curium::detail::opencl
