// Checks an element-wise call, and builds its node.

#include "curium/elementwise.hpp"

#include <algorithm>
#include <optional>

#include "array/view.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/derivatives.hpp"
#include "ops/elementwise/mixed_operands.hpp"
#include "ops/elementwise/traced_operands.hpp"
#include "ops/index/assignment.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/reduce/measuring.hpp"
#include "support/message.hpp"
#include "types/op_rules.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// One call of an operation, with the type and shape that its operands are brought to.
class Application {
 public:
  Application(Op op, std::span<const Operand> operands, std::optional<DType> dtype = std::nullopt)
      : op_(op), operands_(operands), first_(first_array()), shape_(first_.shape()) {
    for (const Operand& operand : operands) {
      if (operand.array() == nullptr || operand.array() == &first_) continue;
      check_same_device(name(), first_, *operand.array());
      if (operand.array()->shape() != shape_) shape_ = broadcast_shapes(name(), shape_, operand.array()->shape());
    }
    dtype_ = dtype ? *dtype : common_type();
    if (is_math(op) && is_integer(dtype_)) dtype_ = DType::DFloat;
    if (!accepts(rule_of(op).domain, dtype_)) fail<TypeError>("{} is not defined for {}", name(), dtype_);
  }

  const Array& first() const { return first_; }
  const Dims& shape() const { return shape_; }
  DType result_type() const { return detail::result_type(op_, dtype_); }

  /// Needs an EngineGuard.
  NodePtr build() const {
    if (std::ranges::any_of(operands_, &Operand::is_traced)) [[unlikely]] {
      if (const auto result = apply_to_traced(op_, operands_, dtype_)) return converted(*result);
    }
    if (is_mixed()) {
      if (const auto result = apply_to_mixed(op_, operands_, dtype_, first_.device())) return converted(*result);
    }
    const bool divides = op_ == Op::Divide || op_ == Op::Modulo || op_ == Op::Reciprocal;
    if (divides && !check_divisor(operands_.back()) && op_ == Op::Modulo) {
      // A remainder by 0 would lie outside its bounds, which an index may rely on.
      const Array divisors = array_of(cast_node(view(1), dtype_));
      return applied(op_, view(0), node_view(where(divisors == 0, 1, divisors))).node;
    }
    if (op_ == Op::Power) {
      check_base();
      if (NodePtr product = small_power()) return product;
    }
    const auto apply = [&](auto... indices) {
      std::array views{view(indices)...};
      return apply_node(op_, views);
    };
    return operands_.size() == 1 ? apply(0) : operands_.size() == 2 ? apply(0, 1) : apply(0, 1, 2);
  }

 private:
  std::string_view name() const { return to_string(op_); }

  const Array& first_array() const {
    if (operands_.size() != arity(op_)) {
      fail<ArgumentError>("{} takes {} operands, not {}", name(), arity(op_), operands_.size());
    }
    for (const Operand& operand : operands_) {
      if (operand.array() != nullptr) return *operand.array();
    }
    fail<ArgumentError>("{} needs an array among its operands", name());
  }

  /// Arrays decide the type; numbers only raise its kind. With no array, they count as in a Ruby Array.
  DType common_type() const {
    const auto values = operands_.subspan(is_mask(op_, 0) ? 1 : 0);
    std::optional<DType> of_arrays;
    DType of_numbers = DType::Int32;
    for (const Operand& operand : values) {
      if (operand.is_traced()) continue;  // it is taken to fit 32 bits, which a replay checks
      if (operand.is_list()) {
        of_numbers = curium::promote(of_numbers, operand.array()->dtype());
      } else if (const Array* array = operand.array()) {
        of_arrays = curium::promote(of_arrays.value_or(DType::Bit), array->dtype());
      } else if (const double number = operand.scalar()->as<double>(); number > INT32_MAX || number < INT32_MIN) {
        of_numbers = curium::promote(of_numbers, DType::Int64);
      }
    }
    DType type = of_arrays.value_or(of_numbers);
    // Masks have no arithmetic of their own, so they count as the integers 0 and 1.
    const bool is_arithmetic = op_ >= Op::Add && op_ <= Op::Negate;
    if (type == DType::Bit && is_arithmetic) type = is_inexact(of_numbers) ? DType::Int32 : of_numbers;
    for (const Operand& operand : values) {
      if (operand.scalar() != nullptr) type = detail::promote(type, *operand.scalar());
      if (operand.is_list()) type = promote_by_kind(type, operand.array()->dtype());
    }
    return type;
  }

  bool is_mixed() const {
    return !std::ranges::all_of(operands_, [&](const Operand& operand) { return converts_safely(operand, dtype_); });
  }

  NodePtr converted(const Array& result) const {
    NodeView values = node_view(result);
    values.layout = values.layout.broadcast_to(shape_);
    return cast_node(std::move(values), result_type());
  }

  NodeView view(std::size_t index) const {
    return elements_of(operands_[index], is_mask(op_, index) ? DType::Bit : dtype_, shape_, engine_of(first_));
  }

  /// The error belongs to this call, so divisors that are not known to lack a zero are searched now.
  /// Returns false if a trace has left that to its replays.
  bool check_divisor(const Operand& divisor) const {
    if (!is_integer(dtype_) || product(shape_) == 0 || !bounds_of(view(operands_.size() - 1)).may_be_zero) return true;
    const Array* const array = divisor.array();
    const bool is_kept = array != nullptr && is_integer(array->dtype()) && size_of(array->dtype()) <= size_of(dtype_);
    if (array != nullptr && !has_zero(is_kept ? *array : array->cast(dtype_))) return true;
    if (array == nullptr || !is_tracing()) throw ZeroDivisionError(zero_division());
    check_in_replay(array->cast(dtype_) == 0, {ErrorKind::ZeroDivision, zero_division()});
    return false;
  }

  /// A negative power divides by its base.
  void check_base() const {
    if (!is_integer(dtype_) || is_unsigned(dtype_) || product(shape_) == 0) return;
    if (bounds_of(view(1)).least >= 0 || !bounds_of(view(0)).may_be_zero) return;
    const auto values = [&](std::size_t index) { return array_of(cast_node(view(index), dtype_)); };
    refuse_any((values(0) == 0) & (values(1) < 0), ErrorKind::ZeroDivision, zero_division());
  }

  std::string zero_division() const { return message("{}: divided by 0 in {} of shape {}", name(), dtype_, shape_); }

  /// `x ** 2` and its neighbours as products, `x ** -1` as a quotient, or null.
  NodePtr small_power() const {
    const Scalar* exponent = operands_[1].scalar();
    if (exponent == nullptr || exponent->is_complex()) return nullptr;
    const auto times = [](NodeView a, NodeView b) {
      std::array factors{std::move(a), std::move(b)};
      return apply_node(Op::Multiply, factors);
    };
    const auto squared = [](NodeView base) { return apply_node(Op::Square, {&base, 1}); };
    const auto count = exponent->as<double>();
    if (count == 2) return squared(view(0));
    if (count == -1 && is_float(dtype_)) {
      NodeView base = view(0);
      return apply_node(Op::Reciprocal, {&base, 1});
    }
    if ((count == 3 || count == 4) && is_half(dtype_)) return converted(apply_op(op_, operands_, DType::SFloat));
    if (count == 3 && exponent->is_integer()) return times(whole(squared(view(0))), view(0));
    if (count == 4 && exponent->is_integer()) return squared(whole(squared(view(0))));
    return nullptr;
  }

  Op op_;
  std::span<const Operand> operands_;
  const Array& first_;
  Dims shape_;
  DType dtype_ = DType::Bit;
};

}  // namespace

Array apply_op(Op op, std::span<const Operand> operands, std::optional<DType> dtype) {
  if (is_any_taped(operands)) [[unlikely]]
    return taped_apply(op, operands, dtype);
  const Application application(op, operands, dtype);
  const EngineGuard guard(engine_of(application.first()));
  return array_of(application.build());
}

Array apply_op_inplace(Op op, std::span<const Operand> operands, const Array& target) {
  const Application application(op, operands);
  check_same_device(to_string(op), application.first(), target);
  const EngineGuard guard(engine_of(target));
  if (application.result_type() != target.dtype() || application.shape() != target.shape())
    return apply_op(op, operands);
  if (is_any_taped(operands) || is_taped(target)) return target.assign(apply_op(op, operands));
  write(target, application.build());
  return target;
}

const Array& detail::update(Op op, const Array& target, const Operand& operand) {
  const Array result = apply_op_inplace(op, std::array{Operand(target), operand}, target);
  return result.is(target) ? target : target.assign(result);
}

}  // namespace curium
