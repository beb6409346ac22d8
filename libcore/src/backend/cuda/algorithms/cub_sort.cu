#include <cub/device/device_radix_sort.cuh>

#include "backend/cuda/algorithms/cub_sort.hpp"

namespace curium::detail::cuda {
namespace {

template <class T>
cub::DoubleBuffer<T> double_buffer(std::byte* current, std::byte* spare) {
  return {reinterpret_cast<T*>(current), reinterpret_cast<T*>(spare)};
}

template <class Key>
cudaError_t sort_keys(CubSort& sort, CUstream stream) {
  auto keys = double_buffer<Key>(sort.keys, sort.spare_keys);
  const cudaError_t result =
      cub::DeviceRadixSort::SortKeys(sort.workspace, sort.workspace_bytes, keys, sort.length, 0, sort.key_bits, stream);
  sort.keys = reinterpret_cast<std::byte*>(keys.Current());
  return result;
}

template <class Key, class Position>
cudaError_t sort_pairs(CubSort& sort, CUstream stream) {
  auto keys = double_buffer<Key>(sort.keys, sort.spare_keys);
  auto positions = double_buffer<Position>(sort.positions, sort.spare_positions);
  const cudaError_t result = cub::DeviceRadixSort::SortPairs(sort.workspace, sort.workspace_bytes, keys, positions,
                                                             sort.length, 0, sort.key_bits, stream);
  sort.keys = reinterpret_cast<std::byte*>(keys.Current());
  if (result != cudaSuccess || positions.selector == 0) return result;
  return cudaMemcpyAsync(sort.positions, sort.spare_positions, sort.length * sizeof(Position), cudaMemcpyDeviceToDevice,
                         stream);
}

cudaError_t start(CubSort& sort, CUstream stream) {
  using Narrow = std::uint32_t;
  using Wide = std::uint64_t;
  const bool is_wide = sort.key_bytes == sizeof(Wide);
  if (sort.position_bytes == 0) return is_wide ? sort_keys<Wide>(sort, stream) : sort_keys<Narrow>(sort, stream);
  if (sort.position_bytes == sizeof(Wide)) return sort_pairs<Wide, Wide>(sort, stream);
  return is_wide ? sort_pairs<Wide, Narrow>(sort, stream) : sort_pairs<Narrow, Narrow>(sort, stream);
}

}  // namespace

const bool has_cub_sort = true;

const char* start_cub_sort(CubSort& sort, CUstream stream) {
  const cudaError_t result = start(sort, stream);
  return result == cudaSuccess ? nullptr : cudaGetErrorString(result);
}

}  // namespace curium::detail::cuda
