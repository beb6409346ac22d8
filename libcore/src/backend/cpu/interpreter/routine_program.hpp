#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "backend/cpu/kernels/loops.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cpu {

/// A kernel's scalar routine, with a loop for each instruction and a slot of memory for each register. The threads
/// share it.
class RoutineProgram {
 public:
  /// The points that run together, as a GPU's warp does. A word has a bit for each.
  static constexpr std::int64_t lanes = 64;

  /// How an instruction sets its target. The offsets are of slots.
  struct Operation {
    const ScalarCode::Instruction* instruction;
    bool is_arithmetic = false;  ///< `loop` does its work, or if that is null, a copy of the first operand
    MapLoop loop = nullptr;
    MapLoop select = nullptr;  ///< if set, lanes that wait in other blocks may need what the target holds
    std::int64_t bytes = 0;    ///< of the target, for all lanes
    std::int64_t target = 0;
    std::array<std::int64_t, max_arity> operands = {};
  };

  RoutineProgram(const Kernel& kernel, const ScalarCall& call);

  const ScalarRoutine& routine() const { return *call_.routine; }
  const Operation* block(std::size_t number) const { return &operations_[routine().block_starts[number]]; }

  std::int64_t slot_bytes() const { return slot_bytes_; }
  std::int64_t frame_bytes() const { return frame_bytes_; }
  std::int64_t slot_of(int register_number) const { return slots_[register_number]; }

  /// A memory's elements. A local one has a slot for each, from the offset `first_slot` on.
  struct Memory {
    std::byte* first = nullptr;
    std::int64_t first_slot = 0;
    std::vector<MemoryAxis> axes = {};  ///< with strides in bytes
  };
  const Memory& memory(int number) const { return memories_[number]; }

  /// Sets the launch's error flag, unless another point has.
  void report(int failure, std::int64_t offender) const;

 private:
  std::int64_t take_slots(std::int64_t count);
  void place_memories();
  void place_registers(const std::vector<std::size_t>& last_uses);
  Operation operation_for(const ScalarCode::Instruction& instruction, const std::vector<std::size_t>& last_uses) const;

  const Kernel& kernel_;
  const ScalarCall& call_;
  std::int64_t slot_bytes_ = lanes * sizeof(std::int64_t);
  std::int64_t frame_bytes_ = 0;
  std::vector<std::int64_t> slots_;
  std::vector<Memory> memories_;
  std::vector<Operation> operations_;
  mutable std::atomic<bool> has_reported_ = false;
};

}  // namespace curium::detail::cpu
