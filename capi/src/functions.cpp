// Makes each row of curium/function_table.def and curium/nn_table.def reachable by its number.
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

constexpr std::array network_functions{
#define CURIUM_FUNCTION(number, name, parameters_) \
  Function{number, "nn_" #name, Adapter<nn::name>::parameters, Adapter<nn::name>::compute},
#include "curium/nn_table.def"
#undef CURIUM_FUNCTION
};

constexpr bool counts_from(std::span<const Function> table, curium_function first) {
  return std::ranges::all_of(table, [&](const Function& row) { return first + (&row - table.data()) == row.number; });
}
static_assert(counts_from(functions, 0) && counts_from(network_functions, CURIUM_FUNCTION_NN_LINEAR));

const Function& function_from(curium_function function) {
  const std::span<const Function> table =
      function < CURIUM_FUNCTION_NN_LINEAR ? std::span<const Function>(functions) : network_functions;
  if (function < 0 || function > table.back().number) reject_value(function, "function");
  return table[function - table.front().number];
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
