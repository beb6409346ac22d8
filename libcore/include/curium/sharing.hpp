// Memory that something other than its own device's kernels may reach: other code, or a GPU's copy engines.
#pragma once

#include <memory>
#include <optional>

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

/// Exports the array, and keeps its memory for as long as the result lasts, even if the array is freed.
std::shared_ptr<void> lease_data(const Array& array);

/// Elements that two libraries share, as DLPack describes them.
struct SharedElements {
  void* first;  ///< the address on the device of the element whose indices are all 0; null if there is none
  DType dtype;
  Device device;
  Dims shape;
  Dims strides;  ///< in elements; for an import, none stand for row-major order
  bool is_read_only;
  std::shared_ptr<void> owner;  ///< the elements last for as long as it does
};

/// Exports the array as `export_data` does, in any layout that strides express, and for as long as the result's owner
/// lasts, even if the array is freed. Any thread may release that, and none waits for it.
///
/// If there is a `stream`, a CUstream, its later work follows what has been started on the elements; and what it has
/// been given when the owner is released precedes their next use.
SharedElements export_elements(const Array& array, std::optional<void*> stream);

/// An exported array over other code's elements, which must be ready in the order of the current stream. It refuses
/// writes if they are read-only, or if they may overlap each other.
///
/// The owner is released once the array is freed or destroyed and the device has finished with it, by that call or a
/// later one, with no lock held.
Array import_elements(SharedElements elements);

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
