// The backward pass of attention, for the host that starts it and for the kernel.
#pragma once

#include "backend/cuda/kernels/arguments.hpp"
#include "backend/cuda/kernels/networks/attention_pass.hpp"
#include "backend/cuda/kernels/tensor_cores/panels.hpp"

// NOLINTBEGIN(*-avoid-c-arrays): NVRTC has no std::array
namespace curium::device {

/// Whose rows a launch gives the cotangents of. The queries' comes first.
enum class Side : scalar::u8 { Queries, Keys };

/// A block has a panel of rows for each of so many warpgroups, and one more warpgroup that only copies.
inline constexpr int backward_warpgroups = 2;
inline constexpr int backward_computing_threads = backward_warpgroups * warpgroup_threads;
inline constexpr int backward_block_threads = backward_computing_threads + warpgroup_threads;
inline constexpr int rows_per_backward_block = backward_warpgroups * panel_side;

/// What the queries' launch leaves for the keys', about a panel of queries.
struct alignas(16) QueryTerms {
  float log_total[panel_side];
  /// The weights' sum, as a power of 2. It is 1, unless huge terms of a mask have rounded `log_total`.
  float excess[panel_side];
  /// The mean of the weights' cotangents, under the weights.
  float centre[panel_side];
};

/// A block's shared memory. Each side has two arrays: queries and the output's cotangents, or keys and values.
template <int Panels>
struct BackwardTiles {
  static constexpr int stages = Panels == 1 ? 8 : 4;
  static constexpr int stage_of(unsigned tile) { return static_cast<int>(tile % stages); }

  Panel own[backward_warpgroups][2][Panels];
  Panel other[stages][2][Panels];
  QueryTerms terms[stages];
  scalar::u64 own_landed;
  scalar::u64 landed[stages];
  scalar::u64 released[stages];
};

struct AttentionBackwardPass {
  PanelMap maps[2][2];  ///< for each side, of its two arrays
  AttentionPass forward;
  HeadRows of_output;
  HeadRows of_query;
  HeadRows of_key;
  HeadRows of_value;
  QueryTerms* terms;  ///< [batch, heads, panels of queries]
  int all_heads;      ///< of the whole batch
};

}  // namespace curium::device
// NOLINTEND(*-avoid-c-arrays)
