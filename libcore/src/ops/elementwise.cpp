// Checks an element-wise call, and builds its node.

#include "curium/elementwise.hpp"

#include <algorithm>
#include <optional>

#include "array/shape.hpp"
#include "array/view.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "graph/build.hpp"
#include "graph/entry.hpp"
#include "ops/op_rules.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

/// One call of an operation, with the type and shape that its operands are brought to.
class Call {
 public:
  Call(Op op, std::span<const Operand> operands)
      : op_(op), operands_(operands), first_(first_array()), shape_(first_.shape()) {
    for (const Operand& operand : operands) {
      if (operand.array() == nullptr || operand.array() == &first_) continue;
      check_same_device(name(), first_, *operand.array());
      if (operand.array()->shape() != shape_) shape_ = broadcast_shapes(name(), shape_, operand.array()->shape());
    }
    dtype_ = common_type();
    if (is_math(op) && is_integer(dtype_)) dtype_ = DType::DFloat;
    if (!accepts(rule_of(op).domain, dtype_)) fail<TypeError>("{} is not defined for {}", name(), dtype_);
  }

  const Array& first() const { return first_; }
  const Dims& shape() const { return shape_; }
  DType result_type() const { return detail::result_type(op_, dtype_); }

  /// Needs an Entry.
  NodePtr build() const {
    if (op_ == Op::Divide || op_ == Op::Modulo || op_ == Op::Reciprocal) check_divisor(operands_.back());
    if (op_ == Op::Power) {
      if (NodePtr product = small_power()) return product;
    }
    const auto apply = [&](auto... indices) {
      std::array windows{window(indices)...};
      return apply_node(op_, windows);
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
      if (const Array* array = operand.array()) {
        of_arrays = curium::promote(of_arrays.value_or(DType::Bit), array->dtype());
      } else if (const double number = operand.scalar()->as<double>(); number > INT32_MAX || number < INT32_MIN) {
        of_numbers = DType::Int64;
      }
    }
    DType type = of_arrays.value_or(of_numbers);
    for (const Operand& operand : values) {
      if (operand.scalar() != nullptr) type = detail::promote(type, *operand.scalar());
    }
    return type;
  }

  Window window(std::size_t index) const {
    return window_as(operands_[index], is_mask(op_, index) ? DType::Bit : dtype_, shape_, engine_of(first_));
  }

  /// The error belongs to this call, so an array of divisors is searched now, though that waits.
  void check_divisor(const Operand& divisor) const {
    if (!is_integer(dtype_) || product(shape_) == 0) return;
    const Window values = window(operands_.size() - 1);
    const bool has_zero = values.node->kind == Node::Kind::Constant
                              ? values.node->constant.bytes == Element().bytes
                              : any_of(divisor.array()->cast(dtype_) == 0).item<bool>();
    if (has_zero) fail<ZeroDivisionError>("{}: divided by 0 in {} of shape {}", name(), dtype_, shape_);
  }

  /// `x ** 2` and its neighbours as products, `x ** -1` as a quotient, or null.
  NodePtr small_power() const {
    const Scalar* exponent = operands_[1].scalar();
    if (exponent == nullptr || exponent->is_complex()) return nullptr;
    const auto times = [](Window a, Window b) {
      std::array factors{std::move(a), std::move(b)};
      return apply_node(Op::Multiply, factors);
    };
    const auto squared = [](Window base) { return apply_node(Op::Square, {&base, 1}); };
    const auto count = exponent->as<double>();
    if (count == 2) return squared(window(0));
    if (count == -1 && is_float(dtype_)) {
      Window base = window(0);
      return apply_node(Op::Reciprocal, {&base, 1});
    }
    if (count == 3 && exponent->is_integer()) return times(whole(squared(window(0))), window(0));
    if (count == 4 && exponent->is_integer()) return squared(whole(squared(window(0))));
    return nullptr;
  }

  Op op_;
  std::span<const Operand> operands_;
  const Array& first_;
  Dims shape_;
  DType dtype_ = DType::Bit;
};

}  // namespace

Array apply_op(Op op, std::span<const Operand> operands) {
  const Call call(op, operands);
  const Entry entry(engine_of(call.first()));
  return array_of(call.build());
}

Array apply_op_inplace(Op op, std::span<const Operand> operands, const Array& target) {
  const Call call(op, operands);
  check_same_device(to_string(op), call.first(), target);
  const Entry entry(engine_of(target));
  if (call.result_type() != target.dtype() || call.shape() != target.shape()) return array_of(call.build());
  write(target, call.build());
  return target;
}

const Array& detail::update(Op op, const Array& target, const Operand& operand) {
  const Array result = apply_op_inplace(op, std::array{Operand(target), operand}, target);
  return result.is(target) ? target : target.assign(result);
}

}  // namespace curium
