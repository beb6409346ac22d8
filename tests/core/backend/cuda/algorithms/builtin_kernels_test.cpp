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

void expect_compiles(const Routine& routine) {
  constexpr int oldest_architecture = 75;
  EXPECT_THAT(compile(generated_job(routine.source(), oldest_architecture)).image, ::testing::StartsWith("\177ELF"))
      << routine.function;
}

TEST(Routines, ScansCompileForEachKindOfState) {
  for (const DType dtype : {DType::Int8, DType::UInt64, DType::HFloat, DType::DComplex}) {
    expect_compiles(scan_routine(Reducer::Sum, dtype, false));
    expect_compiles(scan_routine(Reducer::Product, dtype, true));
  }
  expect_compiles(scan_routine(Reducer::Sum, DType::Bit, true));
}

TEST(Routines, SortsCompileForEachWidthOfKey) {
  for (const Sort& job : {Sort{DType::Int8, DType::Int64, 1, 3}, Sort{DType::BFloat, std::nullopt, 1, 9},
                          Sort{DType::SFloat, DType::Int32, 1, 9000}, Sort{DType::DFloat, DType::Int32, 1, 9000}}) {
    expect_compiles(merge_routine("sort_tiles", job));
    expect_compiles(merge_routine("merge_tiles", job));
    expect_compiles(to_keys_routine(job));
    expect_compiles(from_keys_routine(job));
  }
}

TEST(Routines, SelectionSearchAndCountingCompile) {
  for (const DType position_type : {DType::Int32, DType::Int64}) {
    expect_compiles(select_routine(position_type));
    expect_compiles(search_routine(DType::HFloat, position_type));
    expect_compiles(count_routine(position_type));
  }
}

TEST(Routines, IntegerProductsCompileForEachWidthOfSum) {
  for (const DType dtype : {DType::Int8, DType::UInt64}) expect_compiles(product_routine(dtype));
}

}  // namespace
}  // namespace curium::testing
