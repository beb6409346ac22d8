// Memory that something other than its own device's kernels may reach: other code, or a GPU's copy engines.
#pragma once

#include "curium/array.hpp"

namespace curium {

/// The address of a contiguous array's first element on its device, for other code to read and write in the order of
/// the current stream; null if it is empty. An array that was never written gets zeros.
///
/// The elements stay at that address until the array is freed, or it and its views are destroyed. Since that
/// code's writes cannot be seen coming, operations on the elements run at once from now on. `copy` gives an
/// ordinary array.
void* export_data(const Array& array);

/// As above, and throws TypeError unless the elements are `T`s.
template <class T>
T* export_data(const Array& array);

/// A contiguous copy on the CPU, in pinned memory if there is a GPU. A GPU copies to and from that on its own, while
/// the host and other streams go on. Whatever uses the host's array next waits for the copy.
Array pin(const Array& array);
bool is_pinned(const Array& array);

/// As `target.assign(source)`, from any device. It does not wait if one of the two is on a GPU and the other is
/// pinned, contiguous, and of the same type and shape.
void copy_from(const Array& target, const Array& source);

namespace detail {
void* export_data_as(const Array& array, DType dtype);
}

template <class T>
T* export_data(const Array& array) {
  return static_cast<T*>(detail::export_data_as(array, dtype_of<T>()));
}

}  // namespace curium
