#include "types/bounds.hpp"

#include <cstring>

namespace curium::detail {
namespace {

using Wide = Bounds::Integer;

Wide magnitude(const Bounds& bounds) { return std::max(-bounds.least, bounds.greatest); }

/// For a function that rises or falls with each argument.
Bounds at_corners(const Bounds& a, const Bounds& b, auto function) {
  const auto [least, greatest] = std::minmax({function(a.least, b.least), function(a.least, b.greatest),
                                              function(a.greatest, b.least), function(a.greatest, b.greatest)});
  return {least, greatest};
}

std::optional<Bounds> product_bounds(const Bounds& a, const Bounds& b) {
  if (Wide unused = 0; __builtin_mul_overflow(magnitude(a), magnitude(b), &unused)) return std::nullopt;
  Bounds product = at_corners(a, b, [](Wide x, Wide y) { return x * y; });
  product.may_be_zero &= a.may_be_zero || b.may_be_zero;
  return product;
}

}  // namespace

Bounds Bounds::of(DType dtype) {
  if (dtype == DType::Bit) return {0, 1};
  const Integer count = Integer{1} << (8 * bytes_of(1, dtype));
  return is_unsigned(dtype) ? Bounds{0, count - 1} : Bounds{-count / 2, count / 2 - 1};
}

Bounds Bounds::of(std::span<const std::byte> elements, DType dtype) {
  return dispatch(dtype, [&]<DType Type>() -> Bounds {
    using T = ElementOf<Type>;
    if constexpr (scalar::Integer<T>) {
      T least = scalar::highest<T>;
      T greatest = scalar::lowest<T>;
      T zeros = 0;
      for (std::size_t at = 0; at < elements.size(); at += sizeof(T)) {
        T element;
        std::memcpy(&element, elements.data() + at, sizeof element);
        least = std::min(least, element);
        greatest = std::max(greatest, element);
        zeros |= element == 0 ? 1 : 0;
      }
      return {least, greatest, zeros != 0};
    } else {
      return of(dtype);
    }
  });
}

std::optional<Bounds> bounds_of(Op op, std::span<const Bounds> operands) {
  const Bounds& a = operands.front();
  const Bounds& b = operands.back();
  switch (op) {
    case Op::Add: return Bounds{a.least + b.least, a.greatest + b.greatest};
    case Op::Subtract: return Bounds{a.least - b.greatest, a.greatest - b.least};
    case Op::Negate: return Bounds{-a.greatest, -a.least, a.may_be_zero};
    case Op::Abs: return Bounds{std::max<Wide>({a.least, -a.greatest, a.may_be_zero ? 0 : 1}), magnitude(a)};
    case Op::Sign: return Bounds{-1, 1, a.may_be_zero};
    case Op::Square:
    case Op::Multiply: return product_bounds(a, b);
    case Op::Divide:
      if (b.least <= 0) return Bounds{-magnitude(a), magnitude(a)};
      return at_corners(a, b, [](Wide x, Wide y) { return x / y; });
    case Op::Modulo: {
      // A divisor is never 0, since the call would have raised.
      const Wide most = magnitude(b) - 1;
      return Bounds{std::min<Wide>(std::max(a.least, -most), 0), std::max<Wide>(std::min(a.greatest, most), 0)};
    }
    case Op::Minimum:
    case Op::MinimumOrNan: return Bounds{std::min(a.least, b.least), std::min(a.greatest, b.greatest)} & (a | b);
    case Op::Maximum:
    case Op::MaximumOrNan: return Bounds{std::max(a.least, b.least), std::max(a.greatest, b.greatest)} & (a | b);
    case Op::Where: return operands[1] | b;
    case Op::BitAnd:
      if (a.least < 0 && b.least < 0) return std::nullopt;
      return Bounds{0, std::min(a.least < 0 ? b.greatest : a.greatest, b.least < 0 ? a.greatest : b.greatest)};
    case Op::ShiftRight:
      if (b.least < 0 || b.greatest > 64) return std::nullopt;
      return at_corners(a, b, [](Wide x, Wide count) { return x >> static_cast<int>(count); });
    default: return std::nullopt;
  }
}

}  // namespace curium::detail
