#include "backend/cuda/networks/attention_backward.hpp"

#include <bit>

#include "backend/cuda/kernels/networks/attention_backward_pass.hpp"
#include "backend/cuda/networks/attention_job.hpp"

namespace curium::detail::cuda {

namespace {

device::PanelMap panel_map(std::byte* data, const Layout& layout) {
  constexpr std::size_t rank = 4;
  constexpr cuuint64_t element_bytes = 2;
  constexpr std::array<cuuint32_t, rank> box{device::panel_side, device::panel_side, 1, 1};
  constexpr std::array<cuuint32_t, rank> steps{1, 1, 1, 1};
  // The driver lists axes from the innermost, and takes no stride for that.
  std::array<cuuint64_t, rank> lengths{};
  std::array<cuuint64_t, rank> strides{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    lengths.at(rank - 1 - axis) = layout.shape[axis];
    strides.at(rank - 1 - axis) = layout.strides[axis] * element_bytes;
  }
  CUtensorMap map;
  check(driver().cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT16, rank, data, lengths.data(), &strides[1],
                                        box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
                                        CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                                        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
        "describe an array to the GPU's copy engine");
  return std::bit_cast<device::PanelMap>(map);
}

class AttentionBackward final : public NetworkPlan {
 public:
  AttentionBackward(Attention job, BackwardKernels kernels, const Context& context, BuiltinKernels& builtins)
      : job_(std::move(job)), kernels_(std::move(kernels)), context_(context), builtins_(builtins) {}

  std::int64_t scratch_bytes() const override {
    return all_heads() * divide_up(job_.query.shape[2], device::panel_side) * std::int64_t{sizeof(device::QueryTerms)};
  }

  void run(std::span<std::byte* const> addresses, std::byte* scratch) const override {
    context_.bind();
    const Layout of_queries = job_.output();
    const Layout of_keys = job_.result_layout(job_.key.shape);
    const auto map = [&](Attention::Slot slot, const Layout& layout) { return panel_map(addresses[slot], layout); };
    const auto rows = [&](Attention::Slot slot, const Layout& layout) { return head_rows(layout, addresses[slot]); };
    const device::AttentionBackwardPass pass{
        .maps = {{map(Attention::Query, job_.query), map(Attention::OfOutput, of_queries)},
                 {map(Attention::Key, job_.key), map(Attention::Value, job_.value)}},
        .forward = at_addresses(pass_of(job_), addresses),
        .of_output = rows(Attention::OfOutput, of_queries),
        .of_query = rows(Attention::OfQuery, of_queries),
        .of_key = rows(Attention::OfKey, of_keys),
        .of_value = rows(Attention::OfValue, of_keys),
        .terms = reinterpret_cast<device::QueryTerms*>(scratch),
        .all_heads = static_cast<int>(all_heads())};
    builtins_.launch(kernels_[0], threads_for(job_.query), &pass);
    builtins_.launch(kernels_[1], threads_for(job_.key), &pass);
  }

 private:
  std::int64_t all_heads() const { return job_.query.shape[0] * job_.query.shape[1]; }

  std::int64_t threads_for(const Layout& side) const {
    return all_heads() * divide_up(side.shape[2], device::rows_per_backward_block) * device::backward_block_threads;
  }

  Attention job_;
  BackwardKernels kernels_;
  const Context& context_;
  BuiltinKernels& builtins_;
};

}  // namespace

std::optional<BackwardKernels> attention_backward_kernels(const Attention& job, int architecture) {
  const std::int64_t width = job.query.shape[3];
  if (architecture != device::warpgroup_architecture || !is_half(job.dtype) || width > most_tiled_width ||
      !fits_pass(job))
    return std::nullopt;
  const bool is_narrow = width <= device::panel_side;
  const auto kernel = [&](std::string_view side) {
    return BuiltinKernel{
        "networks/attention_backward",
        "AttentionBackwardPass",
        message("attend_backward<Side::{}, {}, {}, {}>", side, type_arguments(job), masks_keys(job), is_narrow ? 1 : 2),
        true,
        static_cast<int>(is_narrow ? sizeof(device::BackwardTiles<1>) : sizeof(device::BackwardTiles<2>)),
        device::backward_block_threads};
  };
  return BackwardKernels{kernel("Queries"), kernel("Keys")};
}

Networks::Plan plan_attention_backward(const Attention& job, BackwardKernels kernels, const Context& context,
                                       BuiltinKernels& builtins) {
  return std::make_shared<AttentionBackward>(job, std::move(kernels), context, builtins);
}

}  // namespace curium::detail::cuda
