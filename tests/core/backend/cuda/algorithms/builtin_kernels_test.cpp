// Has NVRTC compile the kernels that are written by hand. It needs no GPU.

#include "backend/cuda/algorithms/count.hpp"
#include "backend/cuda/algorithms/integer_product.hpp"
#include "backend/cuda/algorithms/merge_sort.hpp"
#include "backend/cuda/algorithms/radix_sort.hpp"
#include "backend/cuda/algorithms/scan.hpp"
#include "backend/cuda/algorithms/search.hpp"
#include "backend/cuda/compiler/compiler.hpp"
#include "backend/cuda/networks/attention.hpp"
#include "backend/cuda/networks/attention_backward.hpp"
#include "backend/cuda/networks/networks.hpp"
#include "backend/cuda/networks/normalization.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail;
using namespace detail::cuda;

constexpr int oldest_architecture = 75;

void expect_compiles(const BuiltinKernel& builtin, int architecture = oldest_architecture) {
  EXPECT_THAT(compile(generated_job(builtin.source(), architecture)).image, ::testing::StartsWith("\177ELF"))
      << builtin.function;
}

TEST(BuiltinKernels, ScansCompileForEachKindOfState) {
  for (const DType dtype : {DType::Int8, DType::UInt64, DType::HFloat, DType::DComplex}) {
    expect_compiles(scan_kernel(Reducer::Sum, dtype, false));
    expect_compiles(scan_kernel(Reducer::Product, dtype, true));
    expect_compiles(single_pass_scan_kernel(accepts(Reducer::Max, dtype) ? Reducer::Max : Reducer::Sum, dtype));
  }
  expect_compiles(scan_kernel(Reducer::Sum, DType::Bit, true));
}

TEST(BuiltinKernels, SortsCompileForEachWidthOfKey) {
  for (const Sort& job : {Sort{DType::Int8, DType::Int64, 1, 3}, Sort{DType::BFloat, std::nullopt, 1, 9},
                          Sort{DType::SFloat, DType::Int32, 1, 9000}, Sort{DType::DFloat, DType::Int32, 1, 9000}}) {
    expect_compiles(merge_kernel("sort_tiles", job));
    expect_compiles(merge_kernel("merge_tiles", job));
    expect_compiles(to_keys_kernel(job));
    expect_compiles(from_keys_kernel(job));
  }
}

TEST(BuiltinKernels, SelectionSearchAndCountingCompile) {
  for (const DType position_type : {DType::Int32, DType::Int64}) {
    expect_compiles(select_kernel(position_type));
    expect_compiles(search_kernel(DType::HFloat, position_type));
    expect_compiles(count_kernel(position_type));
  }
}

template <class T>
T present(const std::optional<T>& kernel) {
  if (!kernel) throw std::logic_error("there is no kernel for the job");
  return *kernel;
}

TEST(BuiltinKernels, NetworkKernelsCompile) {
  const Layout rows = Layout::contiguous({1, 2, 3, 40});
  Attention job{Attention::Method::ByQuery, DType::SFloat, rows, rows, rows, false,
                {{DType::Bit, rows}},       std::nullopt,  1};
  expect_compiles(present(attention_kernel(job, oldest_architecture)));
  job.method = Attention::Method::ByTile;
  job.dtype = DType::BFloat;
  EXPECT_FALSE(attention_kernel(job, oldest_architecture));
  expect_compiles(present(attention_kernel(job, 80)), 80);

  expect_compiles(present(normalization_kernel({DType::HFloat, DType::SFloat, 1, 4096, 1e-5, true})).builtin);
  expect_compiles(windows_kernel("take_all_windows", WindowMode::Maxima, DType::HFloat, 8));
  expect_compiles(windows_kernel("spread_all_windows", WindowMode::Columns, DType::DFloat, 1));
  expect_compiles(update_kernel(UpdateRule::Adam, DType::SFloat, DType::BFloat));
  expect_compiles(update_kernel(UpdateRule::Momentum, DType::HFloat, DType::SFloat));
}

// ptxas only remarks on it when it has to run a warpgroup's products one at a time, or to spill.
TEST(BuiltinKernels, AttentionGoesBackwardInRegistersWithProductsInFlight) {
  for (const std::int64_t width : {40, 128}) {
    const Layout rows = Layout::contiguous({1, 2, 3, width});
    const Attention job{Attention::Method::ByTile, DType::BFloat, rows, rows, rows, false, {}, std::nullopt, 1};
    EXPECT_FALSE(attention_backward_kernels(job, 100));
    for (const BuiltinKernel& kernel : present(attention_backward_kernels(job, 90))) {
      Job verbose = generated_job(kernel.source(), 90);
      verbose.options.emplace_back("--ptxas-options=--verbose");
      const std::string log = compile(verbose).log;
      EXPECT_THAT(log, ::testing::HasSubstr(" 0 bytes spill stores"));
      EXPECT_THAT(log, ::testing::Not(::testing::HasSubstr("serialized")));
    }
  }
}

TEST(BuiltinKernels, IntegerProductsCompileForEachWidthOfSum) {
  for (const DType dtype : {DType::Int8, DType::UInt64}) expect_compiles(product_kernel(dtype));
}

}  // namespace
}  // namespace curium::testing
