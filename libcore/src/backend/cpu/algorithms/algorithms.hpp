#pragma once

#include <memory>

#include "backend/cpu/interpreter/workers.hpp"
#include "device/algorithms.hpp"

namespace curium::detail::cpu {

std::unique_ptr<Algorithms> make_algorithms(Workers& workers);

}  // namespace curium::detail::cpu
