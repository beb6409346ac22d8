#include "backend/cuda/algorithms/sparse_product.hpp"

#include <numeric>

#include "backend/cuda/libraries/cusparse.hpp"
#include "device/opened.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cuda {
namespace {

/// cuSPARSE's products with matrices do not repeat where rows are long, whatever the algorithm. Those with vectors
/// repeat only by way of a pass that shares out the entries, which rows that are all short do not need.
bool suits_library(const SparsePass& pass) {
  constexpr std::int64_t longest_row_for_a_thread = 12;
  return pass.width == 1 && pass.longest_row > longest_row_for_a_thread;
}

bool has_segments(const SparsePass& pass) { return pass.longest_row >= SparsePass::segment; }

class CudaSparseBlas final : public SparseBlas {
 public:
  CudaSparseBlas(const Context& context, BuiltinKernels& builtins) : context_(context), builtins_(builtins) {}

  std::int64_t scratch_bytes(DType dtype, DType index_type, const SparsePass& pass) override {
    if (suits_library(pass)) return library().scratch_bytes(dtype, index_type, pass);
    return has_segments(pass) ? bytes_of(pass.entries / SparsePass::segment * pass.width, dtype) : 0;
  }

  void multiply(DType dtype, DType index_type, const SparsePass& pass) override {
    if (suits_library(pass)) return library().multiply(dtype, index_type, pass);
    constexpr std::int64_t most_vector_bytes = 16;
    const auto addresses = reinterpret_cast<std::intptr_t>(pass.factor) | reinterpret_cast<std::intptr_t>(pass.result);
    const std::int64_t vector_width = std::gcd(pass.width, std::gcd(addresses, most_vector_bytes) / bytes_of(1, dtype));
    const auto [of_segments, of_rows] = sparse_product_kernels(dtype, index_type, vector_width);
    const std::int64_t vectors = pass.width / vector_width;
    if (has_segments(pass)) builtins_.launch(of_segments, pass.entries / SparsePass::segment * vectors, &pass);
    builtins_.launch(of_rows, pass.rows * vectors, &pass);
  }

 private:
  SparseBlas& library() { return opened(library_, "cuSPARSE", open_cusparse, context_); }

  const Context& context_;
  BuiltinKernels& builtins_;
  std::unique_ptr<SparseBlas> library_;
};

}  // namespace

std::array<BuiltinKernel, 2> sparse_product_kernels(DType dtype, DType index_type, std::int64_t vector_width) {
  const auto kernel = [&](std::string_view pass) {
    return BuiltinKernel{"algorithms/sparse_product", "SparsePass",
                         message("SparseProduct<{}, {}, {}>::{}", element_type_name(dtype),
                                 element_type_name(index_type), vector_width, pass)};
  };
  return {kernel("sum_segments"), kernel("sum_rows")};
}

std::unique_ptr<SparseBlas> make_sparse_blas(const Context& context, BuiltinKernels& builtins) {
  return std::make_unique<CudaSparseBlas>(context, builtins);
}

}  // namespace curium::detail::cuda
