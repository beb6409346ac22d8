// Typed code for one point of a kernel, with branches and loops. A language's front end emits it, as the gem does from
// a Ruby block.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "curium/dtype.hpp"
#include "curium/error.hpp"
#include "curium/scalar.hpp"

namespace curium {

struct ScalarCode {
  struct Register {
    DType dtype;
    std::optional<Scalar> constant = std::nullopt;  ///< if set, nothing may write the register
  };

  /// An array that the code indexes: one that each call is given, or one of a point's own.
  struct Memory {
    DType dtype;
    int rank = 1;
    int local_length = 0;  ///< if it is not 0, the array is local, and has one axis
  };

  /// The error of a point that fails, which then stops and gives zeros.
  struct Failure {
    ErrorKind kind;
    std::string text;
    std::optional<std::string> after_offender = std::nullopt;  ///< if set, it follows the offending value
  };

  struct Instruction {
    /// An access has an Int64 operand for each axis, which counts from the end if it is negative. An index that is out
    /// of range is the offender of failure `detail + axis`. The atomics give the element that was there.
    enum class Kind : std::uint8_t {
      Convert,                ///< the operand, in the target's type
      Apply,                  ///< the Op `subject`, of operands of one type
      Length,                 ///< of axis `detail` of memory `subject`
      Load,                   ///< an access to memory `subject`
      Store,                  ///< likewise, with the value last
      AtomicAdd,              ///< likewise, for real types of 32 and 64 bits
      AtomicMin,              ///< likewise
      AtomicMax,              ///< likewise
      AtomicCompareExchange,  ///< likewise, with the expected value and then the new one
      Check,                  ///< failure `detail` if a Bit is set; an Int64 offender may follow
      // Each block ends with one of these.
      Jump,    ///< to block `subject`
      Branch,  ///< to block `subject` if a Bit is set, else to block `detail`
      Return,  ///< an operand for each result, or none for zeros
    };
    static constexpr int kind_count = static_cast<int>(Kind::Return) + 1;
    static constexpr int no_target = -1;

    Kind kind;
    int target = no_target;  ///< the register that it sets
    int subject = 0;
    int detail = 0;
    std::vector<int> operands = {};  ///< registers

    bool is_access() const { return kind >= Kind::Load && kind <= Kind::AtomicCompareExchange; }
    bool is_atomic() const { return is_access() && kind >= Kind::AtomicAdd; }
    bool ends_block() const { return kind >= Kind::Jump; }
  };

  std::string name;  ///< for errors and profiles
  std::vector<Register> registers = {};
  int input_count = 0;                ///< the first so many registers start as the inputs
  std::vector<Memory> memories = {};  ///< the local ones come last
  std::vector<DType> results = {};
  std::vector<Failure> failures = {};
  /// Blocks are numbered in order, and the first is the entry. The CPU runs the lowest block that any point waits for,
  /// so it is fastest if a join follows its branches, and a loop's exit its body.
  std::vector<Instruction> instructions = {};
  /// If set, a failure raises nothing. One more result, a Bit, tells which points failed.
  bool marks_failures = false;
};

}  // namespace curium
