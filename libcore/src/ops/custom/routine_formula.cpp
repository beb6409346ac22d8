#include "ops/custom/routine_formula.hpp"

#include <optional>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/elementwise.hpp"
#include "curium/functions.hpp"
#include "curium/shaping.hpp"
#include "graph/build.hpp"
#include "ops/custom/snippet_call.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

class FormulaBuilder {
 public:
  using Instruction = ScalarCode::Instruction;
  using Kind = Instruction::Kind;

  FormulaBuilder(const ScalarRoutine& routine, std::span<const Operand> inputs, std::span<const Operand> memories,
                 const Dims& shape)
      : routine_(routine),
        memories_(memories),
        shape_(shape),
        engine_(engine_of(*first_array(inputs))),
        registers_(routine.registers.size()),
        reached_(routine.block_starts.size()),
        results_(routine.results.size()),
        active_(everywhere(1, DType::Bit)) {
    for (int number = 0; number < std::ssize(registers_); ++number) {
      const auto& [dtype, constant] = routine.registers[number];
      if (constant) registers_[number] = everywhere(*constant, dtype);
      if (number >= routine.input_count) continue;
      const Array* const array = inputs[number].array();
      registers_[number] =
          array != nullptr ? broadcast_to(array->cast(dtype), shape) : everywhere(*inputs[number].scalar(), dtype);
    }
    for (const ScalarCode::Memory& memory : routine.memories) locals_.emplace_back(memory.local_length);
  }

  std::vector<Array> build() {
    for (const Instruction& instruction : routine_.instructions) {
      if (block_ == 0 || reached_[block_]) run(instruction);
      if (instruction.ends_block() && ++block_ < reached_.size()) active_ = reached_[block_].value_or(active_);
    }
    std::vector<Array> results;
    results.reserve(results_.size());
    for (std::size_t index = 0; index < results_.size(); ++index)
      results.push_back(value_in(results_[index], routine_.results[index]));
    return results;
  }

 private:
  using Cell = std::optional<Array>;

  Array everywhere(const Scalar& number, DType dtype) const {
    return broadcast_to(array_of(constant_node(engine_, to_element(number, dtype), dtype, {})), shape_);
  }

  Array value_in(const Cell& cell, DType dtype) const { return cell ? *cell : everywhere(0, dtype); }
  Array value_of(int number) const { return value_in(registers_[number], routine_.type_of(number)); }

  static void assign(Cell& cell, const Array& value, const Array& mask) {
    cell = cell ? where(mask, value, *cell) : value;
  }

  void reach(int block, const Array& mask) {
    auto& reached = reached_[block];
    reached = reached ? *reached | mask : mask;
  }

  void run(const Instruction& instruction) {
    const auto& [kind, target, subject, detail, operands] = instruction;
    switch (kind) {
      case Kind::Check: return;
      case Kind::Store: return store(instruction);
      case Kind::Jump: return reach(subject, active_);
      case Kind::Branch:
        reach(subject, active_ & value_of(operands[0]));
        return reach(detail, active_ & ~value_of(operands[0]));
      case Kind::Return:
        for (std::size_t index = 0; index < operands.size(); ++index)
          assign(results_[index], value_of(operands[index]), active_);
        return;
      default: return assign(registers_[target], computed(instruction), active_);
    }
  }

  Array computed(const Instruction& instruction) const {
    const auto& [kind, target, subject, detail, operands] = instruction;
    if (kind == Kind::Convert) return value_of(operands[0]).cast(routine_.type_of(target));
    if (kind == Kind::Length) return everywhere(memories_[subject].array()->shape()[detail], DType::Int64);
    if (kind == Kind::Apply) return applied_to(static_cast<Op>(subject), operands);
    return subject < std::ssize(memories_) ? gathered(instruction) : selected(instruction);
  }

  Array applied_to(Op op, std::span<const int> registers) const {
    std::vector<Operand> operands;
    for (const int number : registers) {
      // A branch that is not taken may have a derivative of NaN, which must not reach its operands.
      const Array value = value_of(number);
      operands.emplace_back(block_ > 0 && is_taped(value) ? where(active_, value, stop_gradient(value)) : value);
    }
    if (is_any_taped(operands)) return apply_op(op, operands);
    std::vector<NodeView> views;  // `apply_op` would check a divisor at points that never divide
    views.reserve(operands.size());
    for (const Operand& operand : operands) views.push_back(node_view(*operand.array()));
    return array_of(apply_node(op, views));
  }

  Array index_along(std::int64_t length, int number) const {
    const Array index = value_of(number);
    return minimum(maximum(where(index < 0, index + length, index), 0), length - 1);
  }

  Array gathered(const Instruction& load) const {
    const Array& memory = *memories_[load.subject].array();
    if (memory.size() == 0) return everywhere(0, memory.dtype());
    Array position = everywhere(0, DType::Int64);
    for (std::size_t axis = 0; axis < memory.rank(); ++axis)
      position = position * memory.shape()[axis] + index_along(memory.shape()[axis], load.operands[axis]);
    return reshape(flatten(memory)[{flatten(position)}], shape_);
  }

  /// Calls `visit(element, mask)` for each element of a local memory that the index may name.
  void for_each_candidate(const Instruction& access, const auto& visit) const {
    const std::int64_t length = routine_.memories[access.subject].local_length;
    if (const std::optional<Scalar>& constant = routine_.registers[access.operands[0]].constant)
      return visit(((constant->as<std::int64_t>() % length) + length) % length, active_);
    const Array index = index_along(length, access.operands[0]);
    for (std::int64_t element = 0; element < length; ++element) visit(element, active_ & (index == element));
  }

  Array selected(const Instruction& load) const {
    const DType dtype = routine_.type_of(load.target);
    Cell value;
    for_each_candidate(load, [&](std::int64_t element, const Array& mask) {
      assign(value, value_in(locals_[load.subject][element], dtype), mask);
    });
    return value_in(value, dtype);
  }

  void store(const Instruction& store) {
    for_each_candidate(store, [&](std::int64_t element, const Array& mask) {
      assign(locals_[store.subject][element], value_of(store.operands[1]), mask);
    });
  }

  const ScalarRoutine& routine_;
  std::span<const Operand> memories_;
  Dims shape_;
  Engine& engine_;
  std::vector<Cell> registers_;
  std::vector<std::vector<Cell>> locals_;  ///< for each memory
  std::vector<Cell> reached_;              ///< for each block but the first, the points that get there
  std::vector<Cell> results_;
  std::size_t block_ = 0;
  Array active_;
};

}  // namespace

std::vector<Array> formulas_of(const ScalarRoutine& routine, std::span<const Operand> inputs,
                               std::span<const Operand> memories, const Dims& shape) {
  if (routine.has_loop) fail_derivative(message("{}, which has a loop,", routine.name));
  return FormulaBuilder(routine, inputs, memories, shape).build();
}

}  // namespace curium::detail
