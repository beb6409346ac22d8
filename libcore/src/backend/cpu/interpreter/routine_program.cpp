#include "backend/cpu/interpreter/routine_program.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "scalar/indexing.hpp"
#include "scalar/passes.hpp"

namespace curium::detail::cpu {
namespace {

constexpr std::size_t outlives_block = SIZE_MAX;

/// For each register, the last instruction that names it, if its value is made and used within one block.
std::vector<std::size_t> last_uses_of(const ScalarRoutine& routine) {
  constexpr std::size_t unseen = SIZE_MAX - 1;
  std::vector<std::size_t> last_uses(routine.registers.size(), unseen);
  std::fill_n(last_uses.begin(), routine.input_count, outlives_block);
  std::size_t block_start = 0;
  for (std::size_t position = 0; position < routine.instructions.size(); ++position) {
    const ScalarCode::Instruction& instruction = routine.instructions[position];
    const auto note = [&](std::size_t& last) {
      last = last >= block_start && last <= position ? position : outlives_block;
    };
    for (const int operand : instruction.operands) note(last_uses[operand]);
    if (instruction.target != ScalarCode::Instruction::no_target) {
      std::size_t& last = last_uses[instruction.target];
      last = last == unseen ? position : outlives_block;
    }
    if (instruction.ends_block()) block_start = position + 1;
  }
  std::ranges::replace(last_uses, unseen, outlives_block);
  return last_uses;
}

}  // namespace

RoutineProgram::RoutineProgram(const Kernel& kernel, const ScalarCall& call) : kernel_(kernel), call_(call) {
  for (const ScalarCode::Register& each : routine().registers)
    slot_bytes_ = std::max(slot_bytes_, bytes_of(lanes, each.dtype));
  const std::vector<std::size_t> last_uses = last_uses_of(routine());
  place_memories();
  place_registers(last_uses);
  operations_.reserve(routine().instructions.size());
  for (const auto& instruction : routine().instructions) operations_.push_back(operation_for(instruction, last_uses));
}

std::int64_t RoutineProgram::take_slots(std::int64_t count) {
  return std::exchange(frame_bytes_, frame_bytes_ + (count * slot_bytes_));
}

void RoutineProgram::place_memories() {
  for (std::size_t number = 0; const auto& [dtype, rank, local_length] : routine().memories) {
    Memory& memory = memories_.emplace_back();
    if (local_length > 0) {
      memory = {.first_slot = take_slots(local_length), .axes = {{local_length, slot_bytes_}}};
      continue;
    }
    const auto [access, first_axis] = call_.memories[number++];
    memory.first = kernel_.accesses[access].first();
    for (int axis = 0; axis < rank; ++axis) {
      const auto [length, stride] = std::bit_cast<MemoryAxis>(kernel_.constants[first_axis + axis]);
      memory.axes.push_back({length, bytes_of(stride, dtype)});
    }
  }
}

/// The temporaries of blocks share a few slots, which stay in cache.
void RoutineProgram::place_registers(const std::vector<std::size_t>& last_uses) {
  for (const std::size_t last : last_uses) slots_.push_back(last == outlives_block ? take_slots(1) : 0);
  std::vector<std::int64_t> free;
  for (std::size_t position = 0; position < routine().instructions.size(); ++position) {
    const auto& [kind, target, subject, detail, operands] = routine().instructions[position];
    const auto release = [&](int number) {
      if (last_uses[number] == position && std::ranges::count(free, slots_[number]) == 0)
        free.push_back(slots_[number]);
    };
    if (target != ScalarCode::Instruction::no_target && last_uses[target] != outlives_block) {
      if (free.empty()) free.push_back(take_slots(1));
      slots_[target] = free.back();
      free.pop_back();
      release(target);
    }
    std::ranges::for_each(operands, release);
  }
}

RoutineProgram::Operation RoutineProgram::operation_for(const ScalarCode::Instruction& instruction,
                                                        const std::vector<std::size_t>& last_uses) const {
  using Kind = ScalarCode::Instruction::Kind;
  const auto& [kind, target, subject, detail, operands] = instruction;
  Operation operation{&instruction};
  const auto set_target = [&](std::int64_t slot, DType dtype, bool is_shared) {
    operation.is_arithmetic = true;
    operation.target = slot;
    operation.bytes = bytes_of(lanes, dtype);
    operation.select = is_shared ? op_loop(Op::Where, dtype) : nullptr;
  };
  const auto set_register = [&](int number) {
    set_target(slots_[number], routine().type_of(number), last_uses[number] == outlives_block);
  };

  if (kind == Kind::Convert || kind == Kind::Apply) {
    const DType from = routine().type_of(operands.back());
    set_register(target);
    operation.loop =
        kind == Kind::Apply ? op_loop(static_cast<Op>(subject), from) : cast_loop(from, routine().type_of(target));
    std::ranges::transform(operands, operation.operands.begin(), [&](int operand) { return slots_[operand]; });
  } else if (instruction.is_access() && routine().memories[subject].local_length > 0) {
    // At a constant index, a local array's element is one more register.
    const auto& [dtype, rank, length] = routine().memories[subject];
    const std::optional<Scalar>& constant = routine().registers[operands[0]].constant;
    const std::int64_t index = constant ? scalar::from_start<std::int64_t>(constant->as<std::int64_t>(), length) : -1;
    if (scalar::is_outside<std::int64_t>(index, length)) return operation;
    const std::int64_t element = memories_[subject].first_slot + (index * slot_bytes_);
    kind == Kind::Load ? set_register(target) : set_target(element, dtype, true);
    operation.operands[0] = kind == Kind::Load ? element : slots_[operands[1]];
  }
  return operation;
}

void RoutineProgram::report(int failure, std::int64_t offender) const {
  if (has_reported_.exchange(true)) return;
  const auto [flag, launch] = std::bit_cast<scalar::ErrorTicket>(kernel_.constants[call_.ticket]);
  flag->failure = routine().first_failure + failure;
  flag->offender = offender;
  std::atomic_ref(flag->replay).store(launch, std::memory_order_release);
}

}  // namespace curium::detail::cpu
