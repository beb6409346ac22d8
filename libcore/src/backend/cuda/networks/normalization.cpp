#include "backend/cuda/networks/normalization.hpp"

#include <algorithm>

#include "backend/cuda/kernels/arguments.hpp"
#include "backend/cuda/kernels/networks/normalization_pass.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {

namespace {

class RowPlan final : public NetworkPlan {
 public:
  RowPlan(const RowNormalization& job, NormalizationKernel kernel, BuiltinKernels& builtins)
      : job_(job), kernel_(std::move(kernel)), builtins_(builtins) {}

  std::int64_t scratch_bytes() const override { return 0; }

  void run(std::span<std::byte* const> addresses, std::byte* /*scratch*/) const override {
    using enum RowNormalization::Slot;
    const device::NormalizationPass pass{
        addresses[Input], addresses[Addend], addresses[Weight], addresses[Bias], addresses[Output],
        addresses[Sum],   addresses[Means],  addresses[Scales], job_.rows,       static_cast<int>(job_.width),
        job_.centres,     job_.eps};
    builtins_.launch(kernel_.builtin, job_.rows * kernel_.threads_per_row, &pass);
  }

 private:
  RowNormalization job_;
  NormalizationKernel kernel_;
  BuiltinKernels& builtins_;
};

}  // namespace

std::optional<NormalizationKernel> normalization_kernel(const RowNormalization& job) {
  constexpr std::int64_t vector_bytes = 16;
  constexpr std::int64_t usual_vectors = 3;  // many widths are three times a power of two, and then no lane idles
  constexpr std::int64_t most_vectors = 8;
  // Beside an eps of this range, squares that underflow count for nothing, and its root survives the kernel's scaling.
  if (job.eps < 1e-24 || job.eps > 1e24) return std::nullopt;
  const std::int64_t bytes = bytes_of(job.width, job.dtype);
  const std::int64_t threads =
      std::min<std::int64_t>(power_of_two_above(divide_up(bytes, usual_vectors * vector_bytes)), device::block_threads);
  const std::int64_t vectors = divide_up(bytes, threads * vector_bytes);
  if (bytes % vector_bytes != 0 || vectors > most_vectors) return std::nullopt;
  const std::string function = message("normalize_rows<{}, {}, {}, {}>", element_type_name(job.dtype),
                                       element_type_name(job.parameter_type), threads, vectors);
  return NormalizationKernel{{"networks/normalization", "NormalizationPass", function, true}, threads};
}

Networks::Plan plan_row_normalization(const RowNormalization& job, BuiltinKernels& builtins) {
  std::optional<NormalizationKernel> kernel = normalization_kernel(job);
  return kernel ? std::make_shared<RowPlan>(job, std::move(*kernel), builtins) : nullptr;
}

}  // namespace curium::detail::cuda
