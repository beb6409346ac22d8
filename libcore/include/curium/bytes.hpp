#pragma once

#include "curium/array.hpp"

namespace curium {

/// A new array with each element's bytes in reverse order. As in Numo, a complex element is reversed
/// as a whole, so its parts change places too.
Array swap_bytes(const Array& array);

}  // namespace curium
