#pragma once

namespace curium {

/// The library's release, such as "1.2.3".
const char* version();

}  // namespace curium
