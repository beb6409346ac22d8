#include <cstring>

#include "backend/cpu/kernels/loops.hpp"
#include "backend/cpu/kernels/vectorize.hpp"
#include "scalar/functions.hpp"

namespace curium::detail::cpu {
namespace {

void count_loop(std::int64_t* output, std::int64_t first, std::int64_t step, std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i, first = scalar::add(first, step)) output[i] = first;
}

void random_loop(std::byte* output, scalar::RandomStream stream, std::int64_t first, std::int64_t count) {
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i) {
    const auto [low, high] = scalar::philox(stream, first + i);
    std::memcpy(output + 2 * i * sizeof low, &low, sizeof low);
    std::memcpy(output + (2 * i + 1) * sizeof low, &high, sizeof high);
  }
}

}  // namespace

void write_counts(std::int64_t* output, std::int64_t first, std::int64_t step, std::int64_t count) {
  Vectorized<count_loop>::best()(output, first, step, count);
}

void write_random_blocks(std::byte* output, scalar::RandomStream stream, std::int64_t first, std::int64_t count) {
  Vectorized<random_loop>::best()(output, stream, first, count);
}

}  // namespace curium::detail::cpu
