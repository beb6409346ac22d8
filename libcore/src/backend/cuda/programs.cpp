#include "backend/cuda/programs.hpp"

namespace curium::detail::cuda {

std::unique_ptr<Programs> make_programs(const Context& /*context*/) { return std::make_unique<Programs>(); }

}  // namespace curium::detail::cuda
