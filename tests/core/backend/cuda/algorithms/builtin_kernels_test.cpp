// Has NVRTC compile the kernels that are written by hand. It needs no GPU.

#include "backend/cuda/algorithms/count.hpp"
#include "backend/cuda/algorithms/integer_product.hpp"
#include "backend/cuda/algorithms/merge_sort.hpp"
#include "backend/cuda/algorithms/radix_sort.hpp"
#include "backend/cuda/algorithms/scan.hpp"
#include "backend/cuda/algorithms/search.hpp"
#include "backend/cuda/compiler/compiler.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail;
using namespace detail::cuda;

void expect_compiles(const BuiltinKernel& builtin) {
  constexpr int oldest_architecture = 75;
  EXPECT_THAT(compile(generated_job(builtin.source(), oldest_architecture)).image, ::testing::StartsWith("\177ELF"))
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

TEST(BuiltinKernels, IntegerProductsCompileForEachWidthOfSum) {
  for (const DType dtype : {DType::Int8, DType::UInt64}) expect_compiles(product_kernel(dtype));
}

}  // namespace
}  // namespace curium::testing
