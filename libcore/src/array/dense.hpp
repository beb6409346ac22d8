#pragma once

#include <cstddef>
#include <span>

#include "array/view.hpp"
#include "graph/evaluate.hpp"

namespace curium::detail {

/// A non-empty array's elements side by side in device memory, for as long as the EngineGuard lasts.
class Dense {
 public:
  explicit Dense(const Array& array) : view_(node_view(array.evaluate())) {
    evaluate(*view_.node);
    if (!view_.layout.is_contiguous()) view_ = whole(stored_copy(view_));
  }

  template <class T = std::byte>
  const T* data() const {
    return reinterpret_cast<const T*>(view_.node->buffer.data() + bytes_of(view_.layout.offset, dtype()));
  }

  std::span<const std::byte> bytes() const {
    return {data(), static_cast<std::size_t>(bytes_of(view_.layout.size(), dtype()))};
  }

 private:
  DType dtype() const { return view_.node->dtype; }

  NodeView view_;
};

}  // namespace curium::detail
