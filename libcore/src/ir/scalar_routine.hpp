// Scalar code that has been checked, and its place in a kernel.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "curium/scalar_code.hpp"
#include "types/element_types.hpp"

namespace curium::detail {

struct ScalarRoutine : ScalarCode {
  /// These bound a kernel's parameter, and a thread's stack.
  static constexpr int max_inputs = 96;
  static constexpr int max_results = 16;
  static constexpr int max_given_axes = 64;
  static constexpr int max_local_elements = 4096;

  /// Throws ArgumentError for code that is ill formed.
  explicit ScalarRoutine(ScalarCode code);

  DType type_of(int register_number) const { return registers[register_number].dtype; }
  /// Whether a failure needs an error flag.
  bool may_raise() const { return !failures.empty() && !marks_failures; }

  std::vector<Element> constants;         ///< for each register, if it is one
  std::vector<std::size_t> block_starts;  ///< positions among the instructions
  std::vector<DType> outputs;             ///< the results, and the mark of a failure
  std::vector<bool> is_written;           ///< for each memory that is not local
  bool has_loop = false;
  bool is_costly = false;
  std::uint64_t digest = 0;        ///< of all but its texts
  std::int64_t first_failure = 0;  ///< the number by which an error flag names failure 0
};

/// One axis of a memory, as a constant holds it.
struct MemoryAxis {
  std::int64_t length;
  std::int64_t stride;
};

/// A routine in a kernel.
struct ScalarCall {
  struct Memory {
    std::uint16_t access;
    std::uint16_t first_axis;  ///< a constant, which those of the other axes follow
  };

  std::shared_ptr<const ScalarRoutine> routine;
  std::vector<std::uint16_t> inputs;  ///< steps
  std::vector<Memory> memories = {};
  bool has_wide_offsets = false;  ///< an offset into a memory may need more than 32 bits
  /// If it may raise: the constant that is given a scalar::ErrorTicket at each launch. The next has `first_failure`.
  std::uint16_t ticket = 0;
};

}  // namespace curium::detail
