#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "curium/array.hpp"

namespace curium {

/// Takes no memory until it is evaluated or written in part; neither does `seq`.
Array full(const Dims& shape, Scalar value, DType dtype = DType::DFloat, Device device = default_device());

inline Array zeros(const Dims& shape, DType dtype = DType::DFloat, Device device = default_device()) {
  return full(shape, 0, dtype, device);
}

inline Array ones(const Dims& shape, DType dtype = DType::DFloat, Device device = default_device()) {
  return full(shape, 1, dtype, device);
}

/// `first`, `first + step`, ... in row-major order.
Array seq(const Dims& shape, Scalar first = 0, Scalar step = 1, DType dtype = DType::DFloat,
          Device device = default_device());

/// Copies row-major elements from the host. `bytes` must be exactly their size.
Array from_bytes(std::span<const std::byte> bytes, const Dims& shape, DType dtype, Device device = default_device());

template <class T>
Array array(const std::vector<T>& elements, const Dims& shape, Device device = default_device()) {
  return from_bytes(std::as_bytes(std::span(elements)), shape, dtype_of<T>(), device);
}

template <class T>
Array array(std::initializer_list<T> elements, Device device = default_device()) {
  return from_bytes(std::as_bytes(std::span(elements.begin(), elements.size())),
                    {static_cast<std::int64_t>(elements.size())}, dtype_of<T>(), device);
}

}  // namespace curium
