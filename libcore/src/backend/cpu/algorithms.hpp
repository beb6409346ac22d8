#pragma once

#include <memory>

#include "backend/algorithms.hpp"
#include "backend/cpu/team.hpp"

namespace curium::detail::cpu {

std::unique_ptr<Algorithms> make_algorithms(Team& team);

}  // namespace curium::detail::cpu
