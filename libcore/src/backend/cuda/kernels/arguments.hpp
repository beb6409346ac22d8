// The parts of a generated kernel's one parameter, as the host writes them and the device reads them.
// Every field is a 64-bit word, so the host can lay out any rank by appending words.
#pragma once

#include "scalar/elements.hpp"

namespace curium::device {

using scalar::i64;

/// From this architecture on, generated kernels use programmatic dependent launch.
inline constexpr int least_dependent_launch_architecture = 90;

/// Only this one multiplies by warpgroups, and only in code that is compiled for no other.
inline constexpr int warpgroup_architecture = 90;

inline constexpr int warp_threads = 32;
inline constexpr int warpgroup_threads = 4 * warp_threads;
inline constexpr int block_threads = 256;

/// Elements per thread, where loads cannot be vectorised.
inline constexpr int spread_elements = 4;

/// Of a map's long lines, a block has parts of this many.
inline constexpr int band_lines = 4;

/// How an access moves from one component of a vector to the next.
enum class LoadPattern : scalar::u8 {
  Vectorized,     ///< by one element, from an address that is aligned to the vector
  Streamed,       ///< likewise, over what will not be read again
  Shifted,        ///< by one element, from any address
  FinelyShifted,  ///< likewise, with more loads and less arithmetic
  Reversed,
  Uniform,
  Strided,
  Staged,  ///< through a tile in shared memory
};

/// What becomes of the points that are left over when whole vectors have been taken.
enum class Tail : scalar::u8 {
  None,
  Overlapped,  ///< a last vector ends with them, and so repeats some of the one before
  Singly,
};

/// Whether the unrolled loop over a row needs a remainder loop.
enum class UnrollFit : scalar::u8 {
  Any,
  Even,  ///< none is left over
  One,   ///< one iteration covers the row; its last vector may pass the end
};

/// How a scatter treats two results for one position.
enum class Collision : scalar::u8 { Harmless, Add, Min, Max };

/// An axis of the loop nest, with the constants that turn a 31-bit division by its length into
/// a multiplication (Granlund and Montgomery).
struct Axis {
  i64 length;
  i64 multiplier;
  i64 shift;
};

struct Extent {
  i64 kept;                ///< points of the kept axes, which of a map is all of them
  i64 reduced;             ///< points of the reduced axes
  i64 chunk;               ///< reduced points that one block reduces
  i64 threads_per_output;  ///< how many ways a block of a reduction splits the chunk
  i64 run;                 ///< in a kernel for any lengths, the neighbouring points that a thread takes at its turn
  Axis width;              ///< of a reduction, the outputs of a block; of a map, the blocks along a line
  i64 partials;            ///< the address of a state for each chunk and output
  i64 arrivals;            ///< the address of counts of finished blocks
};

/// What a kernel for any lengths finds in the constant that holds an inner reduction's length.
struct InnerExtent {
  i64 length;
  int run;
  int threads;
};

// NOLINTBEGIN(*-avoid-c-arrays): NVRTC has no std::array

template <int Rank>
struct Access {
  i64 origin;  ///< the address of the first element, or for a Position step, its position
  i64 strides[Rank];
};

struct Constant {
  i64 words[2];
};

template <int Rank, int Accesses, int Constants>
struct Arguments {
  Extent extent;
  Axis axes[Rank];
  Access<Rank> accesses[Accesses];
  Constant constants[Constants + 1];  ///< one spare, since an array cannot be empty
};

// NOLINTEND(*-avoid-c-arrays)

}  // namespace curium::device
