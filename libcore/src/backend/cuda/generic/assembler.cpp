#include "backend/cuda/generic/assembler.hpp"

#include <algorithm>

#include "backend/cuda/codegen/schedule.hpp"
#include "backend/cuda/generic/prebuilt.hpp"

namespace curium::detail::cuda {
namespace {

using device::Instruction;
using Register = std::uint8_t;
using Registers = std::array<Register, max_arity>;

/// Writes subprograms. A value keeps its register until its last use; a load or a constant is fetched for each use.
class Assembler {
 public:
  Assembler(const Kernel& kernel, std::vector<Instruction>& code) : kernel_(kernel), code_(code) {}

  bool has_run_out() const { return has_run_out_; }

  device::Subprogram reduction(Reducer reducer, std::size_t step, std::uint16_t place, DType result_type) {
    device::Subprogram subprogram = begin({step});
    subprogram.result = widened_value(step);
    subprogram.end = static_cast<std::uint16_t>(code_.size());
    subprogram.reducer = code_for(reducer, widened(kernel_.steps[step].dtype));
    subprogram.place = place;
    subprogram.dtype = static_cast<std::uint8_t>(result_type);
    subprogram.bytes = static_cast<std::uint8_t>(size_of(result_type));
    return subprogram;
  }

  /// An output may replace an operand, so every value is computed before any is stored.
  device::Subprogram map() {
    std::vector results{kernel_.result};
    for (const ExtraOutput& extra : kernel_.extra_outputs) results.push_back(extra.result);
    if (kernel_.scatter) results.push_back(kernel_.scatter->positions);
    device::Subprogram subprogram = begin(results);
    std::vector<Register> values;
    values.reserve(results.size());
    for (const std::size_t result : results) values.push_back(value(result));
    for (std::size_t index = 1; const auto& [result, output] : kernel_.extra_outputs)
      emit(Instruction::Kind::Store, output, {values[index++]}, 1, kernel_.steps[result].dtype);
    const DType dtype = kernel_.result_type();
    if (const auto& scatter = kernel_.scatter) {
      emit(Instruction::Kind::Scatter, code_for(collision_of(*scatter), dtype), {values.front(), values.back()}, 2,
           dtype);
    } else {
      emit(Instruction::Kind::Store, 0, {values.front()}, 1, dtype);
    }
    subprogram.end = static_cast<std::uint16_t>(code_.size());
    return subprogram;
  }

 private:
  struct Use {
    int count = 0;
    std::optional<Register> place;
  };

  static bool is_kept(const Step& step) { return !step.used_inputs().empty() || step.kind == Step::Kind::Random; }

  device::Subprogram begin(const std::vector<std::size_t>& results) {
    uses_.assign(kernel_.steps.size(), {});
    for (const std::size_t result : results) ++uses_[result].count;
    for (std::size_t index = kernel_.steps.size(); index-- > 0;) {
      const Step& step = kernel_.steps[index];
      if (uses_[index].count == 0 || step.kind == Step::Kind::Reduce) continue;
      for (const std::uint16_t input : step.used_inputs()) ++uses_[input].count;
    }
    holders_ = {};
    // Nothing lets go of the inner reductions' results.
    std::fill_n(holders_.begin(), kernel_.inner_reductions.size(), INT32_MAX);
    device::Subprogram subprogram{};
    subprogram.first = static_cast<std::uint16_t>(code_.size());
    return subprogram;
  }

  /// The instruction takes its first `count` inputs. What it gives is held for one use.
  Register emit(Instruction::Kind kind, std::uint16_t operand, Registers inputs, std::size_t count, DType dtype) {
    for (const Register input : std::span(inputs).first(count)) --holders_.at(input);
    const auto free = std::ranges::find(holders_, 0);
    has_run_out_ |= free == holders_.end();
    const auto target = static_cast<Register>(has_run_out_ ? 0 : free - holders_.begin());
    if (kind != Instruction::Kind::Store && kind != Instruction::Kind::Scatter) ++holders_.at(target);
    code_.push_back(
        {kind, target, {inputs[0], inputs[1], inputs[2]}, static_cast<std::uint8_t>(size_of(dtype)), operand});
    return target;
  }

  Register cast(Register input, DType from, DType to) {
    return emit(Instruction::Kind::Cast, code_for(to, from), {input}, 1, to);
  }

  Register widened_value(std::size_t index) {
    const DType dtype = kernel_.steps[index].dtype;
    return is_half(dtype) ? cast(value(index), dtype, widened(dtype)) : value(index);
  }

  Register value(std::size_t index) {
    const Step& step = kernel_.steps[index];
    if (step.kind == Step::Kind::Reduce) return static_cast<Register>(step.slot);
    if (!is_kept(step)) return compute(step);
    if (const auto place = uses_[index].place) return *place;
    const Register place = compute(step);
    uses_[index].place = place;
    holders_.at(place) += uses_[index].count - 1;
    return place;
  }

  Register compute(const Step& step) {
    switch (step.kind) {
      case Step::Kind::Load: return emit(Instruction::Kind::Load, step.slot, {}, 0, step.dtype);
      case Step::Kind::Position: return emit(Instruction::Kind::Position, step.slot, {}, 0, step.dtype);
      case Step::Kind::Constant: return emit(Instruction::Kind::Constant, step.slot, {}, 0, step.dtype);
      case Step::Kind::Gather:
        return emit(Instruction::Kind::Gather, step.slot, {value(step.inputs[0])}, 1, step.dtype);
      case Step::Kind::Cast: return cast(value(step.inputs[0]), kernel_.steps[step.inputs[0]].dtype, step.dtype);
      case Step::Kind::Random: {
        const Register stream = emit(step.loads_stream ? Instruction::Kind::Load : Instruction::Kind::Constant,
                                     step.stream, {}, 0, DType::DComplex);
        return emit(Instruction::Kind::Random, step.slot, {stream}, 1, step.dtype);
      }
      default: return apply(step);
    }
  }

  Register apply(const Step& step) {
    const std::span<const std::uint16_t> used = step.used_inputs();
    Registers inputs{};
    // Loads come last, so that they hold no register while a deep operand is computed.
    for (const bool kept : {true, false}) {
      for (std::size_t i = 0; i < used.size(); ++i) {
        if (is_kept(kernel_.steps[used[i]]) == kept) inputs.at(i) = widened_value(used[i]);
      }
    }
    const Register result = emit(Instruction::Kind::Apply, code_for(step.op, widened(kernel_.steps[used.back()].dtype)),
                                 inputs, used.size(), step.dtype);
    return is_half(step.dtype) ? cast(result, widened(step.dtype), step.dtype) : result;
  }

  const Kernel& kernel_;
  std::vector<Instruction>& code_;
  std::vector<Use> uses_;
  std::array<int, device::register_count> holders_{};  ///< how many uses each register's value has left
  bool has_run_out_ = false;
};

device::Bytecode::Skeleton skeleton_of(const Kernel& kernel) {
  using enum device::Bytecode::Skeleton;
  if (!kernel.reduction) return kernel.row_rank ? MapRows : Map;
  return kernel.reduction->reduced_axis_is_fastest ? ReduceRows : ReduceColumns;
}

}  // namespace

std::optional<Assembled> assemble(const Kernel& kernel) {
  if (kernel.snippet != nullptr || !kernel.calls.empty() || kernel.shape.size() > device::max_interpreted_rank ||
      std::max(kernel.kept_size(), kernel.reduced_size()) > max_narrow_index)
    return std::nullopt;
  Assembled program{.head = {.skeleton = skeleton_of(kernel),
                             .rank = static_cast<std::uint8_t>(kernel.shape.size()),
                             .kept_rank = static_cast<std::uint8_t>(kernel.kept_rank()),
                             .outer_rank = static_cast<std::uint8_t>(kernel.outer_rank()),
                             .inner_count = static_cast<std::uint8_t>(kernel.inner_reductions.size()),
                             .accesses = static_cast<std::uint16_t>(kernel.accesses.size()),
                             .constants = static_cast<std::uint16_t>(kernel.constants.size()),
                             .own = {},
                             .inner = {}},
                    .code = {},
                    .passes = {}};
  Assembler assembler(kernel, program.code);
  for (const Step& step : kernel.steps) {
    if (step.kind != Step::Kind::Reduce) continue;
    const InnerReduction& inner = kernel.inner_reductions[step.slot];
    program.head.inner[step.slot] =
        assembler.reduction(inner.reduction.reducer, step.inputs[0], inner.length_constant, step.dtype);
  }
  program.passes.push_back(kernel.reduction
                               ? assembler.reduction(kernel.reduction->reducer, kernel.result, 0, kernel.output().dtype)
                               : assembler.map());
  for (const auto& [reducer, result, output] : kernel.siblings)
    program.passes.push_back(assembler.reduction(reducer, result, output, kernel.accesses[output].dtype));
  return assembler.has_run_out() ? std::nullopt : std::optional(std::move(program));
}

bool uses_maths_library(const Kernel& kernel) {
  return std::ranges::any_of(kernel.steps, [&](const Step& step) {
    if (step.kind != Step::Kind::Apply) return false;
    const DType dtype = kernel.steps[step.inputs[0]].dtype;
    const bool is_rounded_exactly =
        rule_of(step.op).cost == Cost::Cheap || step.op == Op::Divide || step.op == Op::Sqrt;
    return is_complex(dtype) || (is_float(dtype) && !is_rounded_exactly);
  });
}

}  // namespace curium::detail::cuda
