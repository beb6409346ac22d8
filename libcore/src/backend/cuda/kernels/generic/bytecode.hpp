// What the host hands to the generic kernels, which learn their types and operations at launch.
#pragma once

#include "backend/cuda/kernels/arguments.hpp"
#include "scalar/passes.hpp"

namespace curium::device {

using scalar::u16;
using scalar::u8;

/// Names one case of a generated switch: an operation, a reducer, a collision or a target type, with a DType.
constexpr u16 code_of(int what, int dtype) { return static_cast<u16>(what * 16 + dtype); }

/// The values that a thread can hold at once. They keep its stack within the 1 KiB that the driver sets aside anyway.
inline constexpr int register_count = 28;
inline constexpr int max_interpreted_rank = 22;
inline constexpr int max_inner_reductions = 8;

// NOLINTBEGIN(*-avoid-c-arrays): NVRTC has no std::array
struct alignas(8) Instruction {
  enum class Kind : u8 {
    // `operand` is an access.
    Load,
    Position,
    Random,  ///< from the stream in input 0
    Gather,  ///< at the position in input 0
    Store,   ///< input 0
    // `operand` is a constant.
    Constant,
    // `operand` is a code.
    Cast,
    Apply,
    Scatter,  ///< input 0 to the output, at the position in input 1
  };

  Kind kind;
  u8 target;  ///< a register, as the inputs are
  u8 inputs[3];
  u8 bytes;  ///< of the element that is moved
  u16 operand;
};

/// A run of instructions, and what becomes of the value that it leaves at each point.
struct Subprogram {
  u16 first;
  u16 end;
  u16 reducer;  ///< a code
  u16 place;    ///< of the kernel's own reduction, its output's access; of an inner one, its InnerExtent's constant
  u8 result;    ///< a register
  u8 dtype;     ///< of the reduction's result
  u8 bytes;
};

/// The head of a program. The words of an Arguments follow it, and then the instructions.
struct alignas(8) Bytecode {
  enum class Skeleton : u8 { Map, MapRows, ReduceRows, ReduceColumns };

  Skeleton skeleton;
  u8 rank;
  u8 kept_rank;
  u8 outer_rank;
  u8 inner_count;
  u16 accesses;
  u16 constants;
  Subprogram own;
  Subprogram inner[max_inner_reductions];  ///< the result of each stays in the register of its number
};

/// The interpreter's one parameter. A program that does not fit in it lies in device memory.
struct BytecodeParameter {
  const Bytecode* elsewhere;
  i64 words[255];
};
// NOLINTEND(*-avoid-c-arrays)

struct AnyScanPass {
  scalar::ScanPass pass;
  u16 reducer;  ///< a code
  u8 dtype;
};

/// One pass of a stable sort of rows, which merges each `ways` neighbouring runs of positions.
struct AnySortPass {
  const void* elements;
  const int* order;  ///< null in the first pass
  int* new_order;
  void* sorted;  ///< if set, the pass writes the elements here, and no order
  int size;
  int length;
  int run;
  int ways;
  bool keeps_ties;  ///< as a sort that gives positions does
  u8 dtype;
};

}  // namespace curium::device
