#include "backend/cuda/codegen/routine_source.hpp"

#include <array>
#include <bit>

#include "backend/cuda/codegen/routine_bounds.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {
namespace {

/// A narrow index is widened only once it has failed, or the compiler would do that before each check.
constexpr std::string_view routine_pattern = R"(
struct Results{0} {{{1} }};

__forceinline__ Results{0} routine{0}(const Nest::Arguments& in{2}) {{
  int failure;
  i64 offender = 0;
  i32 i32_index;
{3}{4}outside_i32:
  offender = i32_index;
failed:
{5}}}
)";

constexpr std::string_view index_pattern = R"(    const {4} index{0} = {5};
    if (is_outside<{4}>(index{0}, {2})) {{ failure = {3}; {6} = r{1}; goto {7}; }}
)";

/// Registers become variables and blocks become labels. The compiler finds the loops again.
class RoutineWriter {
 public:
  using Instruction = ScalarCode::Instruction;
  using Kind = Instruction::Kind;

  RoutineWriter(const Kernel& kernel, const ScalarCall& call)
      : call_(call), routine_(*call.routine), bounds_(kernel, call) {}

  std::string source(std::size_t slot) && {
    std::string members;
    for (std::size_t index = 0; const DType dtype : routine_.outputs)
      members += message(" {} result{};", element_type_name(dtype), index++);
    std::string parameters;
    for (int input = 0; input < routine_.input_count; ++input) parameters += message(", {} r{}", type_of(input), input);
    const std::string variables = declarations();
    return message(routine_pattern, slot, members, parameters, variables, blocks(), failure());
  }

 private:
  std::string_view type_of(int number) const { return element_type_name(routine_.type_of(number)); }

  std::string declarations() const {
    std::string text;
    for (int input = 0; input < routine_.input_count; ++input) {
      if (bounds_.is_narrow(input)) text += message("  r{0} = i32(r{0});\n", input);
    }
    for (int number = routine_.input_count; number < std::ssize(routine_.registers); ++number) {
      const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(routine_.constants[number]);
      text += routine_.registers[number].constant
                  ? message("  {0} r{1} = constant<{0}>({{{{i64({2:#x}ul), i64({3:#x}ul)}}}});\n", type_of(number),
                            number, low, high)
                  : message("  {} r{} = {{}};\n", type_of(number), number);
    }
    for (std::size_t number = call_.memories.size(); number < routine_.memories.size(); ++number) {
      const ScalarCode::Memory& memory = routine_.memories[number];
      text += message("  {} local{}[{}];\n", element_type_name(memory.dtype), number, memory.local_length);
    }
    return text;
  }

  std::string blocks() {
    std::string text = "block0:\n";
    for (std::size_t block = 1; const Instruction& instruction : routine_.instructions) {
      text += statement(instruction);
      bounds_.advance();
      if (instruction.ends_block() && block < routine_.block_starts.size()) text += message("block{}:\n", block++);
    }
    return text;
  }

  std::string failure() const {
    if (routine_.marks_failures) return message("  return {{.result{} = Bit{{1}}}};\n", routine_.results.size());
    if (!routine_.may_raise()) return "  return {};\n";
    return message(
        "  report_failure(in.constants[{}], constant<i64>(in.constants[{}]) + failure, offender);\n"
        "  return {{}};\n",
        call_.ticket, call_.ticket + 1);
  }

  static std::string list(std::span<const int> registers) {
    std::string text;
    for (const int number : registers) text += message("{}r{}", text.empty() ? "" : ", ", number);
    return text;
  }

  std::string widened(std::span<const int> registers, bool may_narrow) const {
    std::string text;
    for (const int number : registers)
      text += message("{}{}(r{})", text.empty() ? "" : ", ", may_narrow && bounds_.is_narrow(number) ? "i32" : "widen",
                      number);
    return text;
  }

  std::string statement(const Instruction& instruction) const {
    const auto& [kind, target, subject, detail, operands] = instruction;
    switch (kind) {
      case Kind::Convert:
        return message("  r{} = convert<{}>({});\n", target, type_of(target), widened(operands, true));
      case Kind::Apply:
        return message("  r{} = convert<{}>(scalar::{}({}));\n", target, type_of(target), static_cast<Op>(subject),
                       widened(operands, bounds_.may_narrow()));
      case Kind::Length: return message("  r{} = {};\n", target, length(subject, detail));
      case Kind::Check:
        return message("  if (widen(r{})) {{ failure = {};{} goto failed; }}\n", operands[0], detail,
                       operands.size() > 1 ? message(" offender = r{};", operands[1]) : "");
      case Kind::Jump: return message("  goto block{};\n", subject);
      case Kind::Branch:
        return message("  if (widen(r{})) goto block{}; else goto block{};\n", operands[0], subject, detail);
      case Kind::Return: return message("  return {{{}}};\n", list(operands));
      default: return access(instruction);
    }
  }

  bool is_local(int memory) const { return memory >= std::ssize(call_.memories); }

  /// The words of its MemoryAxis.
  std::string axis_of(int memory, int axis) const {
    return message("in.constants[{}].words", call_.memories[memory].first_axis + axis);
  }

  std::string_view offset_type() const { return call_.has_wide_offsets ? "i64" : "i32"; }

  std::string length(int memory, int axis) const {
    if (is_local(memory)) return message("{}", routine_.memories[memory].local_length);
    return message("{}({}[0])", offset_type(), axis_of(memory, axis));
  }

  /// Defines `index<axis>`, or fails.
  std::string checked_index(const Instruction& access, int axis) const {
    const int index = access.operands[axis];
    const Bounds bounds = bounds_.of(index);
    if (is_local(access.subject) && bounds.lies_within({0, routine_.memories[access.subject].local_length - 1}))
      return message("    const i32 index0 = r{};\n", index);
    const std::string_view type = bounds_.is_narrow(index) ? offset_type() : "i64";
    const std::string along = length(access.subject, axis);
    return message(index_pattern, axis, index, along, access.detail + axis, type,
                   bounds.least >= 0 ? message("r{}", index) : message("from_start<{}>(r{}, {})", type, index, along),
                   bounds_.is_narrow(index) ? "i32_index" : "offender",
                   bounds_.is_narrow(index) ? "outside_i32" : "failed");
  }

  std::string element(int memory) const {
    if (is_local(memory)) return message("local{}[i32(index0)]", memory);
    const ScalarCode::Memory& declared = routine_.memories[memory];
    std::string offset = "0";
    for (int axis = 0; axis < declared.rank; ++axis)
      offset += message(" + {0}(index{1}) * {0}({2}[1])", offset_type(), axis, axis_of(memory, axis));
    return message("element<{}>(in.accesses[{}], {})", element_type_name(declared.dtype), call_.memories[memory].access,
                   offset);
  }

  std::string access(const Instruction& instruction) const {
    const auto& [kind, target, memory, first_failure, operands] = instruction;
    const int rank = routine_.memories[memory].rank;
    std::string checks;
    for (int axis = 0; axis < rank; ++axis) checks += checked_index(instruction, axis);
    const std::string values = list(std::span(operands).subspan(rank));
    constexpr std::array atomics{"atomic_update<Atomic::Add>", "atomic_update<Atomic::Min>",
                                 "atomic_update<Atomic::Max>", "atomic_compare_exchange"};
    std::string action = element(memory);
    if (instruction.is_atomic())
      action =
          message("{}({}, {})", atomics.at(static_cast<int>(kind) - static_cast<int>(Kind::AtomicAdd)), action, values);
    action = kind == Kind::Store ? message("{} = {}", action, values) : message("r{} = {}", target, action);
    return message("  {{\n{}    {};\n  }}\n", checks, action);
  }

  const ScalarCall& call_;
  const ScalarRoutine& routine_;
  RegisterBounds bounds_;
};

}  // namespace

std::string routine_source(const Kernel& kernel, std::size_t slot) {
  return RoutineWriter(kernel, kernel.calls[slot]).source(slot);
}

}  // namespace curium::detail::cuda
