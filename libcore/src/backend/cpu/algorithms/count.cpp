#include "backend/cpu/algorithms/count.hpp"

#include <algorithm>
#include <array>

#include "backend/cpu/runtime/share_out.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cpu {
namespace {

/// It counts on its own stack, since the counts of neighbouring chunks may share a cache line.
template <class T>
void count_chunk(const CountPass& pass, std::int64_t chunk) {
  const auto* const source = static_cast<const T*>(pass.source);
  const std::int64_t end = std::min(pass.size, (chunk + 1) * pass.chunk);
  std::array<std::uint32_t, CountPass::max_bins> counts;
  std::fill_n(counts.begin(), pass.bins, 0);
  for (std::int64_t at = chunk * pass.chunk; at < end; ++at) ++counts[source[at]];
  std::copy_n(counts.begin(), pass.bins, pass.counts + chunk * pass.bins);
}

}  // namespace

void run_count(DType dtype, const CountPass& pass, ThreadPool& pool) {
  dispatch(dtype, [&]<DType Type>() {
    if constexpr (is_integer(Type)) {
      share_out(pool, pass.chunks(), pass.chunk,
                [&](std::int64_t chunk) { count_chunk<ElementOf<Type>>(pass, chunk); });
    }
  });
}

}  // namespace curium::detail::cpu
