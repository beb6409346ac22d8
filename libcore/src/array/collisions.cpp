#include "array/collisions.hpp"

namespace curium::detail {

Scattering resolve_collisions(Scattering scattering, const NodePtr&) { return scattering; }

}  // namespace curium::detail
