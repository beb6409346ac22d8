#include "backend/cuda/networks/networks.hpp"

#include "backend/cuda/cudnn/planner.hpp"
#include "backend/cuda/kernels/arguments.hpp"
#include "backend/cuda/networks/attention.hpp"
#include "backend/cuda/networks/attention_backward.hpp"
#include "backend/cuda/networks/normalization.hpp"
#include "device/caller.hpp"
#include "device/probe.hpp"
#include "support/recent_cache.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {

namespace {

class CudaNetworks final : public Networks {
 public:
  CudaNetworks(const Context& context, BuiltinKernels& builtins) : context_(context), builtins_(builtins) {}

  void take_windows(WindowMode mode, DType dtype, const WindowPass& pass) override {
    launch_windows("take_all_windows", mode, dtype, pass.window_count(), pass);
  }

  void spread_windows(WindowMode mode, DType dtype, const WindowPass& pass) override {
    launch_windows("spread_all_windows", mode, dtype, pass.image_points(), pass);
  }

  void update(UpdateRule rule, DType dtype, DType gradient_type, const UpdatePass& pass) override {
    builtins_.launch(update_kernel(rule, dtype, gradient_type), pass.chunks() * device::block_threads, &pass);
  }

  Plan plan_convolution(const Convolution& job) override {
    return convolutions_.find_or_make(job, [&] { return by_cudnn(job); });
  }

  Plan plan_attention(const Attention& job) override {
    if (job.method == Attention::Method::ByLibrary) return attentions_.find_or_make(job, [&] { return by_cudnn(job); });
    if (job.is_backward) {
      std::optional<BackwardKernels> kernels = attention_backward_kernels(job, context_.architecture());
      return kernels ? plan_attention_backward(job, std::move(*kernels), context_, builtins_) : nullptr;
    }
    std::optional<BuiltinKernel> kernel = attention_kernel(job, context_.architecture());
    return kernel ? plan_own_attention(job, std::move(*kernel), builtins_) : nullptr;
  }

  Plan plan_normalization(const RowNormalization& job) override { return plan_row_normalization(job, builtins_); }

 private:
  void launch_windows(std::string_view function, WindowMode mode, DType dtype, std::int64_t points,
                      const WindowPass& pass) {
    constexpr std::int64_t vector_bytes = 16;
    const bool has_vectors = bytes_of(pass.channels, dtype) % vector_bytes == 0 &&
                             reinterpret_cast<std::uintptr_t>(pass.source) % vector_bytes == 0;
    const std::int64_t width = has_vectors ? vector_bytes / bytes_of(1, dtype) : 1;
    builtins_.launch(windows_kernel(function, mode, dtype, width), points * (pass.channels / width), &pass);
  }

  Plan by_cudnn(const auto& job) {
    before_blocking();
    const HostProbe probe(HostProbe::Kind::Load, "cuDNN");
    if (!cudnn_) cudnn_ = open_cudnn(context_);
    return *cudnn_ ? (*cudnn_)->plan(job) : nullptr;
  }

  const Context& context_;
  BuiltinKernels& builtins_;
  std::optional<std::unique_ptr<CudnnPlanner>> cudnn_;  ///< once it has been looked for
  RecentCache<Convolution, Plan, 1024> convolutions_;
  RecentCache<Attention, Plan, 128> attentions_;
};

}  // namespace

BuiltinKernel windows_kernel(std::string_view function, WindowMode mode, DType dtype, std::int64_t vector_width) {
  return {"networks/windows", "WindowPass",
          message("{}<{}, {}, {}>", function, static_cast<int>(mode), element_type_name(dtype), vector_width)};
}

BuiltinKernel update_kernel(UpdateRule rule, DType dtype, DType gradient_type) {
  return {"networks/update", "UpdatePass",
          message("update_chunks<{}, {}, {}>", static_cast<int>(rule), element_type_name(dtype),
                  element_type_name(gradient_type))};
}

std::unique_ptr<Networks> make_networks(const Context& context, BuiltinKernels& builtins) {
  return std::make_unique<CudaNetworks>(context, builtins);
}

}  // namespace curium::detail::cuda
