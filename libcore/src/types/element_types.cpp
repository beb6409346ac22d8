#include "types/element_types.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <variant>

#include "curium/error.hpp"
#include "support/message.hpp"
#include "types/promotion.hpp"

namespace curium {
namespace {

struct TypeRow {
  std::string_view name;
  std::size_t size;
};

#define CURIUM_ROW(Name, Element) TypeRow{#Name, sizeof(scalar::Element)},
constexpr std::array type_rows{CURIUM_ELEMENT_TYPES(CURIUM_ROW)};
#undef CURIUM_ROW

const TypeRow& row(DType type) { return type_rows.at(static_cast<std::size_t>(type)); }

/// As in Numo, an integer type takes what a C `int` or `long` of its signedness would, and wraps it.
template <class Number>
void check_fits(Number number, DType dtype) {
  if (!is_integer(dtype)) return;
  const long double half_range = size_of(dtype) == 8 ? 0x1p63L : 0x1p31L;
  const auto value = static_cast<long double>(number);
  if (value >= -half_range && value < (is_unsigned(dtype) ? 2 * half_range : half_range)) return;
  detail::fail<RangeError>("{} is out of range for {}", number, dtype);
}

template <class T, class Number>
T convert_number(Number number, DType dtype) {
  if constexpr (std::is_same_v<Number, std::complex<double>>) {
    if (is_complex(dtype)) return scalar::convert<T>(scalar::c64{number.real(), number.imag()});
    if (number.imag() != 0) {
      detail::fail<RangeError>("{}{:+}i is not a real number, as {} needs", number.real(), number.imag(), dtype);
    }
    return convert_number<T>(number.real(), dtype);
  } else {
    check_fits(number, dtype);
    return scalar::convert<T>(number);
  }
}

/// A big integer as a double that rounds to a narrower type as the integer would: one that is odd if it is inexact.
double round_to_odd(const Scalar& big, std::int64_t remainder) {
  const auto nearest = big.as<double>();
  const bool is_odd = (std::bit_cast<std::uint64_t>(nearest) & 1) != 0;
  return remainder == 0 || is_odd ? nearest : std::nextafter(nearest, static_cast<double>(remainder) * HUGE_VAL);
}

}  // namespace

std::size_t size_of(DType type) { return row(type).size; }
std::string_view to_string(DType type) { return row(type).name; }

namespace detail {

Element to_element(const Scalar& number, DType dtype) {
  if (const auto remainder = number.remainder()) {
    if (is_integer(dtype)) fail<RangeError>("an integer of more than 64 bits is out of range for {}", dtype);
    return to_element(real_type(dtype) == DType::DFloat ? number.as<double>() : round_to_odd(number, *remainder),
                      dtype);
  }
  Element element;
  dispatch(dtype, [&]<DType Type>() {
    const auto value = std::visit([](auto x) { return convert_number<ElementOf<Type>>(x, Type); }, number.value());
    std::memcpy(element.bytes.data(), &value, sizeof value);
  });
  return element;
}

Scalar to_scalar(const Element& element, DType dtype) {
  return dispatch(dtype, [&]<DType Type>() -> Scalar {
    ElementOf<Type> value{};
    std::memcpy(&value, element.bytes.data(), sizeof value);
    if constexpr (is_complex(Type)) {
      return std::complex<double>(value.re, value.im);
    } else {
      return scalar::widen(value);
    }
  });
}

}  // namespace detail
}  // namespace curium
