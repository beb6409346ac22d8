// Makes each row of curium/function_table.def reachable by its number.
#include <array>
#include <string>
#include <tuple>
#include <type_traits>

#include "function_arguments.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

template <auto Compute>
struct Adapter;

template <class... Types, Array (*Compute)(Types...)>
struct Adapter<Compute> {
  static const std::string& parameters() {
    static const std::string names = ((' ' + Parameter<std::decay_t<Types>>::name()) + ...).substr(1);
    return names;
  }

  static Array compute(FunctionArguments& in) {
    // Braces read them in order.
    const std::tuple<std::decay_t<Types>...> arguments{Parameter<std::decay_t<Types>>::read(in)...};
    in.finish();
    return std::apply(Compute, arguments);
  }
};

struct Function {
  curium_function number;
  const char* name;
  const std::string& (*parameters)();
  Array (*compute)(FunctionArguments&);
};

constexpr std::array functions{
#define CURIUM_FUNCTION(number, name, parameters_) \
  Function{number, #name, Adapter<curium::name>::parameters, Adapter<curium::name>::compute},
#include "curium/function_table.def"
#undef CURIUM_FUNCTION
};

static_assert(std::ranges::all_of(functions,
                                  [](const Function& row) { return &row - functions.data() == row.number; }));

const Function& function_from(curium_function function) {
  return functions.at(enum_of<std::size_t>(function, functions.size(), "function"));
}

}  // namespace

curium_status curium_function_describe(curium_function function, const char** name, const char** parameters,
                                       curium_call* call) {
  return guard(call, [&] {
    const Function& found = function_from(function);
    std::tie(pointee(name, "name"), pointee(parameters, "parameters")) =
        std::tuple(found.name, found.parameters().c_str());
  });
}

curium_status curium_compute(curium_function function, const curium_value* arguments, int32_t count,
                             curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    FunctionArguments in(span_of(arguments, count, "arguments"));
    return function_from(function).compute(in);
  });
}
