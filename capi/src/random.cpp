#include "curium/random.hpp"

#include <optional>

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

curium_status curium_seed(const uint64_t* seed, curium_call* call) {
  return guard(call, [&] { curium::seed(seed != nullptr ? std::optional(*seed) : std::nullopt); });
}

curium_status curium_array_uniform(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                                   const curium_value* low, const curium_value* high, curium_array* result,
                                   curium_call* call) {
  return give_handle(result, call, [&] {
    return uniform(dims_from(shape, rank, "shape"), scalar_from(low), scalar_from(high), dtype_from(dtype),
                   device_from(device));
  });
}

curium_status curium_array_normal(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                                  const curium_value* mean, double deviation, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return normal(dims_from(shape, rank, "shape"), scalar_from(mean), deviation, dtype_from(dtype),
                  device_from(device));
  });
}
