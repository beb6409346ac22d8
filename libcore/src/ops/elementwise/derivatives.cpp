#include "ops/derivatives.hpp"

#include <array>
#include <numbers>

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"

namespace curium::detail {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::ln10;
using std::numbers::ln2;
using std::numbers::pi;

/// The operands and the result of one call. A partial derivative sees those that it needs, in at least single
/// precision.
struct Point {
  std::array<std::optional<Array>, 3> values;

  const Array& a() const { return values[0].value(); }  // NOLINT(bugprone-unchecked-optional-access): it throws
  const Array& b() const { return values[1].value(); }  // NOLINT(bugprone-unchecked-optional-access)
  const Array& y() const { return values[2].value(); }  // NOLINT(bugprone-unchecked-optional-access)
};

/// A number, or an expression of the point. A null one is 0 wherever the derivative exists.
using Partial = Operand (*)(const Point&);

/// What a rule needs of the point.
enum Needs : std::uint8_t { Nothing = 0, A = 1, B = 2, Y = 4 };

struct Rule {
  int needs = Nothing;
  std::array<Partial, 2> partials = {};
};

/// The recurrence takes the argument to where the asymptotic series is exact to double precision.
Array digamma(const Array& x) {
  constexpr int shift = 12;
  const Array is_reflected = x < 0.5;
  const Array start = where(is_reflected, 1 - x, x);
  const Array z = start + shift;
  const Array w = reciprocal(square(z));
  Array result = log(z) - (0.5 / z) - (w * (1.0 / 12 - w * (1.0 / 120 - w * (1.0 / 252 - w * (1.0 / 240 - w / 132)))));
  for (int step = 0; step < shift; ++step) result = result - reciprocal(start + step);
  return where(is_reflected, result - (pi / tan(pi * x)), result);
}

/// The series stands in where the difference would cancel.
Array sinc_derivative(const Point& p) {
  const Array w = square(p.a());
  const Array series = p.a() * (-1.0 / 3 + w * (1.0 / 30 - w * (1.0 / 840 - w * (1.0 / 45360 - w / 3991680))));
  return where(w < 0.04, series, (cos(p.a()) - p.y()) / p.a());
}

/// Equal operands share it.
Array share_of_extreme(const Array& own, const Array& other, const Array& y) {
  return where(own == y, where(other == y, 0.5, 1.0), 0.0).cast(y.dtype());
}

Array over_or_zero(const Array& numerator, const Array& length) { return numerator / where(length == 0, 1, length); }

#define PARTIAL(expression) []([[maybe_unused]] const Point& p) -> Operand { return expression; }

/// It has no default, so that the compiler asks for a new operation's rule.
Rule rule_for(Op op) {
  switch (op) {
    case Op::Add: return {Nothing, {PARTIAL(1), PARTIAL(1)}};
    case Op::Subtract: return {Nothing, {PARTIAL(1), PARTIAL(-1)}};
    case Op::Multiply: return {A | B, {PARTIAL(p.b()), PARTIAL(p.a())}};
    case Op::Divide: return {B | Y, {PARTIAL(reciprocal(p.b())), PARTIAL(-p.y() / p.b())}};
    case Op::Modulo: return {A | B | Y, {PARTIAL(1), PARTIAL(rint((p.y() - p.a()) / p.b()))}};
    case Op::Power:
      return {A | B | Y,
              {PARTIAL(p.b() * power(p.a(), where((p.b() == 0) & is_inf(reciprocal(p.a())), 1, p.b() - 1))),
               PARTIAL(p.y() * log(where((p.a() == 0) & (p.b() >= 0), 1, p.a())))}};
    case Op::Negate: return {Nothing, {PARTIAL(-1)}};
    case Op::Abs: return {A, {PARTIAL(sign(p.a()))}};
    case Op::Square: return {A, {PARTIAL(2 * p.a())}};
    case Op::Reciprocal: return {Y, {PARTIAL(-square(p.y()))}};
    case Op::Fraction:
    case Op::Real:
    case Op::Conj: return {Nothing, {PARTIAL(1)}};
    case Op::Copysign: return {A | Y, {PARTIAL(sign(p.a()) * sign(p.y()))}};
    case Op::Minimum:
    case Op::Maximum:
    case Op::MinimumOrNan:
    case Op::MaximumOrNan:
      return {A | B | Y,
              {PARTIAL(share_of_extreme(p.a(), p.b(), p.y())), PARTIAL(share_of_extreme(p.b(), p.a(), p.y()))}};
    case Op::Mantissa: return {A | Y, {PARTIAL(over_or_zero(p.y(), p.a()))}};
    case Op::Sqrt: return {Y, {PARTIAL(0.5 / p.y())}};
    case Op::Cbrt: return {Y, {PARTIAL(reciprocal(3 * square(p.y())))}};
    case Op::Exp: return {Y, {PARTIAL(p.y())}};
    case Op::Exp2: return {Y, {PARTIAL(p.y() * ln2)}};
    case Op::Exp10: return {Y, {PARTIAL(p.y() * ln10)}};
    case Op::Expm1: return {A, {PARTIAL(exp(p.a()))}};
    case Op::Log: return {A, {PARTIAL(reciprocal(p.a()))}};
    case Op::Log2: return {A, {PARTIAL((1 / ln2) / p.a())}};
    case Op::Log10: return {A, {PARTIAL((1 / ln10) / p.a())}};
    case Op::Log1p: return {A, {PARTIAL(reciprocal(1 + p.a()))}};
    case Op::Sin: return {A, {PARTIAL(cos(p.a()))}};
    case Op::Cos: return {A, {PARTIAL(-sin(p.a()))}};
    case Op::Tan: return {Y, {PARTIAL(1 + square(p.y()))}};
    case Op::Asin: return {A, {PARTIAL(reciprocal(sqrt((1 - p.a()) * (1 + p.a()))))}};
    case Op::Acos: return {A, {PARTIAL(-1 / sqrt((1 - p.a()) * (1 + p.a())))}};
    case Op::Atan: return {A, {PARTIAL(reciprocal(1 + square(p.a())))}};
    case Op::Sinh: return {A, {PARTIAL(cosh(p.a()))}};
    case Op::Cosh: return {A, {PARTIAL(sinh(p.a()))}};
    case Op::Tanh: return {A, {PARTIAL(square(reciprocal(cosh(p.a()))))}};  // 1 - y² would cancel
    case Op::Asinh: return {A, {PARTIAL(reciprocal(hypot(p.a(), 1)))}};
    case Op::Acosh: return {A, {PARTIAL(reciprocal(sqrt(p.a() - 1) * sqrt(p.a() + 1)))}};
    case Op::Atanh: return {A, {PARTIAL(reciprocal((1 - p.a()) * (1 + p.a())))}};
    case Op::Sinc: return {A | Y, {PARTIAL(sinc_derivative(p))}};
    case Op::Erf: return {A, {PARTIAL(2 * inv_sqrtpi * exp(-square(p.a())))}};
    case Op::Erfc: return {A, {PARTIAL(-2 * inv_sqrtpi * exp(-square(p.a())))}};
    case Op::Erfinv: return {Y, {PARTIAL(0.5 / inv_sqrtpi * exp(square(p.y())))}};
    case Op::Atan2:
      return {A | B,
              {PARTIAL(p.b() / hypot(p.a(), p.b()) / hypot(p.a(), p.b())),
               PARTIAL(-p.a() / hypot(p.a(), p.b()) / hypot(p.a(), p.b()))}};
    case Op::Hypot:
      return {A | B,
              {PARTIAL(over_or_zero(p.a(), hypot(p.a(), p.b()))), PARTIAL(over_or_zero(p.b(), hypot(p.a(), p.b())))}};
    case Op::Ldexp: return {B, {PARTIAL(ldexp(1, p.b()))}};
    case Op::Lgamma: return {A, {PARTIAL(digamma(p.a()))}};
    case Op::Tgamma: return {A | Y, {PARTIAL(p.y() * digamma(p.a()))}};

    // These are constant between their steps.
    case Op::Sign:
    case Op::Floor:
    case Op::Ceil:
    case Op::Round:
    case Op::Trunc:
    case Op::Rint:
    case Op::Imag:
    // These give no floats from floats, or have a rule of their own.
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
    case Op::NearlyEqual:
    case Op::IsNan:
    case Op::IsInf:
    case Op::IsPosInf:
    case Op::IsNegInf:
    case Op::IsFinite:
    case Op::SignBit:
    case Op::BitAnd:
    case Op::BitOr:
    case Op::BitXor:
    case Op::BitNot:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::Exponent:
    case Op::Arg:
    case Op::MakeComplex:
    case Op::Where: break;
  }
  return {};
}

#undef PARTIAL

Pullback pullback_of(const Rule& rule, std::span<const Operand> operands, const Array& result) {
  const DType wide = wide_type(result.dtype());
  std::array<std::optional<Saved>, 3> saved;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Operand& operand = operands[index];
    if ((rule.needs & (A << index)) == 0) continue;
    saved.at(index).emplace(operand.array() != nullptr ? *operand.array()
                                                       : full({}, *operand.scalar(), wide, result.device()));
  }
  if ((rule.needs & Y) != 0) saved.back().emplace(result);

  // An extreme is compared with its operands as it was rounded.
  const DType rounded = rule.partials == rule_for(Op::Minimum).partials ? result.dtype() : wide;
  return [partials = rule.partials, saved, rounded, wide](const Array& cotangent, const std::vector<bool>& wanted) {
    Point point;
    std::ranges::transform(saved, point.values.begin(), [&](const std::optional<Saved>& value) {
      return value ? std::optional((**value).cast(rounded).cast(wide)) : std::nullopt;
    });
    Cotangents cotangents(wanted.size());
    for (std::size_t index = 0; index < wanted.size(); ++index) {
      if (wanted[index] && partials.at(index) != nullptr)
        cotangents[index] = times_partial(cotangent, partials.at(index)(point));
    }
    return cotangents;
  };
}

Pullback pullback_of_where(const Operand& condition, Device device) {
  const Saved mask(condition.array() != nullptr ? condition.array()->cast(DType::Bit)
                                                : full({}, *condition.scalar(), DType::Bit, device));
  return [mask](const Array& cotangent, const std::vector<bool>& wanted) {
    Cotangents cotangents(wanted.size());
    if (wanted[1]) cotangents[1] = where(*mask, cotangent, 0);
    if (wanted[2]) cotangents[2] = where(*mask, 0, cotangent);
    return cotangents;
  };
}

/// The rule for a power would call `pow` where a product will do.
bool is_squaring(Op op, std::span<const Operand> operands) {
  const Scalar* const exponent = op == Op::Power ? operands[1].scalar() : nullptr;
  return exponent != nullptr && exponent->as<double>() == 2;
}

}  // namespace

Array taped_apply(Op op, std::span<const Operand> operands, std::optional<DType> dtype) {
  Array value = untaped([&] { return apply_op(op, operands, dtype); });
  if (is_complex(value.dtype()) || op == Op::Arg) fail_derivative("an operation on complex numbers");
  if (!is_float(value.dtype())) return value;
  if (op == Op::Where)
    return record_result(value, operands,
                         [&](const Array& result) { return pullback_of_where(operands[0], result.device()); });

  const Rule rule = rule_for(is_squaring(op, operands) ? Op::Square : op);
  if (rule.partials[0] == nullptr) return value;
  return record_result(value, operands, [&](const Array& result) { return pullback_of(rule, operands, result); });
}

Array times_partial(const Array& cotangent, const Operand& partial) {
  if (partial.array() == nullptr) return partial.scalar()->as<int>() > 0 ? cotangent : -cotangent;
  // The longer form keeps the product's slope by a cotangent of 0, for a higher derivative.
  if (!is_taped(cotangent)) return where(cotangent == 0, 0, cotangent * *partial.array());
  return cotangent * where((cotangent == 0) & ~is_finite(*partial.array()), 0, *partial.array());
}

Array with_level_zeros(const Array& total) { return is_taped(total) ? where(total == 0, 0, total) : total; }

Array root_of_squares(const Array& total) { return sqrt(with_level_zeros(total)); }

}  // namespace curium::detail
