#include "backend/cuda/networks/attention.hpp"

#include <algorithm>

#include "backend/cuda/kernels/arguments.hpp"
#include "backend/cuda/kernels/networks/attention_pass.hpp"
#include "types/element_types.hpp"
#include "types/promotion.hpp"

namespace curium::detail::cuda {

namespace {

/// Few queries on many keys would leave most multiprocessors idle.
int splits_for(std::int64_t rows, std::int64_t keys) {
  constexpr std::int64_t wanted_blocks = 512;
  constexpr std::int64_t most_whole_keys = 1024;
  constexpr std::int64_t least_keys = 256;
  return keys <= most_whole_keys
             ? 1
             : static_cast<int>(std::clamp<std::int64_t>(wanted_blocks / rows, 1, keys / least_keys));
}

device::HeadRows head_rows(const Layout& layout) {
  return {nullptr, layout.strides[0], layout.strides[1], layout.strides[2]};
}

class OwnAttention final : public NetworkPlan {
 public:
  OwnAttention(const Attention& job, BuiltinKernel kernel, BuiltinKernels& builtins)
      : builtins_(builtins), kernel_(std::move(kernel)), dtype_(job.dtype) {
    const Dims& shape = job.query.shape;
    const std::int64_t keys = job.key.shape[2];
    const bool is_by_query = job.method == Attention::Method::ByQuery;
    blocks_ = shape[0] * shape[1] * divide_up(shape[2], is_by_query ? 1 : device::queries_per_block);
    pass_ = {.query = head_rows(job.query),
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
             .splits = is_by_query ? splits_for(blocks_, keys) : 1,
             .parts = nullptr,
             .statistics = nullptr,
             .scale = job.scale};
  }

  std::int64_t scratch_bytes() const override {
    return pass_.splits == 1 ? 0 : bytes_of(blocks_ * pass_.splits * (2 + pass_.width), wide_type(dtype_));
  }

  void run(std::span<std::byte* const> addresses, std::byte* scratch) const override {
    device::AttentionPass pass = pass_;
    pass.query.data = addresses[Attention::Query];
    pass.key.data = addresses[Attention::Key];
    pass.value.data = addresses[Attention::Value];
    pass.mask.data = addresses[Attention::Mask];
    pass.output.data = addresses[Attention::Output];
    pass.parts = scratch;
    pass.statistics = reinterpret_cast<float*>(addresses[Attention::Statistics]);
    builtins_.launch(kernel_, blocks_ * pass.splits * device::block_threads, &pass);
    if (pass.splits == 1) return;
    builtins_.launch({kernel_.header, kernel_.parameter, message("merge_splits<{}>", element_type_name(dtype_))},
                     blocks_ * device::block_threads, &pass);
  }

 private:
  BuiltinKernels& builtins_;
  BuiltinKernel kernel_;
  DType dtype_;
  std::int64_t blocks_ = 0;  ///< for each split
  device::AttentionPass pass_{};
};

}  // namespace

std::optional<BuiltinKernel> attention_kernel(const Attention& job, int architecture) {
  constexpr std::int64_t most_rows = std::int64_t{1} << 29;  // so that sums of them fit an int
  constexpr std::int64_t lane_bytes = 16;
  constexpr std::int64_t most_lanes = 32;
  constexpr std::int64_t most_tiled_width = 128;
  constexpr int least_tiled_architecture = 80;
  const std::int64_t width = job.query.shape[3];
  if (width != job.value.shape[3] || std::max(job.query.size() / width, job.key.shape[2]) > most_rows)
    return std::nullopt;
  const std::string_view type = element_type_name(job.dtype);
  const std::string_view mask_type = job.mask ? element_type_name(job.mask->dtype) : "NoMask";

  if (job.method == Attention::Method::ByQuery) {
    const std::int64_t lanes = power_of_two_above(bytes_of(width, job.dtype) / lane_bytes);
    if (lanes > most_lanes) return std::nullopt;
    return BuiltinKernel{"networks/attention_by_query", "AttentionPass",
                         message("attend_by_query<{}, {}, {}>", type, mask_type, lanes), true};
  }
  if (!is_half(job.dtype) || width > most_tiled_width || architecture < least_tiled_architecture) return std::nullopt;
  const bool masks_keys = !job.mask || job.mask->layout.strides[2] == 0;
  return BuiltinKernel{"networks/attention_by_tile", "AttentionPass",
                       message("attend_by_tile<{}, {}, {}, {}>", type, mask_type, masks_keys, round_up(width, 16)),
                       true};
}

Networks::Plan plan_own_attention(const Attention& job, BuiltinKernel kernel, BuiltinKernels& builtins) {
  return std::make_shared<OwnAttention>(job, std::move(kernel), builtins);
}

}  // namespace curium::detail::cuda
