#include "arguments.hpp"

#include <bit>
#include <cmath>

#include "curium/origin.hpp"
#include "handles.hpp"

namespace curium::capi {
namespace {

Index index_from(const curium_index& index) {
  const auto unless = [&](std::int64_t flag, std::int64_t bound) {
    return (index.flags & flag) != 0 ? std::nullopt : std::optional(bound);
  };
  switch (index.kind) {
    case CURIUM_INDEX_AT: return index.first;
    case CURIUM_INDEX_RANGE:
      if ((index.flags & ~std::int64_t{CURIUM_RANGE_NO_FIRST | CURIUM_RANGE_NO_LAST | CURIUM_RANGE_EXCLUSIVE}) != 0)
        reject_value(index.flags, "set of a range's flags");
      return Range{unless(CURIUM_RANGE_NO_FIRST, index.first), unless(CURIUM_RANGE_NO_LAST, index.last), index.step,
                   (index.flags & CURIUM_RANGE_EXCLUSIVE) != 0};
    case CURIUM_INDEX_NEW_AXIS: return new_axis;
    case CURIUM_INDEX_REST: return rest;
    case CURIUM_INDEX_ARRAY: return array_at(index.array);
    default: reject_value(index.kind, "kind of index");
  }
}

Operand traced_from(const Array& number) {
  const DType dtype = number.dtype();
  if (number.rank() > 0 || size_of(dtype) < 8 || dtype == DType::SComplex)
    throw ArgumentError("a traced number must be an Int64, UInt64, DFloat or DComplex array of no axes");
  return Operand::traced(number);
}

Scalar big_integer_from(const curium_value& number) {
  const double nearest = number.as.parts[0];
  if (!std::isfinite(nearest) || std::abs(nearest) < 0x1p63)
    throw ArgumentError("a big integer must be finite, and at least 2^63 from 0");
  return Scalar::big_integer(nearest, std::bit_cast<std::int64_t>(number.as.parts[1]));
}

}  // namespace

void reject_value(std::int64_t value, const char* name) {
  throw ArgumentError(std::to_string(value) + " is no " + name);
}

Dims dims_from(const std::int64_t* values, std::int32_t count, const char* name) {
  if (count > CURIUM_MAX_RANK) {
    throw ArgumentError(std::to_string(count) + " axes are too many; the limit is " + std::to_string(CURIUM_MAX_RANK));
  }
  return Dims(span_of(values, count, name));
}

ReduceOptions options_from(const int64_t* axes, int32_t count, int32_t flags) {
  if ((flags & ~(CURIUM_KEEPDIMS | CURIUM_NAN | CURIUM_AS_NUMBER)) != 0)
    reject_value(flags, "set of a reduction's flags");
  return {dims_from(axes, count, "axes"), (flags & CURIUM_KEEPDIMS) != 0, (flags & CURIUM_NAN) != 0,
          (flags & CURIUM_AS_NUMBER) != 0};
}

Scalar scalar_from(const curium_value* value) {
  const curium_value& number = pointee(value, "the value");
  switch (number.kind) {
    case CURIUM_VALUE_INTEGER: return number.as.integer;
    case CURIUM_VALUE_UNSIGNED: return number.as.unsigned_integer;
    case CURIUM_VALUE_REAL: return number.as.real;
    case CURIUM_VALUE_COMPLEX: return std::complex(number.as.parts[0], number.as.parts[1]);
    case CURIUM_VALUE_BIG_INTEGER: return big_integer_from(number);
    case CURIUM_VALUE_TRACED:
      if (!Trace::is_active())
        throw GradientError(
            "this call needs a plain number, and would lose this one's derivative; apply it to the result with an "
            "operator");
      throw RecordingError(detail::located(OriginGuard::use_current(),
                                           "this call needs a plain number, and cannot be recorded with a traced one; "
                                           "apply the number to its result with an operator"));
    default: reject_value(number.kind, "kind of number");
  }
}

double real_from(const curium_value* value) {
  const Scalar number = scalar_from(value);
  if (number.is_complex()) throw TypeError("a setting is a complex number, but must be real");
  return number.as<double>();
}

Operand operand_from(const curium_value* value) {
  if (pointee(value, "the value").kind == CURIUM_VALUE_ARRAY) return array_at(value->as.array);
  if (value->kind == CURIUM_VALUE_LIST) return Operand::list(array_at(value->as.array));
  if (value->kind == CURIUM_VALUE_TRACED) return traced_from(array_at(value->as.array));
  return scalar_from(value);
}

std::vector<Array> arrays_from(const curium_array* arrays, std::int32_t count) {
  std::vector<Array> found;
  for (const curium_array handle : span_of(arrays, count, "arrays")) found.push_back(array_at(handle));
  return found;
}

std::vector<Operand> operands_from(const curium_value* values, std::int32_t count) {
  std::vector<Operand> operands;
  const std::span given = span_of(values, count, "operands");
  operands.reserve(given.size());
  for (const curium_value& value : given) operands.push_back(operand_from(&value));
  return operands;
}

std::vector<Index> indices_from(const curium_index* indices, std::int32_t count) {
  std::vector<Index> converted;
  for (const curium_index& index : span_of(indices, count, "indices")) converted.push_back(index_from(index));
  return converted;
}

curium_value value_of(const Scalar& number) {
  const Scalar::Value& value = number.value();
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return {CURIUM_VALUE_INTEGER, {.integer = *integer}};
  if (const auto* natural = std::get_if<std::uint64_t>(&value))
    return {CURIUM_VALUE_UNSIGNED, {.unsigned_integer = *natural}};
  const auto parts = number.as<std::complex<double>>();
  return {number.is_complex() ? CURIUM_VALUE_COMPLEX : CURIUM_VALUE_REAL, {.parts = {parts.real(), parts.imag()}}};
}

}  // namespace curium::capi
