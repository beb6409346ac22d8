#include "ops/elementwise/traced_operands.hpp"

#include <algorithm>
#include <cfloat>

#include "array/tape.hpp"
#include "array/trace_state.hpp"
#include "curium/elementwise.hpp"
#include "curium/shaping.hpp"
#include "graph/exact_cost.hpp"
#include "ops/elementwise/comparison.hpp"
#include "ops/elementwise/mixed_operands.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "support/message.hpp"
#include "types/promotion.hpp"

namespace curium::detail {

namespace {

bool differs_between_calls(const TraceState& trace, const Node& root) {
  return std::ranges::any_of(nodes_beneath(root), [&](const Node* node) { return trace.varies(node->buffer.start()); });
}

/// One traced number, and the questions that are asked of it. Each answer is computed once.
class TracedNumber {
 public:
  explicit TracedNumber(const Operand& operand) : value_(*operand.array()) {}

  const Array& value() const { return value_; }
  bool is_integer() const { return !is_inexact(value_.dtype()); }

  Array as(DType dtype) const {
    return once(static_cast<int>(dtype), [&] { return checked_for(dtype).cast(dtype); });
  }

  /// As `holds` and `is_element` do for a Scalar and single precision.
  Array is_held_in_single() const {
    return once(dtype_count, [&] { return for_each_part(is_held); });
  }
  Array is_single() const {
    if (is_integer()) return is_held_in_single();
    return once(dtype_count + 1, [&] {
      return for_each_part(
          [](const Array& part) { return is_held(part) | ((abs(part) >= FLT_MIN) & (abs(part) <= FLT_MAX)); });
    });
  }

  /// What single precision rounds away, or else the zero that adding or subtracting changes nothing by.
  Array rest_of_single(bool is_added) const {
    return once(dtype_count + (is_added ? 2 : 3), [&] {
      const Array rest = (value_.cast(DType::DFloat) - as(DType::SFloat)).cast(DType::SFloat);
      return where(is_held_in_single(), is_added ? -0.0 : 0.0, rest);
    });
  }

 private:
  static Array is_held(const Array& part) {
    const Array is_same = part.cast(DType::SFloat) == part;
    return is_float(part.dtype()) ? is_same | is_nan(part) : is_same;
  }

  Array for_each_part(Array (*test)(const Array&)) const {
    return is_complex(value_.dtype()) ? test(real(value_)) & test(imag(value_)) : test(value_);
  }

  Array checked_for(DType dtype) const {
    Array number = value_;
    if (is_complex(number.dtype()) && !is_complex(dtype)) {
      refuse_any(imag(number) != 0, ErrorKind::Range, message("a traced number is not real, as {} needs", dtype));
      number = real(number);
    }
    if (!curium::is_integer(dtype)) return number;
    const double half_range = size_of(dtype) == 8 ? 0x1p63 : 0x1p31;
    const double end = is_unsigned(dtype) ? 2 * half_range : half_range;
    const Bounds allowed{static_cast<Bounds::Integer>(-half_range), static_cast<Bounds::Integer>(end) - 1};
    if (!is_integer() || !bounds_of(node_view(number)).lies_within(allowed)) {
      refuse_any(~((number >= -half_range) & (number < end)), ErrorKind::Range,
                 message("a traced number is out of range for {}", dtype));
    }
    return number;
  }

  template <class Make>
  Array once(int question, Make make) const {
    TraceState* const trace = TraceState::active();
    if (trace == nullptr) return make();
    const std::pair key(value_.impl().storage.get(), question);
    if (const auto found = trace->derived.find(key); found != trace->derived.end()) return found->second;
    return trace->derived.emplace(key, make().evaluate()).first->second;
  }

  Array value_;
};

/// An operation of an array and a traced number, whose result is a float or complex.
class TracedOperation {
 public:
  TracedOperation(Op op, const Operand& a, const Operand& b)
      : op_(op), is_first_(a.is_traced()), number_(is_first_ ? a : b), array_(*(is_first_ ? b : a).array()) {}

  Array result(DType dtype) const {
    if (real_type(dtype) == DType::DFloat) return computed_in(dtype);
    const DType single = wide_type(dtype);
    const bool must_be_held = is_half(dtype) && (op_ == Op::Power || op_ == Op::Modulo);
    const bool may_cancel = is_half(dtype) && (op_ == Op::Add || op_ == Op::Subtract);
    Array usual = computed_in(single);
    if (may_cancel) {
      const bool is_added = op_ == Op::Add || is_first_;
      usual = is_added ? usual + number_.rest_of_single(true) : usual - number_.rest_of_single(false);
    }
    return where(must_be_held ? number_.is_held_in_single() : number_.is_single(), usual.cast(dtype),
                 plainly_in(promote(dtype, DType::DFloat)).cast(dtype));
  }

 private:
  Array plainly_in(DType dtype) const {
    const Operand number = number_.as(dtype);
    const Operand values = is_inexact(array_.dtype()) ? array_.cast(dtype) : array_;
    return apply_op(op_, is_first_ ? std::array{number, values} : std::array{values, number});
  }

  Array computed_in(DType dtype) const {
    Array result = plainly_in(dtype);
    const Array& exponent = number_.value();
    if (op_ != Op::Power || is_first_ || is_complex(exponent.dtype())) return result;
    if (number_.is_integer())
      refuse_any(exponent.cast(DType::DFloat) != exponent, ErrorKind::Range,
                 "power: a traced exponent has more than 53 bits");
    const Array base = array_.cast(dtype);
    for (const int small : {2, -1, 3, 4}) {
      if (small <= 2 || number_.is_integer()) result = where(exponent == small, power(base, small), result);
    }
    return result;
  }

  Op op_;
  bool is_first_;
  TracedNumber number_;
  const Array& array_;
};

}  // namespace

std::optional<Operand> traced_number_in(const Array& array) {
  if (array.size() == 1 && is_taped(array))
    return Operand::traced(read_only(reshape(array, {}).cast(DType::DFloat).copy()));
  TraceState* const trace = TraceState::active();
  if (trace == nullptr || array.size() != 1) return std::nullopt;
  const Array element = reshape(array, {});
  if (!differs_between_calls(*trace, *node_view(element).node)) return std::nullopt;
  ++trace->numbers_taken;
  DType wide = promote(array.dtype(), DType::DFloat);
  if (!is_inexact(array.dtype()))
    wide = bounds_of(node_view(element)).greatest > INT64_MAX ? DType::UInt64 : DType::Int64;
  return Operand::traced(read_only(element.cast(wide).copy()));
}

NodeView elements_of(const Operand& operand, DType dtype, const Dims& shape, Engine& engine) {
  if (!operand.is_traced()) return node_view_as(operand, dtype, shape, engine);
  return node_view_as(TracedNumber(operand).as(dtype), dtype, shape, engine);
}

std::optional<Array> apply_to_traced(Op op, std::span<const Operand> operands, DType dtype) {
  if (operands.size() != 2 || !is_inexact(dtype) || is_comparison(op) || selects(op)) return std::nullopt;
  const Operand& a = operands[0];
  const Operand& b = operands[1];
  if (const Operand& other = a.is_traced() ? b : a; other.is_list() || other.array() == nullptr)
    fail<ArgumentError>("{} needs an array among its operands", op);
  return TracedOperation(op, a, b).result(dtype);
}

}  // namespace curium::detail
