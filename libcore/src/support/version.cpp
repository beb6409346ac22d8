#include "curium/version.hpp"

namespace curium {

const char* version() { return CURIUM_VERSION; }

}  // namespace curium
