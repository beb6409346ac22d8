#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "curium.h"

namespace curium::calls {

/// What the samples' handles refer to. The arrays are of DFloat, and stored, unless they say otherwise.
enum class Object : std::uint8_t {
  Vector,      ///< 6 elements
  Doubled,     ///< pending on Vector
  Middle,      ///< a view of 4 of Vector's
  Picked,      ///< a view of Vector through Positions
  Permuted,    ///< a view of Vector through Pivots, which repeats no element
  Matrix,      ///< 4 by 4, symmetric and positive definite
  Transposed,  ///< a view of Matrix
  Totals,      ///< pending sums of Matrix's rows
  Centred,     ///< pending: Matrix less Totals
  Wide,        ///< 2 by 3
  Single,      ///< one element
  Ascending,   ///< 4 elements, pending
  Positions,   ///< 4 of Int32, of which two are the same
  Pivots,      ///< 1 to 4, of Int32
  Integers,    ///< 4 by 4, of Int32
  Mask,        ///< 6 of Bit, pending
  Complex,     ///< 4 by 4, of DComplex, pending
  Deep,        ///< of more axes than a shape holds without allocating
  Large,       ///< of enough SFloats for several threads
  Unwritten,   ///< 6 elements
  Zeros,       ///< 6 elements
  Counter,     ///< one of Int32
  Starts,      ///< 0 and 1, of Int32
  Exported,    ///< 6 elements
  Pinned,      ///< 6 elements on the CPU

  Scope,  ///< this and the rest are no arrays
  OtherScope,
  Stream,
  Event,
  Generator,
  Profile,
  Program,  ///< in CUDA C++ for a GPU, and in OpenCL C for the CPU
  Kernel,   ///< (double const*, double*, int)
  ElementwiseKernel,
  ReductionKernel,
  Negation,   ///< a scalar kernel of one DFloat
  Numbering,  ///< a scalar kernel that stores each index in an array of DFloat
  Trace,      ///< open, of Vector, and with no call made
  Recording,  ///< of Vector times a parameter
  Tape,       ///< open, of Vector
  DoneTape,   ///< of the sum of Vector, which has gone backward
  Archive,    ///< a .safetensors file with the array "vector"
  Sparse,     ///< of Matrix
  Diagonal,   ///< a sparse matrix of Ascending
  Solver,     ///< conjugate gradients on Sparse, with no step made
  DoneSolver,
  World,      ///< of one
  Partition,  ///< of 4 rows
};

constexpr bool is_array(Object object) { return object < Object::Scope; }

/// Makes each object when it is first asked for, and releases them all at its end. It seeds the process's stream.
class Objects {
 public:
  explicit Objects(curium_device device);
  ~Objects();
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  curium_device device() const { return device_; }
  curium_handle operator[](Object object);
  const std::map<Object, curium_handle>& made() const { return made_; }

 private:
  curium_handle make_array(Object object);
  curium_handle make_other(Object object);
  curium_recording record_scaling();
  curium_tape differentiate_sum();
  curium_solver solver(bool is_done);
  curium_partition partition();
  static curium_scalar_kernel scalar_kernel(Object object);

  curium_device device_;
  std::map<Object, curium_handle> made_;
};

/// The path of a file in a folder that lasts as long as the process. It has "program.cl", "matrix.mtx", and "vector" as
/// .npy and .safetensors.
std::string scratch_path(const std::string& name);

extern const char* const opencl_source;

}  // namespace curium::calls
