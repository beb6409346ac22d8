#pragma once

#include <cstdint>

namespace curium::detail {

/// How devices differ, for the layers above the back ends. Those ask here, and never which device it is.
struct Capabilities {
  /// Its buffers are the host's own memory, from the heap or from fresh pages.
  bool has_host_memory = false;
  /// Its work goes on after the command that started it has been submitted.
  bool is_asynchronous = false;
  /// A pass over this many points takes about as long as the host takes to start one.
  std::int64_t points_per_launch = 1;

  /// The work on a result of up to this size takes less time than the host needs to release it by itself.
  std::int64_t most_small_bytes = 16 << 10;

  /// A kernel may compute a reduction that it reads: see Kernel::inner_reductions.
  bool nests_reductions = false;
  /// Reductions of one source may share a pass: see Kernel::siblings.
  bool fuses_sibling_reductions = false;
  /// A large reduction over alternating axes is faster in two stages.
  bool stages_reductions = false;

  /// A scatter writes its points in order, and so takes every Scatter::Collision.
  bool scatters_in_order = false;
  /// Backend::blas takes integer types.
  bool has_integer_gemm = false;
  /// Its BLAS sums products of half types into SFloat results, and of Int8 into Int32: see Gemm::result_type.
  bool has_widening_gemm = false;

  /// Its products of half types are several times as fast where every length is a multiple of 16 bytes.
  bool prefers_aligned_rows = false;

  /// Its BLAS adds a bias as it multiplies: see Gemm::bias.
  bool has_biased_gemm = false;

  /// Its Networks have plans for convolution, attention and normalisation.
  bool has_network_plans = false;
  /// It runs users' CUDA C++: snippets and programs.
  bool runs_cuda_source = false;

  /// Its Communicator adds as it moves: see Transfer::Kind.
  bool sums_across_ranks = false;

  /// Commands that are bound to their addresses start sooner together: see Backend::make_graph.
  bool launches_graphs = false;
};

}  // namespace curium::detail
