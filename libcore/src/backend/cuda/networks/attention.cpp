#include "backend/cuda/networks/attention.hpp"

#include <algorithm>

#include "backend/cuda/kernels/arguments.hpp"
#include "backend/cuda/networks/attention_job.hpp"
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

class OwnAttention final : public NetworkPlan {
 public:
  OwnAttention(const Attention& job, BuiltinKernel kernel, BuiltinKernels& builtins)
      : builtins_(builtins), kernel_(std::move(kernel)), dtype_(job.dtype), pass_(pass_of(job)) {
    const Dims& shape = job.query.shape;
    const bool is_by_query = job.method == Attention::Method::ByQuery;
    blocks_ = shape[0] * shape[1] * divide_up(shape[2], is_by_query ? 1 : device::queries_per_block);
    if (is_by_query) pass_.splits = splits_for(blocks_, pass_.keys);
  }

  std::int64_t scratch_bytes() const override {
    return pass_.splits == 1 ? 0 : bytes_of(blocks_ * pass_.splits * (2 + pass_.width), wide_type(dtype_));
  }

  void run(std::span<std::byte* const> addresses, std::byte* scratch) const override {
    device::AttentionPass pass = at_addresses(pass_, addresses);
    pass.parts = scratch;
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
  device::AttentionPass pass_;
};

}  // namespace

std::optional<BuiltinKernel> attention_kernel(const Attention& job, int architecture) {
  constexpr std::int64_t lane_bytes = 16;
  constexpr std::int64_t most_lanes = 32;
  constexpr int least_tiled_architecture = 80;
  const std::int64_t width = job.query.shape[3];
  if (!fits_pass(job)) return std::nullopt;

  if (job.method == Attention::Method::ByQuery) {
    const std::int64_t lanes = power_of_two_above(bytes_of(width, job.dtype) / lane_bytes);
    if (lanes > most_lanes) return std::nullopt;
    return BuiltinKernel{"networks/attention_by_query", "AttentionPass",
                         message("attend_by_query<{}, {}>", type_arguments(job), lanes), true};
  }
  if (!is_half(job.dtype) || width > most_tiled_width || architecture < least_tiled_architecture) return std::nullopt;
  return BuiltinKernel{"networks/attention_by_tile", "AttentionPass",
                       message("attend_by_tile<{}, {}, {}>", type_arguments(job), masks_keys(job), round_up(width, 16)),
                       true};
}

Networks::Plan plan_own_attention(const Attention& job, BuiltinKernel kernel, BuiltinKernels& builtins) {
  return std::make_shared<OwnAttention>(job, std::move(kernel), builtins);
}

}  // namespace curium::detail::cuda
