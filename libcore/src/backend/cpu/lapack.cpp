#include "backend/cpu/lapack.hpp"

namespace curium::detail::cpu {

std::unique_ptr<Lapack> open_lapack() { return std::make_unique<Lapack>(); }

}  // namespace curium::detail::cpu
