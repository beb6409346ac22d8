// Flash attention as cuDNN's graphs.
#include <algorithm>
#include <array>
#include <limits>

#include "backend/cuda/cudnn/graphs.hpp"

namespace curium::detail::cuda {

namespace {

using Tensor = CudnnGraph::Tensor;

/// Earlier versions give NaN for a query that sees no key.
constexpr std::size_t least_attention_version = 91002;

/// The backward pass sums the queries' cotangents in a fixed order only by way of the scores' cotangents, which it
/// stores. So it goes through the heads in turns, with about this much in each, unless one head has more.
constexpr std::int64_t usual_stored_bytes = std::int64_t{1} << 28;
constexpr std::int64_t most_stored_bytes = std::int64_t{1} << 29;

/// cuDNN knows its kernels by these patterns of operations, so none may be simplified.
class AttentionGraph {
 public:
  AttentionGraph(const std::shared_ptr<const Cudnn>& cudnn, const Attention& job, std::int64_t batch,
                 std::int64_t heads)
      : graph_(cudnn), job_(job), batch_(batch), heads_(heads) {}

  Networks::Plan plan() {
    if (job_.is_backward) {
      backward();
    } else {
      forward();
    }
    return graph_.plan({.allows_tensor_cores = true, .most_workspace_bytes = 2 * most_stored_bytes});
  }

  /// Of the whole job. An empty one is not used.
  static std::array<Layout, Attention::SlotCount> layouts_of(const Attention& job) {
    const Dims& shape = job.query.shape;
    return {job.query,
            job.key,
            job.value,
            job.mask ? job.mask->layout : Layout{},
            job.output(),
            Layout::contiguous({shape[0], shape[1], shape[2], 1}),
            job.output(),
            job.result_layout(shape),
            job.result_layout(job.key.shape),
            job.result_layout(job.value.shape)};
  }

  static DType type_of(const Attention& job, int slot) {
    return slot == Attention::Statistics         ? DType::SFloat
           : slot == Attention::Mask && job.mask ? job.mask->dtype
                                                 : job.dtype;
  }

 private:
  Layout part(Attention::Slot slot) const {
    Layout layout = layouts_of(job_).at(slot);
    layout.shape[0] = batch_;
    layout.shape[1] = heads_;
    if (slot == Attention::Statistics) return Layout::contiguous(layout.shape);
    for (std::size_t axis = 2; slot == Attention::Mask && axis-- > 0;) {
      if (layout.strides[axis] != 0) continue;
      layout.shape[axis] = 1;
      layout.strides[axis] = layout.shape[2] * round_up(layout.shape[3], 8);
    }
    return layout;
  }

  Tensor argument(Attention::Slot slot) { return graph_.argument(slot, type_of(job_, slot), part(slot)); }
  Tensor transposed_argument(Attention::Slot slot) {
    return graph_.argument(slot, job_.dtype, part(slot).permuted({0, 1, 3, 2}));
  }

  Tensor scores(const Tensor& query, const Tensor& keys, const Tensor& scale) {
    Tensor result = graph_.pointwise(CUDNN_POINTWISE_MUL, {graph_.matmul(query, keys), scale});
    if (job_.mask) result = graph_.pointwise(CUDNN_POINTWISE_ADD, {result, argument(Attention::Mask)});
    return result;
  }

  Tensor causal(const Tensor& scores) {
    if (!job_.diagonal) return scores;
    Tensor rows = graph_.indices(scores, 2);
    const Tensor columns = graph_.indices(scores, 3);
    if (*job_.diagonal != 0) {
      rows = graph_.pointwise(CUDNN_POINTWISE_ADD, {rows, graph_.constant(job_.key.shape[2], DType::Int32)}, {},
                              DType::Int32);
      rows = graph_.pointwise(CUDNN_POINTWISE_SUB, {rows, graph_.constant(job_.query.shape[2], DType::Int32)}, {},
                              DType::Int32);
    }
    const Tensor is_seen = graph_.pointwise(CUDNN_POINTWISE_CMP_GE, {rows, columns}, {}, DType::Bit);
    const Tensor lowest = graph_.constant(-std::numeric_limits<double>::infinity(), DType::SFloat);
    return graph_.pointwise(CUDNN_POINTWISE_BINARY_SELECT, {scores, lowest, is_seen});
  }

  void forward() {
    const Tensor masked = causal(scores(argument(Attention::Query), transposed_argument(Attention::Key),
                                        graph_.constant(job_.scale, DType::SFloat)));
    const Tensor top = graph_.reduce(CUDNN_REDUCE_TENSOR_MAX, masked);
    const Tensor weights =
        graph_.pointwise(CUDNN_POINTWISE_EXP, {graph_.pointwise(CUDNN_POINTWISE_SUB, {masked, top})});
    const Tensor total = graph_.reduce(CUDNN_REDUCE_TENSOR_ADD, weights);
    graph_.pointwise(CUDNN_POINTWISE_ADD, {top, graph_.pointwise(CUDNN_POINTWISE_LOG, {total})},
                     job_.gives_statistics ? std::optional(argument(Attention::Statistics)) : std::nullopt);
    const Tensor shares =
        graph_.pointwise(CUDNN_POINTWISE_DIV, {weights, total}, graph_.intermediate(job_.dtype, weights.layout));
    graph_.matmul(shares, argument(Attention::Value), argument(Attention::Output));
  }

  void backward() {
    const Tensor query = argument(Attention::Query);
    const Tensor keys = transposed_argument(Attention::Key);
    const Tensor of_output = argument(Attention::OfOutput);
    const Tensor scale = graph_.constant(job_.scale, DType::SFloat);

    const Tensor products = graph_.pointwise(CUDNN_POINTWISE_MUL, {of_output, argument(Attention::Output)});
    const Tensor row_sums = graph_.pointwise(
        CUDNN_POINTWISE_MUL, {graph_.reduce(CUDNN_REDUCE_TENSOR_ADD, products), graph_.constant(1, DType::SFloat)},
        graph_.scratch(DType::SFloat, part(Attention::Statistics)));

    const Tensor unmasked = scores(query, keys, scale);
    const Tensor shares =
        graph_.pointwise(CUDNN_POINTWISE_EXP,
                         {causal(graph_.pointwise(CUDNN_POINTWISE_SUB, {unmasked, argument(Attention::Statistics)}))});
    graph_.matmul(graph_.transposed(shares, job_.dtype), of_output, argument(Attention::OfValue));

    const Tensor of_shares = graph_.matmul(of_output, transposed_argument(Attention::Value));
    const Tensor centred = graph_.pointwise(CUDNN_POINTWISE_SUB, {of_shares, row_sums});
    const Tensor of_scores =
        graph_.pointwise(CUDNN_POINTWISE_MUL, {graph_.pointwise(CUDNN_POINTWISE_MUL, {centred, shares}), scale});
    graph_.matmul(graph_.transposed(of_scores, job_.dtype), query, argument(Attention::OfKey));
    graph_.matmul(of_scores, graph_.transposed(keys, DType::SFloat), argument(Attention::OfQuery));
  }

  CudnnGraph graph_;
  const Attention& job_;
  std::int64_t batch_;
  std::int64_t heads_;
};

/// Runs a plan for some of the batch, or some heads of one item, over all of them.
class InTurns final : public NetworkPlan {
 public:
  InTurns(Networks::Plan part, Attention job, std::int64_t batch, std::int64_t heads)
      : part_(std::move(part)), job_(std::move(job)), batch_(batch), heads_(heads) {}

  std::int64_t scratch_bytes() const override { return part_->scratch_bytes(); }

  void run(std::span<std::byte* const> addresses, std::byte* scratch) const override {
    const auto layouts = AttentionGraph::layouts_of(job_);
    std::array<std::byte*, Attention::SlotCount> moved{};
    for (std::int64_t item = 0; item < job_.query.shape[0]; item += batch_) {
      for (std::int64_t head = 0; head < job_.query.shape[1]; head += heads_) {
        for (int slot = 0; slot < std::ssize(addresses); ++slot) {
          const Dims& strides = layouts.at(slot).strides;
          if (addresses[slot] != nullptr)
            moved.at(slot) =
                addresses[slot] + bytes_of(item * strides[0] + head * strides[1], AttentionGraph::type_of(job_, slot));
        }
        part_->run(moved, scratch);
      }
    }
  }

 private:
  Networks::Plan part_;
  Attention job_;
  std::int64_t batch_;
  std::int64_t heads_;
};

/// The greatest divisor up to a limit of at least 1.
std::int64_t divisor_within(std::int64_t number, std::int64_t limit) {
  std::int64_t divisor = std::min(number, limit);
  while (number % divisor != 0) --divisor;
  return divisor;
}

}  // namespace

Networks::Plan plan_attention(const std::shared_ptr<const Cudnn>& cudnn, const Attention& job) {
  if (cudnn->functions().cudnnGetVersion() < least_attention_version || job.diagonal.value_or(0) < 0) return nullptr;
  const Dims& shape = job.query.shape;
  if (!job.is_backward) return AttentionGraph(cudnn, job, shape[0], shape[1]).plan();

  constexpr std::int64_t tile = 128;
  const std::int64_t head_bytes = bytes_of(round_up(shape[2], tile) * round_up(job.key.shape[2], tile), job.dtype);
  if (head_bytes > most_stored_bytes) return nullptr;
  const std::int64_t at_once = std::max<std::int64_t>(usual_stored_bytes / head_bytes, 1);
  const std::int64_t heads = divisor_within(shape[1], at_once);
  const std::int64_t batch = heads < shape[1] ? 1 : divisor_within(shape[0], at_once / heads);
  Networks::Plan part = AttentionGraph(cudnn, job, batch, heads).plan();
  if (!part || batch * heads == shape[0] * shape[1]) return part;
  return std::make_shared<InTurns>(std::move(part), job, batch, heads);
}

}  // namespace curium::detail::cuda
