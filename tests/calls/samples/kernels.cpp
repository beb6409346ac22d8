// Users' programs, snippets and scalar kernels.

#include "table.hpp"

namespace curium::calls::notation {

void add_kernels(Table& table) {
  const Argument no_list = fixed(0);
  const Argument reserved = fields(std::vector(4, fixed(0)));
  const Argument options = record({narrow(choice(CURIUM_LANGUAGE_OPENCL, CURIUM_LANGUAGE_OPENCL)),
                                   narrow(fixed(CURIUM_CPU)), no_list, no_list, no_list, reserved});
  CALL(program_new, name(opencl_source), optional(options), made).is_foreign = true;
  CALL(program_load, name(scratch_path("program.cl")), optional(options), made).is_foreign = true;
  CALL(program_describe, the(Program), choice(CURIUM_PROGRAM_KERNEL_NAMES, CURIUM_PROGRAM_TARGET), string);
  CALL(program_kernel, the(Program), text("add"), made);
  CALL(kernel_signature, the(Kernel), string);
  CALL(kernel_parameter_count, the(Kernel), result<std::int32_t>);
  CALL(kernel_may_write, the(Kernel), integer(1), result<std::int32_t>);

  // A kernel runs as it was written, so only what keeps this one within its arrays is left open to change.
  const auto pointer = [](Object array) { return value_of(CURIUM_VALUE_ARRAY, optional(the(array))); };
  const auto extent = [](std::int64_t x) { return fields({choice(1, 3), length(x), fixed(1), fixed(1)}); };
  for (const Object output : {Middle, Picked}) {
    CALL(kernel_call, the(Kernel), list({pointer(Ascending), pointer(output), value(4)}), count,
         optional(record({extent(1), extent(4), length(0)})))
        .bystanders = {Doubled};
    table.rows.back().is_foreign = true;
  }

  const Argument elementwise = the(ElementwiseKernel);
  CALL(elementwise_kernel_new, text("T x, raw float32 y"), text("T z"), text("z = x"), text("copy"), text(""), made);
  CALL(elementwise_kernel_describe, elementwise, result<std::int32_t>, result<std::int32_t>);
  CALL(elementwise_kernel_call, elementwise, list({value(Doubled), value(2)}), count, length(-1), device, made)
      .needs_gpu = true;
  CALL(elementwise_kernel_call, elementwise, list({value(Ascending), value(2), value(Picked)}), count, length(-1),
       device, fixed(0))
      .needs_gpu = true;
  table.rows.back().bystanders = {Doubled};
  CALL(reduction_kernel_new, text("T x"), text("T y"), text("x"), text("a + b"), text("y = a"), text("0"),
       text("total"), text(""), text(""), made);
  CALL(reduction_kernel_call, the(ReductionKernel), list({value(Centred)}), count, axes({1}), count,
       flags(0, CURIUM_KEEPDIMS), made)
      .needs_gpu = true;
}

void add_scalar_kernels(Table& table) {
  const Argument variable = fields({dtype(), fixed(CURIUM_VALUE_NONE), fixed(0), fixed(0)});
  const Argument failure = fields({choice(CURIUM_ERROR_INDEX, CURIUM_ERROR_GRADIENT, CURIUM_ERROR_ARGUMENT),
                                   text("index "), optional(text(" is outside"))});
  CALL(scalar_kernel_new, text("look-up"),
       list({fields({dtype(CURIUM_INT64), fixed(CURIUM_VALUE_NONE), fixed(0), fixed(0)}), variable}), count, integer(1),
       list({fields({dtype(), integer(1), integer(0)})}), count, list({dtype()}), count, list({failure}), count,
       integers({CURIUM_SCALAR_LOAD, 1, 0, 0, 1, 0, CURIUM_SCALAR_RETURN, -1, 0, 0, 1, 1}), count, integer(0), made);
  CALL(scalar_kernel_map, the(Negation), list({value(Doubled)}), count, made_each);
  CALL(scalar_kernel_for_each_index, the(Numbering), list({fixed(4)}), count, list({value(Permuted)}), count, device)
      .bystanders = {Doubled};
}

}  // namespace curium::calls::notation
