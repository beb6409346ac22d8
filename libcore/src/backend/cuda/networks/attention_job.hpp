// An attention job as Curium's own kernels take it.
#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "backend/cuda/kernels/networks/attention_pass.hpp"
#include "device/networks.hpp"
#include "support/message.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {

inline constexpr std::int64_t most_tiled_width = 128;

inline bool fits_pass(const Attention& job) {
  constexpr std::int64_t most_rows = std::int64_t{1} << 29;  // so that sums of them fit an int
  const std::int64_t width = job.query.shape[3];
  return width == job.value.shape[3] && std::max(job.query.size() / width, job.key.shape[2]) <= most_rows;
}

/// Of the elements and of the mask, as a template takes them.
inline std::string type_arguments(const Attention& job) {
  return message("{}, {}", element_type_name(job.dtype), job.mask ? element_type_name(job.mask->dtype) : "NoMask");
}

/// Whether every query has the same mask.
inline bool masks_keys(const Attention& job) { return !job.mask || job.mask->layout.strides[2] == 0; }

inline device::HeadRows head_rows(const Layout& layout, void* data = nullptr) {
  return {data, layout.strides[0], layout.strides[1], layout.strides[2]};
}

/// With no addresses yet.
inline device::AttentionPass pass_of(const Attention& job) {
  const Dims& shape = job.query.shape;
  const std::int64_t keys = job.key.shape[2];
  return {.query = head_rows(job.query),
          .key = head_rows(job.key),
          .value = head_rows(job.value),
          .mask = job.mask ? head_rows(job.mask->layout) : device::HeadRows{},
          .output = head_rows(job.output()),
          .mask_key_stride = job.mask ? job.mask->layout.strides[3] : 0,
          .heads = static_cast<int>(shape[1]),
          .heads_per_key = static_cast<int>(shape[1] / job.key.shape[1]),
          .queries = static_cast<int>(shape[2]),
          .keys = static_cast<int>(keys),
          .width = static_cast<int>(shape[3]),
          .diagonal = static_cast<int>(job.diagonal.value_or(keys)),
          .splits = 1,
          .parts = nullptr,
          .statistics = nullptr,
          .scale = job.scale};
}

inline device::AttentionPass at_addresses(device::AttentionPass pass, std::span<std::byte* const> addresses) {
  pass.query.data = addresses[Attention::Query];
  pass.key.data = addresses[Attention::Key];
  pass.value.data = addresses[Attention::Value];
  pass.mask.data = addresses[Attention::Mask];
  pass.output.data = addresses[Attention::Output];
  pass.statistics = reinterpret_cast<float*>(addresses[Attention::Statistics]);
  return pass;
}

}  // namespace curium::detail::cuda
