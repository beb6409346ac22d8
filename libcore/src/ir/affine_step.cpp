#include "ir/affine_step.hpp"

#include <algorithm>
#include <bit>

#include "scalar/functions.hpp"

namespace curium::detail {
namespace {

std::optional<std::int64_t> constant_of(const Kernel& kernel, std::size_t step) {
  if (kernel.steps[step].kind != Step::Kind::Constant) return std::nullopt;
  return std::bit_cast<std::array<std::int64_t, 2>>(kernel.constants[kernel.steps[step].slot]).front();
}

/// Of an operation on two Int64s with these affine steps.
AffineStep affine_step_of_arithmetic(const Kernel& kernel, const Step& step, std::int64_t left, std::int64_t right) {
  if (step.op == Op::Add) return scalar::add(left, right);
  if (step.op == Op::Subtract) return scalar::subtract(left, right);
  if (step.op != Op::Multiply) return std::nullopt;
  if (const auto factor = constant_of(kernel, step.inputs[0])) return scalar::multiply(*factor, right);
  if (const auto factor = constant_of(kernel, step.inputs[1])) return scalar::multiply(left, *factor);
  return std::nullopt;
}

}  // namespace

AffineStep affine_step_of(const Kernel& kernel, const Step& step, const std::array<AffineStep, max_arity>& inputs) {
  if (step.kind == Step::Kind::Routine) return std::nullopt;
  if (step.kind == Step::Kind::Position) return kernel.accesses[step.slot].strides.back();
  if (step.is_read_in_vectors()) return kernel.accesses[step.slot].strides.back() == 0 ? AffineStep(0) : std::nullopt;
  const auto used = std::span(inputs).first(step.used_inputs().size());
  if (std::ranges::all_of(used, [](AffineStep input) { return input == 0; })) return 0;
  if (step.kind == Step::Kind::Apply && step.op == Op::Where)
    return inputs[0] == 0 && inputs[1] == inputs[2] ? inputs[1] : std::nullopt;
  const AffineStep left = inputs[0];
  const AffineStep right = inputs[1];
  if (step.kind != Step::Kind::Apply || !left || !right) return std::nullopt;
  return affine_step_of_arithmetic(kernel, step, *left, *right);
}

}  // namespace curium::detail
