// Stands in for algorithms/cub_sort.cu in a cross build, which has no CUDA runtime to link.

#include "backend/cuda/algorithms/cub_sort.hpp"

namespace curium::detail::cuda {

const bool has_cub_sort = false;

const char* start_cub_sort(CubSort& /*sort*/, CUstream /*stream*/) { return "this library was built without CUB"; }

}  // namespace curium::detail::cuda
