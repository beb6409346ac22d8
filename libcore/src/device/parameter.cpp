#include "device/parameter.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <utility>

namespace curium::detail {
namespace {

using enum DType;

// clang-format off
constexpr auto number_types = std::to_array<std::pair<std::string_view, DType>>({
    {"bool", Bit},
    {"char", Int8}, {"signed char", Int8}, {"unsigned char", UInt8}, {"uchar", UInt8},
    {"short", Int16}, {"unsigned short", UInt16}, {"ushort", UInt16},
    {"int", Int32}, {"unsigned int", UInt32}, {"uint", UInt32},
    {"long", Int64}, {"unsigned long", UInt64}, {"ulong", UInt64},
    {"long long", Int64}, {"longlong", Int64}, {"unsigned long long", UInt64}, {"ulonglong", UInt64},
    {"__half", HFloat}, {"half", HFloat}, {"__nv_bfloat16", BFloat}, {"float", SFloat}, {"double", DFloat},
});
// clang-format on

/// What any struct may need.
constexpr std::size_t record_alignment = 16;

struct BuiltIn {
  DType element;
  std::size_t lanes = 1;
};

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

std::optional<BuiltIn> built_in(std::string_view type) {
  if (type.starts_with("cuda::std::") || type.starts_with("thrust::") || type.starts_with("std::")) {
    const std::string_view last = type.substr(type.rfind("::", type.find('<')));
    if (last == "::complex<float>") return BuiltIn{SComplex};
    if (last == "::complex<double>") return BuiltIn{DComplex};
  }
  if (!remove_suffix(type, "_16a")) remove_suffix(type, "_32a");  // as in double4_32a
  for (const auto& [name, element] : number_types) {
    if (type == name) return BuiltIn{element};
    if (!type.starts_with(name)) continue;
    BuiltIn vector{element};
    const auto [end, status] = std::from_chars(type.begin() + name.size(), type.end(), vector.lanes);
    const bool is_width = vector.lanes == 3 || (std::has_single_bit(vector.lanes) && vector.lanes <= 16);
    if (status == std::errc() && end == type.end() && is_width) return vector;
  }
  return std::nullopt;
}

/// What "T*" or "T (*) [4]" points to.
std::optional<std::string_view> pointee_of(std::string_view type) {
  if (remove_suffix(type, "*")) return type;
  const std::size_t rows = type.rfind(" (*) [");
  if (rows != std::string_view::npos && type.ends_with(']')) return type.substr(0, rows);
  return std::nullopt;
}

void describe_elements(Parameter& parameter, std::string_view type, BuiltIn found) {
  parameter.element = found.element;
  parameter.alignment = size_of(found.element) * (found.lanes == 3 ? 1 : found.lanes);
  if (found.lanes == 2 && found.element == SFloat) parameter.alternative = SComplex;
  if (found.lanes == 2 && found.element == DFloat) parameter.alternative = DComplex;
  if (type == "char") parameter.alternative = UInt8;
  // A Bit array must hold nothing but 0 and 1, so it passes for bytes only where they are not written.
  if (found.element == UInt8 && parameter.is_const) parameter.alternative = Bit;
}

}  // namespace

Parameter parameter_of(std::string_view type, std::size_t size) {
  Parameter parameter{.type = std::string(type), .size = size};
  if (std::optional<std::string_view> pointee = pointee_of(type)) {
    parameter.kind = Parameter::Kind::Pointer;
    parameter.size = sizeof(void*);
    remove_suffix(*pointee, " volatile");
    parameter.is_const = remove_suffix(*pointee, " const");
    if (const std::optional<BuiltIn> found = built_in(*pointee)) {
      describe_elements(parameter, *pointee, *found);
    } else if (*pointee != "void") {
      parameter.alignment = record_alignment;
    }
  } else if (const std::optional<BuiltIn> found = built_in(type)) {
    parameter.kind = found->lanes == 1 ? Parameter::Kind::Number : Parameter::Kind::Record;
    if (size == 0) parameter.size = size_of(found->element) * std::bit_ceil(found->lanes);
    describe_elements(parameter, type, *found);
  }
  return parameter;
}

}  // namespace curium::detail
