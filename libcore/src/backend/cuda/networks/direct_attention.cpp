#include "backend/cuda/networks/direct_attention.hpp"

#include <algorithm>

#include "backend/cuda/kernels/arguments.hpp"
#include "backend/cuda/kernels/attention_pass.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {

namespace {

constexpr std::int64_t lane_bytes = 16;
constexpr std::int64_t most_lanes = 32;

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

class DirectAttention final : public NetworkPlan {
 public:
  DirectAttention(const Attention& job, BuiltinKernels& builtins)
      : builtins_(builtins), dtype_(job.dtype), rows_(job.query.size() / job.query.shape[3]) {
    const Dims& shape = job.query.shape;
    const std::int64_t keys = job.key.shape[2];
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
             .splits = splits_for(rows_, keys),
             .parts = nullptr,
             .scale = job.scale};
    kernel_ = {"attention", "AttentionPass",
               message("attend<{}, {}, {}>", element_type_name(dtype_),
                       job.mask ? element_type_name(job.mask->dtype) : "NoMask",
                       power_of_two_above(bytes_of(shape[3], dtype_) / lane_bytes))};
  }

  std::int64_t scratch_bytes() const override {
    return pass_.splits == 1 ? 0 : bytes_of(rows_ * pass_.splits * (2 + pass_.width), promote(dtype_, DType::SFloat));
  }

  void run(std::span<std::byte* const> addresses, std::byte* scratch) const override {
    device::AttentionPass pass = pass_;
    pass.query.data = addresses[Attention::Query];
    pass.key.data = addresses[Attention::Key];
    pass.value.data = addresses[Attention::Value];
    pass.mask.data = addresses[Attention::Mask];
    pass.output.data = addresses[Attention::Output];
    pass.parts = scratch;
    builtins_.launch(kernel_, rows_ * pass.splits * device::block_threads, &pass);
    if (pass.splits == 1) return;
    builtins_.launch({"attention", "AttentionPass", message("merge_splits<{}>", element_type_name(dtype_))},
                     rows_ * device::block_threads, &pass);
  }

 private:
  BuiltinKernels& builtins_;
  DType dtype_;
  std::int64_t rows_;
  device::AttentionPass pass_{};
  BuiltinKernel kernel_;
};

}  // namespace

Networks::Plan plan_direct_attention(const Attention& job, BuiltinKernels& builtins) {
  constexpr std::int64_t most_rows = std::int64_t{1} << 29;  // so that sums of them fit an int
  const std::int64_t width = job.query.shape[3];
  const std::int64_t row_bytes = bytes_of(width, job.dtype);
  const bool fits = width == job.value.shape[3] && row_bytes % lane_bytes == 0 &&
                    row_bytes <= most_lanes * lane_bytes &&
                    std::max(job.query.size() / width, job.key.shape[2]) <= most_rows;
  return fits ? std::make_shared<DirectAttention>(job, builtins) : nullptr;
}

}  // namespace curium::detail::cuda
