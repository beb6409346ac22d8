// Binary search, with a thread for each value.
#pragma once

#include "backend/cuda/kernels/grid.cuh"
#include "scalar/order.hpp"

namespace curium::device {

template <class T, class Position>
void search(const SearchPass& pass) {
  if (thread_number() < pass.size) search_for<T, Position>(pass, thread_number());
}

}  // namespace curium::device
