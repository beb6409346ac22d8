// The table behind curium_compute.

#include <array>
#include <string>

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

/// Reads a function's arguments by their places.
class Arguments {
 public:
  explicit Arguments(std::span<const curium_value> values) : values_(values) {}

  Operand operand(std::size_t place) const { return operand_from(&values_[place]); }
  Scalar number(std::size_t place) const { return scalar_from(&values_[place]); }
  Array array(std::size_t place) const { return array_at(of_kind(place, CURIUM_VALUE_ARRAY, "an array").as.array); }
  std::int64_t integer(std::size_t place) const {
    return of_kind(place, CURIUM_VALUE_INTEGER, "an integer").as.integer;
  }
  DType dtype(std::size_t place) const { return enum_of<DType>(integer(place), dtype_count, "element type"); }
  Device device(std::size_t place) const { return device_from(small_integer(place)); }

  std::int32_t small_integer(std::size_t place) const {
    if (!std::in_range<std::int32_t>(integer(place))) reject_value(integer(place), "32-bit integer");
    return static_cast<std::int32_t>(integer(place));
  }

  template <class T>
  std::optional<T> optional(std::size_t place, T (Arguments::*read)(std::size_t) const) const {
    return values_[place].kind == CURIUM_VALUE_NONE ? std::nullopt : std::optional((this->*read)(place));
  }

 private:
  const curium_value& of_kind(std::size_t place, std::int64_t kind, const char* name) const {
    if (values_[place].kind != kind) throw ArgumentError("argument " + std::to_string(place) + " must be " + name);
    return values_[place];
  }

  std::span<const curium_value> values_;
};

struct Function {
  curium_function number;
  std::size_t arity;
  Array (*compute)(const Arguments&);
};

using In = const Arguments&;

constexpr std::array functions{
    Function{CURIUM_FUNCTION_CLIP, 3,
             [](In in) {
               return clip(in.array(0), in.optional(1, &Arguments::operand), in.optional(2, &Arguments::operand));
             }},
    Function{CURIUM_FUNCTION_LINSPACE, 5,
             [](In in) { return linspace(in.number(0), in.number(1), in.integer(2), in.dtype(3), in.device(4)); }},
    Function{CURIUM_FUNCTION_COV, 4,
             [](In in) {
               return cov(in.array(0),
                          {in.small_integer(1), in.optional(2, &Arguments::array), in.optional(3, &Arguments::array)});
             }},
};

}  // namespace

curium_status curium_compute(curium_function function, const curium_value* arguments, int32_t count,
                             curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    const auto* const row = std::ranges::find(functions, function, &Function::number);
    if (row == functions.end()) reject_value(function, "function");
    const auto values = span_of(arguments, count, "arguments");
    if (values.size() != row->arity)
      throw ArgumentError("the function takes " + std::to_string(row->arity) + " arguments, not " +
                          std::to_string(count));
    return row->compute(Arguments(values));
  });
}
