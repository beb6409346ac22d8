#pragma once

#include "curium/array.hpp"

namespace curium {

/// The row-major positions of the elements that are not zero, in one axis: Int32 if that holds the
/// array's size, else Int64. It waits for the device, to count them.
Array nonzero(const Array& array);

}  // namespace curium
