// What each pass of device/algorithms.hpp reads and writes. The GPU's kernels take these as they are.
#pragma once

#include "scalar/elements.hpp"

namespace curium::scalar {

/// A dense array of shape [outer, length, inner], as lines along its middle axis.
struct Lines {
  i64 outer;
  i64 length;
  i64 inner;

  i64 size() const { return outer * length * inner; }
};

/// Reduces each chunk of each line. `totals` holds the reducer's States, in shape [outer, chunks, inner].
///
/// With no `results`, the pass writes each chunk's own total. Otherwise it writes the running results,
/// and starts every chunk but a line's first from the total before it, which must by then be a running one.
struct ScanPass {
  const void* source;
  void* results;
  void* totals;
  Lines lines;
  i64 chunk;
  void* tile_states = nullptr;  ///< if set, scratch memory with which it writes the running results with no totals

  i64 chunks() const { return (lines.length + chunk - 1) / chunk; }
};

/// Lists the positions of a mask's set elements.
struct SelectPass {
  const Bit* mask;
  const i64* counts;  ///< for each chunk, how many are set up to its end
  void* positions;
  i64 size;
  i64 chunk;

  i64 chunks() const { return (size + chunk - 1) / chunk; }
};

/// Finds where each value would go among sorted elements of its own type.
struct SearchPass {
  const void* sorted;
  i64 length;
  const void* values;
  void* positions;
  i64 size;
  bool after_equal;
};

/// Counts the integers of each chunk, which all name one of `bins`.
struct CountPass {
  /// As many counts as fit in a block's shared memory, or a core's L1 cache.
  static constexpr int max_bins = 8192;

  const void* source;
  u32* counts;  ///< in shape [chunks, bins]
  i64 size;
  i64 chunk;
  i64 bins;

  i64 chunks() const { return (size + chunk - 1) / chunk; }
};

/// Where a replay tells the host that one of its checks has failed.
struct ErrorFlag {
  i64 failure;   ///< which check it was
  i64 offender;  ///< the value that failed it
  i64 replay;    ///< the replay's number, which is written last
};

/// What a launch of scalar code needs to set an error flag. Launches are numbered among the replays.
struct ErrorTicket {
  ErrorFlag* flag;
  i64 launch;
};

/// Puts a replay's message, which holds what changes from call to call, where its kernels read it.
struct DeliveryPass {
  static constexpr int max_words = 64;

  u64* destination;
  i64 count;
  /// If set, the words are the next message of this ring in host memory, and `*received` counts those.
  const u64* ring = nullptr;
  i64 slots = 0;
  i64* received = nullptr;
  u64 words[max_words] = {};  // NOLINT(*-avoid-c-arrays): NVRTC has no std::array
};

/// Copies between the memory that a graph is bound to and addresses in a message, and reports a failed check.
struct ExchangePass {
  static constexpr int max_moves = 24;
  static constexpr int piece_bytes = 16;

  /// Both addresses are aligned to a piece.
  struct Move {
    void* staged;
    void* const* outside;
    i64 bytes;

    i64 pieces() const { return (bytes + piece_bytes - 1) / piece_bytes; }
  };

  /// A part of a message.
  struct Report {
    ErrorFlag* flag;
    i64 replay;
  };

  Move moves[max_moves] = {};  // NOLINT(*-avoid-c-arrays): NVRTC has no std::array
  int move_count = 0;
  bool is_outward = false;

  /// If set, and `*failure` is not 0, its error flag is set.
  const Report* report = nullptr;
  const i64* failure = nullptr;
  const i64* offender = nullptr;
};

}  // namespace curium::scalar
