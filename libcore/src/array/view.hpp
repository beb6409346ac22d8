// What an Array is inside, and the ways between arrays and the graph. The functions need an EngineGuard.
#pragma once

#include <memory>
#include <string_view>

#include "array/storage.hpp"
#include "curium/array.hpp"
#include "graph/node.hpp"
#include "types/layout.hpp"

namespace curium::detail {

struct View {
  std::shared_ptr<Storage> storage;
  /// Positions in `storage`; or, if there are offsets, in those.
  Layout layout;
  /// Int64 positions in `storage`, for a view that strides cannot express. They never change.
  std::shared_ptr<Storage> offsets = nullptr;
  bool is_derived = false;
  bool is_read_only = false;        ///< as a broadcast is, where one write would go to many elements
  bool offsets_may_repeat = false;  ///< also set where strides overlap, as those of sliding windows do
};

inline Engine& engine_of(const Array& array) { return array.impl().storage->engine(); }

/// Throws DeviceError unless the two are on one device.
void check_same_device(std::string_view operation, const Array& a, const Array& b);

/// A new array whose storage is a new node.
Array array_of(NodePtr node);

/// A view of the same storage under another layout. It needs no EngineGuard.
Array with_layout(const Array& array, Layout layout);

/// A view that refuses writes, as do those taken from it. It needs no EngineGuard.
Array read_only(const Array& array);

/// The view that `picked` takes from the array's elements in row-major order. It needs no EngineGuard.
Array pick(const Array& array, const Layout& picked);

/// A view of the elements at `positions`, a new Int64 node, in what the array's layout refers to.
Array with_positions(const Array& array, NodePtr positions, bool may_repeat);

/// Where each of the array's elements lies in its storage.
NodeView offsets_of(const Array& array);

/// Where the one element of an array lies in its storage.
std::int64_t position_of(const Array& array);

/// The array's elements as they are now.
NodeView node_view(const Array& array);

/// The elements converted to `dtype`. Throws CastError from complex to real.
NodeView node_view_as(const Array& array, DType dtype);

/// An operand converted to `dtype` and broadcast to `shape`.
NodeView node_view_as(const Operand& operand, DType dtype, const Dims& shape, Engine& engine);

}  // namespace curium::detail
