#include "backend/cuda/generic/prebuilt.hpp"

#include <algorithm>
#include <cctype>

#include "backend/cuda/algorithms/count.hpp"
#include "backend/cuda/algorithms/exchange.hpp"
#include "backend/cuda/algorithms/integer_product.hpp"
#include "backend/cuda/algorithms/scan.hpp"
#include "backend/cuda/algorithms/search.hpp"
#include "types/element_types.hpp"
#include "types/op_rules.hpp"
#include "types/reducer_rules.hpp"

namespace curium::detail::cuda {
namespace {

#define CURIUM_DTYPE(Name, Element) DType::Name,
constexpr std::array every_dtype{CURIUM_ELEMENT_TYPES(CURIUM_DTYPE)};
#undef CURIUM_DTYPE
#define CURIUM_REDUCER(Name, condition) Reducer::Name,
constexpr std::array every_reducer{CURIUM_REDUCERS(CURIUM_REDUCER)};
#undef CURIUM_REDUCER

constexpr std::string_view interpreter_pattern = R"(#include "backend/cuda/kernels/dependent_launch.cuh"
#include "backend/cuda/kernels/generic/interpreter.cuh"
namespace curium::device {{
__noinline__ Value apply(int code, Value a, Value b, Value c) {{
  switch (code) {{
{}  }}
  __builtin_unreachable();
}}
extern "C" __global__ void __launch_bounds__(block_threads, 3) {}(const __grid_constant__ BytecodeParameter in) {{
  wait_for_earlier_kernel();
  interpret(in);
}}
}}
)";

/// As kernels/generic/values.cuh wants them.
std::string case_lists(bool for_scans) {
  std::string types;
  std::string reducers;
  for (const DType dtype : every_dtype) {
    types += message(" X({}, {})", static_cast<int>(dtype), element_type_name(dtype));
    for (const Reducer reducer : every_reducer) {
      if (accepts(reducer, dtype) && !is_half(dtype) && (!for_scans || scans(reducer)))
        reducers += message(" X({}, {}, {})", code_for(reducer, dtype), reducer, element_type_name(dtype));
    }
  }
  return message("#define CURIUM_TYPE_CASES(X){}\n#define CURIUM_REDUCER_CASES(X){}\n", types, reducers);
}

std::string case_of(const OpRule& rule, DType dtype) {
  std::string inputs;
  for (std::size_t input = 0; input < rule.arity; ++input) {
    inputs += message("{}widen(as<{}>({}))", input > 0 ? ", " : "",
                      element_type_name(is_mask(rule.op, input) ? DType::Bit : dtype), "abc"[input]);
  }
  return message("    case {}: return value_of(convert<{}>(scalar::{}({})));\n", code_for(rule.op, dtype),
                 element_type_name(result_type(rule.op, dtype)), rule.name, inputs);
}

}  // namespace

std::string interpreter_source() {
  std::string cases;
  for (const OpRule& rule : op_rules) {
    for (const DType dtype : every_dtype) {
      if (accepts(rule.domain, dtype) && !is_half(dtype)) cases += case_of(rule, dtype);
    }
  }
  return case_lists(false) + message(interpreter_pattern, cases, kernel_name);
}

std::vector<BuiltinKernel> prebuilt_kernels() {
  std::vector kernels{generic_scan_kernel(), generic_sort_kernel(), select_kernel(DType::Int32), delivery_kernel(),
                      exchange_kernel()};
  for (const DType dtype : every_dtype) {
    if (is_unsigned(dtype)) kernels.push_back(product_kernel(dtype));
    if (is_integer(dtype)) kernels.push_back(count_kernel(dtype));
    if (is_integer(dtype) || is_float(dtype)) kernels.push_back(search_kernel(dtype, DType::Int32));
  }
  return kernels;
}

std::string algorithms_source() {
  std::string source = case_lists(true);
  for (const BuiltinKernel& builtin : prebuilt_kernels()) source += builtin.source(entry_name_of(builtin));
  return source;
}

std::string entry_name_of(const BuiltinKernel& builtin) {
  std::string name = message("{}_{}", kernel_name, builtin.function);
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

}  // namespace curium::detail::cuda
