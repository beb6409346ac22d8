// What precedes a write to an array. The functions need an EngineGuard.
#pragma once

#include "array/view.hpp"

namespace curium::detail {

/// Throws ArgumentError for a view that refuses writes.
void check_writable(const Array& target);

bool has_memory(const Storage& storage);

/// The stored node that a write goes to. Where a new array has not been written, it reads as zeros.
NodePtr node_to_write(const Storage& storage, bool replaces_all);

/// Stores the target's storage where its elements may be changed directly, until the next node is built on it.
/// Where a new array has not been written, it gets zeros.
void open_for_writing(const Array& target);

}  // namespace curium::detail
