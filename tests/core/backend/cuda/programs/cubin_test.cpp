#include "backend/cuda/programs/cubin.hpp"

#include "backend/cuda/programs/translation.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail::cuda;
using ::testing::IsEmpty;
using ::testing::Pair;

constexpr const char* kernels = R"(
struct Large { char bytes[5000]; };
__device__ __noinline__ int helper(int x) { return x * x; }
__global__ void f(char a, double b, int* c) { *c = helper(a) + b; }
extern "C" __global__ void none() {}
extern "C" __global__ void wide(short* out, Large in) { *out = in.bytes[*out]; }
)";

TEST(Cubin, ListsItsKernelsAndTheSizesOfTheirParameters) {
  for (const int architecture : {75, 90}) {
    EXPECT_THAT(kernels_in(translate({kernels, "program.cu"}, architecture).image),
                ElementsAre(Pair("_Z1fcdPi", ElementsAre(1, 8, 8)), Pair("none", IsEmpty()),
                            Pair("wide", ElementsAre(8, 5000))));
  }
}

TEST(Cubin, IsRefusedIfCutShort) {
  const std::string cubin = translate({kernels, "program.cu"}, 75).image;
  EXPECT_TRUE(is_whole(cubin));
  for (const std::size_t size : {std::size_t{10}, cubin.size() / 2}) {
    EXPECT_FALSE(is_whole(cubin.substr(0, size)));
    EXPECT_THROW(kernels_in(cubin.substr(0, size)), FileError);
  }
}

}  // namespace
}  // namespace curium::testing
