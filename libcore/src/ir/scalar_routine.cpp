#include "ir/scalar_routine.hpp"

#include <algorithm>
#include <span>

#include "support/digest.hpp"
#include "support/message.hpp"
#include "types/op_rules.hpp"

namespace curium::detail {
namespace {

class CodeChecker {
 public:
  using Instruction = ScalarCode::Instruction;
  using Kind = Instruction::Kind;

  explicit CodeChecker(const ScalarRoutine& routine) : code_(routine) {}

  void check_declarations() const {
    require(code_.input_count >= 0 && code_.input_count <= std::ssize(code_.registers), "its inputs are no registers");
    require(std::ranges::none_of(std::span(code_.registers).first(code_.input_count),
                                 [](const auto& input) { return input.constant.has_value(); }),
            "an input is a constant");
    require(!code_.instructions.empty() && code_.instructions.back().ends_block(), "its last block has no end");
    std::int64_t axes = 0;
    std::int64_t local_elements = 0;
    for (const auto& [dtype, rank, local_length] : code_.memories) {
      require(rank >= 0 && local_length >= 0 && (local_length == 0 || rank == 1), "a memory has a bad rank or length");
      require(local_length > 0 || local_elements == 0, "a local memory comes before another");
      axes += local_length == 0 ? std::max(rank, 1) : 0;
      local_elements += local_length;
    }
    limit(code_.input_count, ScalarRoutine::max_inputs, "arguments and captured numbers");
    limit(std::ssize(code_.results), ScalarRoutine::max_results, "results");
    limit(axes, ScalarRoutine::max_given_axes, "axes in the arrays that it indexes");
    limit(local_elements, ScalarRoutine::max_local_elements, "elements in local arrays");
  }

  void check(const Instruction& instruction) const {
    const auto& [kind, target, subject, detail, operands] = instruction;
    for (const int operand : operands) require(is_in(code_.registers, operand), "an operand is no register");
    const std::optional<DType> type = check_operands(instruction);
    if (!type) return require(target == Instruction::no_target, "an instruction with no value has a target");
    require(is_in(code_.registers, target) && !code_.registers[target].constant, "a target is no variable register");
    require(code_.type_of(target) == *type, "a target has the wrong type");
  }

 private:
  static bool is_in(const auto& list, std::int64_t index) { return index >= 0 && index < std::ssize(list); }

  void require(bool holds, std::string_view fault) const {
    if (!holds) fail<ArgumentError>("{}: the scalar code is ill formed: {}", code_.name, fault);
  }

  void limit(std::int64_t count, std::int64_t most, std::string_view what) const {
    if (count > most) fail<ArgumentError>("{}: a kernel may have {} {}, not {}", code_.name, most, what, count);
  }

  void expect(const Instruction& instruction, const std::vector<DType>& types) const {
    require(std::ranges::equal(instruction.operands, types, {}, [&](int operand) { return code_.type_of(operand); }),
            "an instruction has the wrong operands");
  }

  /// Gives the type of the instruction's value, if it has one.
  std::optional<DType> check_operands(const Instruction& instruction) const {
    const auto& [kind, target, subject, detail, operands] = instruction;
    switch (kind) {
      case Kind::Convert:
        require(operands.size() == 1 && is_in(code_.registers, target), "a conversion lacks a register");
        require(is_complex(code_.type_of(target)) || !is_complex(code_.type_of(operands[0])),
                "a conversion drops an imaginary part");
        return code_.type_of(target);
      case Kind::Apply: return check_operation(instruction);
      case Kind::Length:
        expect(instruction, {});
        require(is_in(code_.is_written, subject) && detail >= 0 && detail < code_.memories[subject].rank,
                "a length is of no axis");
        return DType::Int64;
      case Kind::Check:
        expect(instruction, operands.size() == 1 ? std::vector{DType::Bit} : std::vector{DType::Bit, DType::Int64});
        require(is_in(code_.failures, detail), "a check names no failure");
        return std::nullopt;
      case Kind::Jump:
      case Kind::Branch:
        expect(instruction, std::vector(kind == Kind::Branch ? 1 : 0, DType::Bit));
        require(is_in(code_.block_starts, subject) && is_in(code_.block_starts, detail), "a jump leads to no block");
        return std::nullopt;
      case Kind::Return:
        if (!operands.empty()) expect(instruction, code_.results);
        return std::nullopt;
      default: return check_access(instruction);
    }
  }

  DType check_operation(const Instruction& instruction) const {
    require(is_in(op_rules, instruction.subject) && !instruction.operands.empty(), "an operation is unknown");
    const OpRule& rule = op_rules.at(instruction.subject);
    const DType type = code_.type_of(instruction.operands.back());
    std::vector types(rule.arity, type);
    if (is_mask(rule.op, 0)) types.front() = DType::Bit;
    expect(instruction, types);
    require(accepts(rule.domain, type), "an operation does not take its operands' type");
    return result_type(rule.op, type);
  }

  std::optional<DType> check_access(const Instruction& instruction) const {
    require(is_in(code_.memories, instruction.subject), "an access names no memory");
    const auto& [dtype, rank, local_length] = code_.memories[instruction.subject];
    std::vector types(rank, DType::Int64);
    if (instruction.kind != Kind::Load) types.push_back(dtype);
    if (instruction.kind == Kind::AtomicCompareExchange) types.push_back(dtype);
    expect(instruction, types);
    require(
        rank == 0 || (instruction.detail >= 0 && is_in(code_.failures, std::int64_t{instruction.detail} + rank - 1)),
        "an access lacks a failure for each axis");
    require(!instruction.is_atomic() || (local_length == 0 && !is_complex(dtype) && size_of(dtype) >= 4),
            "an atomic is not for that memory");
    return instruction.kind == Kind::Store ? std::nullopt : std::optional(dtype);
  }

  const ScalarRoutine& code_;
};

std::uint64_t digest_of_routine(const ScalarRoutine& routine) {
  Digest digest;
  digest.add(routine.input_count, routine.outputs, routine.marks_failures, routine.may_raise());
  for (std::size_t number = 0; number < routine.registers.size(); ++number) {
    const auto& [dtype, constant] = routine.registers[number];
    digest.add(dtype, constant.has_value(), routine.constants[number].bytes);
  }
  for (const auto& [dtype, rank, local_length] : routine.memories) digest.add(dtype, rank, local_length);
  for (const auto& [kind, target, subject, detail, operands] : routine.instructions)
    digest.add(kind, target, subject, detail, operands);
  return digest.value();
}

}  // namespace

ScalarRoutine::ScalarRoutine(ScalarCode code) : ScalarCode(std::move(code)), outputs(results) {
  using Kind = Instruction::Kind;
  const CodeChecker checker(*this);
  checker.check_declarations();
  if (marks_failures) outputs.push_back(DType::Bit);
  for (const auto& [dtype, constant] : registers)
    constants.push_back(constant ? to_element(*constant, dtype) : Element());
  is_written.resize(std::ranges::count(memories, 0, &Memory::local_length));
  for (std::size_t position = 0; position < instructions.size(); ++position) {
    if (position == 0 || instructions[position - 1].ends_block()) block_starts.push_back(position);
  }

  constexpr std::size_t most_cheap_instructions = 12;
  is_costly = instructions.size() > most_cheap_instructions;
  int block = 0;
  for (const Instruction& instruction : instructions) {
    checker.check(instruction);
    const auto& [kind, target, subject, detail, operands] = instruction;
    if (instruction.is_access() && kind != Kind::Load && subject < std::ssize(is_written)) is_written[subject] = true;
    has_loop |=
        (kind == Kind::Jump && subject <= block) || (kind == Kind::Branch && std::min(subject, detail) <= block);
    is_costly |=
        has_loop || instruction.is_access() || (kind == Kind::Apply && op_rules.at(subject).cost == Cost::Costly);
    block += instruction.ends_block() ? 1 : 0;
  }
  digest = digest_of_routine(*this);
}

}  // namespace curium::detail
