#pragma once

#include <cstddef>
#include <span>

#include "array/view.hpp"
#include "graph/evaluate.hpp"

namespace curium::detail {

/// A non-empty array's elements side by side in device memory, for as long as the Entry lasts.
class Dense {
 public:
  explicit Dense(const Array& array) : window_(window_of(array.evaluate())) {
    evaluate(*window_.node);
    if (!window_.layout.is_contiguous()) window_ = whole(stored_copy(window_));
  }

  template <class T = std::byte>
  const T* data() const {
    return reinterpret_cast<const T*>(window_.node->block.data() + bytes_of(window_.layout.offset, dtype()));
  }

  std::span<const std::byte> bytes() const {
    return {data(), static_cast<std::size_t>(bytes_of(window_.layout.size(), dtype()))};
  }

 private:
  DType dtype() const { return window_.node->dtype; }

  Window window_;
};

}  // namespace curium::detail
