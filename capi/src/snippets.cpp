#include "curium/snippets.hpp"

#include <algorithm>

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

static_assert(max_snippet_parameters == CURIUM_MAX_SNIPPET_PARAMETERS);

std::string text_of(const char* text, const char* name) { return &pointee(text, name); }

ElementwiseKernel elementwise_at(curium_handle handle) {
  return object_at<ElementwiseKernel>(handle, "an element-wise kernel");
}

}  // namespace

curium_status curium_elementwise_kernel_new(const char* inputs, const char* outputs, const char* operation,
                                            const char* name, const char* preamble, curium_elementwise_kernel* result,
                                            curium_call* call) {
  return give_handle(result, call, [&] {
    return ElementwiseKernel({text_of(inputs, "inputs"), text_of(outputs, "outputs"), text_of(operation, "operation"),
                              text_of(name, "name"), text_of(preamble, "preamble")});
  });
}

curium_status curium_elementwise_kernel_describe(curium_elementwise_kernel kernel, int32_t* input_count,
                                                 int32_t* output_count, curium_call* call) {
  return guard(call, [&] {
    const ElementwiseKernel found = elementwise_at(kernel);
    std::tie(pointee(input_count, "input_count"), pointee(output_count, "output_count")) =
        std::tuple(found.input_count(), found.output_count());
  });
}

curium_status curium_elementwise_kernel_call(curium_elementwise_kernel kernel, const curium_value* arguments,
                                             int32_t count, int64_t size, curium_device device, curium_array* results,
                                             curium_call* call) {
  return guard(call, [&] {
    const ElementwiseKernel found = elementwise_at(kernel);
    const bool makes_outputs = std::cmp_equal(count, found.input_count());
    if (makes_outputs) pointee(results, "results");
    HandleRoom room(found.output_count());
    const std::vector<Array> outputs =
        found(operands_from(arguments, count), {size == -1 ? std::nullopt : std::optional(size), device_from(device)});
    if (makes_outputs) std::ranges::transform(outputs, results, [&](const Array& output) { return room.make(output); });
  });
}

curium_status curium_reduction_kernel_new(const char* inputs, const char* output, const char* map, const char* reduce,
                                          const char* finish, const char* identity, const char* name,
                                          const char* reduce_type, const char* preamble,
                                          curium_reduction_kernel* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return ReductionKernel({text_of(inputs, "inputs"), text_of(output, "output"), text_of(map, "map"),
                            text_of(reduce, "reduce"), text_of(finish, "finish"), text_of(identity, "identity"),
                            text_of(name, "name"), text_of(reduce_type, "reduce_type"), text_of(preamble, "preamble")});
  });
}

curium_status curium_reduction_kernel_call(curium_reduction_kernel kernel, const curium_value* inputs, int32_t count,
                                           const int64_t* axes, int32_t axis_count, int32_t flags, curium_array* result,
                                           curium_call* call) {
  return give_handle(result, call, [&] {
    return object_at<ReductionKernel>(kernel, "a reduction kernel")(operands_from(inputs, count),
                                                                    options_from(axes, axis_count, flags));
  });
}
