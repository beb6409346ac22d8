#include "samples.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>

#include "dlpack_layout.hpp"
#include "notation.hpp"

namespace curium::calls {
namespace {

using namespace notation;
using enum Object;

class Table {
 public:
  Sample& add(const char* function, decltype(Sample::invoke) invoke, const std::vector<Parameter>& parameters,
              std::vector<Argument> arguments) {
    bool fits = arguments.size() + 1 == parameters.size();
    for (std::size_t i = 0; fits && i < arguments.size(); ++i) {
      arguments[i].width = parameters[i].width;
      fits = arguments[i].role == Role::Fixed || arguments[i].is_pointer() == parameters[i].is_pointer;
    }
    if (!fits) throw std::logic_error(std::string("a sample does not fit the parameters of ") + function);
    return rows.emplace_back(Sample{function, invoke, std::move(arguments)});
  }

  std::vector<Sample> rows;
};

#define CALL(function, ...)                                                                                    \
  table.add("curium_" #function, Invoker<curium_##function>::invoke, Invoker<curium_##function>::parameters(), \
            {__VA_ARGS__})

const Argument reduce_flags = flags(0, CURIUM_KEEPDIMS | CURIUM_NAN | CURIUM_AS_NUMBER);

Argument op(curium_op value) { return choice(value, CURIUM_OP_ERFINV); }
constexpr curium_function last_function = std::max({
#define CURIUM_FUNCTION(number, ...) number,
#include "../../libcore/include/curium/function_table.def"
#undef CURIUM_FUNCTION
});

Argument function(curium_function value) { return choice(value, last_function); }
Argument reduction(curium_reduction value) { return choice(value, CURIUM_REDUCE_PTP); }

Argument subscript(std::int64_t kind, std::int64_t first = 0, std::int64_t last = 0, Argument array = fixed(0)) {
  const std::int64_t all = CURIUM_RANGE_NO_FIRST | CURIUM_RANGE_NO_LAST | CURIUM_RANGE_EXCLUSIVE;
  return fields({choice(kind, CURIUM_INDEX_ARRAY), kind == CURIUM_INDEX_RANGE ? flags(0, all) : integer(0),
                 integer(first), integer(last), integer(1), std::move(array)});
}
Argument subscript(Object array) { return subscript(CURIUM_INDEX_ARRAY, 0, 0, the(array)); }

void add_base(Table& table) {
  CALL(release, the(Vector));
  CALL(release, the(Large));
  CALL(device_default, result<curium_device>);
  CALL(device_parse, text("cpu"), result<curium_device>);
  CALL(gpu_count, result<std::int32_t>);
  CALL(gpu_at, choice(0, 0), result<curium_device>).needs_gpu = true;
  CALL(gpu_problem, string);
  CALL(release_memory, );
  CALL(synchronize, );
  CALL(counter, choice(0, CURIUM_COUNTER_REPLAYS), varying<std::int64_t>);
  CALL(promote, dtype(), dtype(CURIUM_INT8), result<curium_dtype>);
  CALL(cache_folder, name("native"), string);
  CALL(toolkit_library, name("libnvrtc.so.13"), string).is_foreign = true;
  table.rows.back().needs_gpu = true;
}

void add_arrays(Table& table) {
  CALL(array_new, dtype(), device, shape({2, 3}), count, made);
  CALL(array_full, dtype(), device, shape({2, 3}), count, operand(1.5), made);
  CALL(array_seq, dtype(), device, shape({2, 3}), count, operand(1), operand(2), made);
  CALL(array_from_bytes, dtype(), device, shape({2, 3}), count, {Role::Bytes, 48}, count, made);
  CALL(array_copy, the(Transposed), made);
  CALL(array_cast, the(Vector), dtype(CURIUM_INT16), made);
  CALL(array_swap_bytes, the(Vector), made);
  CALL(array_to, the(Pinned), device, made);
  CALL(array_describe, the(Deep), result<curium_array_info>);
  CALL(array_read, the(Doubled), {Role::Buffer, 48}, count);
  CALL(array_read, the(Picked), {Role::Buffer, 32}, count);
  CALL(array_item, the(Single), result<curium_value>);
  CALL(array_get, the(Centred), integers({1, -1}), count, result<curium_value>);
  CALL(array_evaluate, the(Centred));
  CALL(evaluate_all, list({the(Centred), the(Totals)}), count);
  CALL(array_evaluate, the(Doubled)).bystanders = {Profile};
  CALL(array_index, the(Deep),
       list({subscript(CURIUM_INDEX_AT, 1), subscript(CURIUM_INDEX_NEW_AXIS), subscript(CURIUM_INDEX_REST),
             subscript(CURIUM_INDEX_RANGE, 0, 1)}),
       count, made);
  CALL(array_index, the(Matrix), list({subscript(Positions), subscript(CURIUM_INDEX_RANGE, 1, 2)}), count, made);
  CALL(array_index, the(Doubled), list({subscript(Mask)}), count, made);
  CALL(array_at, the(Matrix), list({subscript(Positions), subscript(CURIUM_INDEX_RANGE, 0, 3)}), count, made);
  CALL(array_transpose, the(Matrix), axes({1, 0}), count, made);
  CALL(array_reshape, the(Transposed), shape({2, 8}), count, made);
  CALL(array_reshape_copy, the(Transposed), shape({2, 8}), count, made);
  CALL(array_load, name(scratch_path("vector.npy")), device, made);
  CALL(array_save, the(Centred), name(scratch_path("saved.npy")));
  CALL(file_format, name(scratch_path("vector.npy")), result<std::int32_t>);
  CALL(archive_open, name(scratch_path("vector.safetensors")), made);
  CALL(archive_describe, the(Archive), varying<curium_archive_info>);
  CALL(archive_check, the(Archive), text("vector"));
  CALL(archive_load, the(Archive), text("vector"), device, made);
  CALL(archive_save, name(scratch_path("saved.safetensors")),
       list({fields({text("a"), the(Centred)}), fields({text("b"), the(Transposed)})}), count,
       list({fields({text("key"), text("value")})}), count, flags(0, CURIUM_SAVE_COMPRESSED));
}

/// The bystanders are pending on the target, and make the barrier take each of its ways.
void add_writes(Table& table) {
  CALL(array_store, the(Vector), operand(Doubled));
  CALL(array_store, the(Middle), operand(Ascending)).bystanders = {Doubled};
  CALL(array_store, the(Picked), operand(Ascending)).bystanders = {Doubled, Mask};
  CALL(array_store, the(Matrix), operand(Transposed)).bystanders = {Centred};
  CALL(array_store, the(Unwritten), operand(Vector));
  CALL(array_store, the(Exported), operand(Doubled));
  CALL(array_store, the(Large), operand(1));
  CALL(array_set, the(Matrix), integers({1, 2}), count, operand(0.5)).bystanders = {Totals};
  CALL(array_set, the(Unwritten), integers({3}), count, operand(Single));
  CALL(scatter_add, the(Vector), list({subscript(Positions)}), count, operand(Ascending)).bystanders = {Doubled};
  CALL(put_along_axis, the(Vector), the(Positions), operand(2), axis(0)).bystanders = {Doubled};
  CALL(scatter_extreme, the(Vector), list({subscript(Positions)}), count, operand(Ascending), integer(1)).bystanders = {
      Doubled};
  CALL(apply_inplace, op(CURIUM_OP_ADD), list({value(Middle), value(1)}), count, the(Middle), made).bystanders = {Mask};
  CALL(apply_inplace, op(CURIUM_OP_ADD), list({value(Pivots), value(0.5)}), count, the(Pivots), made);
  CALL(array_free, the(Vector)).bystanders = {Doubled};
  CALL(scope_new, made);
  CALL(scope_add, the(OtherScope), the(Matrix));
  CALL(scope_spare, the(Scope), the(Vector), optional(the(OtherScope)));
  CALL(scope_free, the(Scope));
  CALL(array_keep, the(Vector));
}

void add_operations(Table& table) {
  CALL(op_describe, op(CURIUM_OP_EXP), result<char*>, result<std::int32_t>, result<std::int32_t>);
  CALL(apply, op(CURIUM_OP_EXP), list({value(Deep)}), count, made);
  CALL(apply, op(CURIUM_OP_ADD), list({value(Exported), value(1)}), count, made);
  CALL(apply, op(CURIUM_OP_DIVIDE), list({value(Integers), value(Pivots)}), count, made);
  CALL(apply, op(CURIUM_OP_WHERE), list({value(Mask), value(Doubled), value(0.5)}), count, made);
  CALL(apply_as, op(CURIUM_OP_MINIMUM), list({value(Integers), value(0.5)}), count, dtype(CURIUM_INT8), made);
  CALL(function_describe, function(CURIUM_FUNCTION_KRON), result<char*>, result<char*>);
  CALL(compute, function(CURIUM_FUNCTION_KRON), list({value(Matrix), value(Vector)}), count, made);
  CALL(compute, function(CURIUM_FUNCTION_TILE), list({value(Matrix), value(2), value(3), value(2)}), count, made);
  CALL(compute, function(CURIUM_FUNCTION_MAX_INDEX), list({value(Matrix), value(1), value(0), value(0)}), count, made);
  CALL(compute, function(CURIUM_FUNCTION_CLIP), list({value(Vector), value(0), value(2.5)}), count, made);
  CALL(reduce, reduction(CURIUM_REDUCE_STDDEV), the(Matrix), axes({0}), count, reduce_flags, made);
  CALL(reduce, reduction(CURIUM_REDUCE_ARGMAX), the(Centred), axes({0}), count, reduce_flags, made);
  CALL(reduce, reduction(CURIUM_REDUCE_SUM), the(Large), axes({}), count, reduce_flags, made);
  for (const Object array : {Matrix, Large}) {
    CALL(sort, the(array), axes({0, 1}), count, made);
    CALL(argsort, the(array), axes({1}), count, made);
    CALL(scan, choice(CURIUM_REDUCE_SUM, CURIUM_REDUCE_PROD), the(array), axes({1}), count, flags(0, CURIUM_NAN), made);
  }
  CALL(median, the(Matrix), axes({0}), count, reduce_flags, made);
  CALL(percentile, the(Matrix), real(30), axes({1}), count, reduce_flags, made);
  CALL(nonzero, the(Mask), made);
  CALL(topk, the(Vector), length(2), axis(0), integer(1), made, optional(made));
  CALL(unique, the(Vector), made, optional(made), optional(made), optional(made));
  CALL(searchsorted, the(Ascending), operand(Vector), integer(1), made);
  CALL(bincount, the(Positions), optional(the(Ascending)), length(5), made);
  CALL(histogram, the(Vector), the(Ascending), optional(the(Doubled)), made);
  CALL(array_broadcast_to, the(Single), shape({2, 3}), count, made);
  CALL(array_squeeze, the(Deep), axes({1, -2}), count, made);
  CALL(array_diagonal, the(Matrix), integer(1), axis(0), axis(1), made);
  CALL(concatenate, list({the(Vector), the(Positions), the(Doubled)}), count, axis(0), made);
  CALL(roll, the(Matrix), integer(-1), axis(1), made);
  for (const std::int64_t mode : {CURIUM_PAD_CONSTANT, CURIUM_PAD_REFLECT}) {
    CALL(pad, the(Wide), record({length(1), length(0)}), record({length(2), length(1)}), fixed(2),
         choice(mode, CURIUM_PAD_WRAP), mode == CURIUM_PAD_CONSTANT ? operand(0) : fixed(0), made);
  }
  CALL(pad, the(Vector), record(std::vector(CURIUM_MAX_RANK + 1, fixed(1))), shape({2}), count,
       choice(CURIUM_PAD_WRAP, CURIUM_PAD_WRAP), fixed(0), made);
  CALL(fft, choice(CURIUM_RFFT, CURIUM_IRFFT), the(Matrix), axes({0, 1}), count, shape({6}), count, made);
  CALL(fft, choice(CURIUM_IRFFT, CURIUM_IRFFT), the(Complex), axes({0}), count, shape({}), count, made);
  CALL(fftconvolve, the(Vector), the(Ascending), choice(CURIUM_CONVOLVE_SAME, CURIUM_CONVOLVE_VALID), made);
  CALL(fftconvolve_along, the(Matrix), the(Matrix), choice(CURIUM_CONVOLVE_FULL, CURIUM_CONVOLVE_VALID), axes({1}),
       count, made);
}

void add_linalg(Table& table) {
  const Argument a = the(Matrix);
  const Argument b = the(Ascending);
  const Argument more = optional(made);
  const Argument precision = choice(CURIUM_PRECISION_FULL, CURIUM_PRECISION_TF32);
  const Argument triangle = choice(CURIUM_TRIANGLE_UPPER, CURIUM_TRIANGLE_LOWER);
  const Argument driver = choice(CURIUM_SVD_DRIVER_QR_ITERATION, CURIUM_SVD_DRIVER_DIVIDE_AND_CONQUER);
  CALL(einsum, text("ij,jk,k...->...i"), list({the(Centred), the(Transposed), the(Centred)}), count, precision, made);
  CALL(linalg_dot, the(Centred), the(Transposed), precision, made);
  CALL(linalg_dot, the(Integers), the(Integers), precision, made);
  CALL(linalg_dot, b, b, precision, made);
  CALL(linalg_matmul, the(Complex), b, precision, made);
  CALL(linalg_matrix_power, a, integer(3), made);
  CALL(linalg_expm, the(Centred), choice(2, 64, 1), made);
  CALL(linalg_solve, a, b, made);
  CALL(linalg_inv, a, made);
  CALL(linalg_det, a, made);
  CALL(linalg_slogdet, a, made, more);
  CALL(linalg_lu, the(Wide), made, more, more);
  CALL(linalg_lu_fact, a, made, more);
  CALL(linalg_lu_solve, a, the(Pivots), b, choice(CURIUM_TRANSPOSITION_NONE, CURIUM_TRANSPOSITION_ADJOINT), made);
  CALL(linalg_lu_inv, a, the(Pivots), made);
  CALL(linalg_solve_triangular, a, b, triangle, made);
  CALL(linalg_cholesky, a, triangle, made);
  CALL(linalg_cho_fact, a, triangle, made);
  CALL(linalg_cho_solve, a, b, triangle, made);
  CALL(linalg_cho_inv, a, triangle, made);
  CALL(linalg_ldl, a, triangle, integer(1), made, more, more);
  CALL(linalg_qr, the(Wide), choice(CURIUM_QR_FULL, CURIUM_QR_RAW), made, more);
  CALL(linalg_svd, the(Wide), choice(CURIUM_SVD_FULL, CURIUM_SVD_ONLY_VALUES), driver, made, more, more);
  CALL(linalg_pinv, the(Wide), real(-1), driver, made);
  CALL(linalg_orth, the(Wide), real(-1), made);
  CALL(linalg_null_space, the(Wide), real(-1), made);
  CALL(linalg_matrix_rank, the(Wide), real(-1), driver, made);
  CALL(linalg_lstsq, a, b, real(-1), made, more, more, more);
  CALL(linalg_eig, a, made, more, more);
  CALL(linalg_eigh, a, optional(the(Transposed)), triangle, optional(record({length(1), length(3)})), made, more);
  CALL(linalg_norm, a, choice(CURIUM_NORM_P, CURIUM_NORM_P), real(3), axes({1}), count, integer(0), made);
  CALL(linalg_cond, a, choice(CURIUM_NORM_FROBENIUS, CURIUM_NORM_P), real(0), made);
}

void add_random(Table& table) {
  const Argument seed = optional(record({integer(5)}));
  const Argument generator = the(Generator);
  CALL(seed, seed);
  CALL(array_uniform, dtype(CURIUM_DCOMPLEX), device, shape({2, 3}), count, operand(0), operand(1), made);
  CALL(array_normal, dtype(), device, shape({3, 3}), count, operand(0), real(1), made);
  CALL(generator_new, choice(CURIUM_ENGINE_PHILOX, CURIUM_ENGINE_SCRAMBLED_SOBOL64), device, seed, choice(1, 1, 1),
       made);
  CALL(generator_seed, generator, result<std::uint64_t>);
  CALL(generator_uniform, generator, dtype(), shape({2, 3}), count, real(-1), real(1), made);
  CALL(generator_normal, generator, dtype(CURIUM_HFLOAT), shape({2, 3}), count, real(0), real(1), made);
  CALL(generator_log_normal, generator, dtype(), shape({2, 3}), count, real(0), real(1), made);
  CALL(generator_integers, generator, dtype(CURIUM_INT32), shape({2, 3}), count, operand(1), optional(operand(7)),
       made);
  CALL(generator_poisson, generator, dtype(CURIUM_INT32), shape({2, 3}), count, real(4), made);
  CALL(generator_state, generator, result<std::uint64_t>, result<std::uint64_t>);
  CALL(generator_restore, generator, integer(5), integer(9));
  CALL(generator_draw, generator, choice(CURIUM_DISTRIBUTION_BETA, CURIUM_DISTRIBUTION_BINOMIAL), dtype(),
       shape({2, 3}), count, list({value(2), value(0.5)}), count, made);
  CALL(generator_choice, generator, shape({2, 3}), count, length(4), optional(the(Ascending)), integer(1), made);
  CALL(generator_permutation, generator, length(9), made);
}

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

void add_streams_and_profiles(Table& table) {
  CALL(stream_new, device, made);
  CALL(stream_default, device, made);
  CALL(stream_native, the(Stream), varying<void*>);
  CALL(stream_wait, the(Stream), the(Event));
  CALL(event_record, the(Stream), made);
  CALL(event_is_done, the(Event), varying<std::int32_t>);
  CALL(event_synchronize, the(Event));
  CALL(event_elapsed, the(Event), the(Event), varying<double>);
  CALL(array_pin, the(Doubled), made);
  CALL(array_is_pinned, the(Pinned), result<std::int32_t>);
  CALL(array_copy_from, the(Vector), the(Pinned)).bystanders = {Doubled};
  CALL(array_copy_from, the(Pinned), the(Doubled));
  CALL(array_export, the(Vector), varying<void*>).bystanders = {Doubled};
  CALL(array_lease, the(Vector), made).bystanders = {Doubled};
  CALL(profile_start, device, choice(100, INT64_MAX, 1), made);
  CALL(profile_stop, the(Profile), varying<curium_profile_info>).bystanders = {Pivots};
  CALL(profile_range_begin, text("a label that is too long to be kept in place"), made).bystanders = {Profile};
}

void add_dlpack(Table& table) {
  using capi::dlpack::Unversioned;
  using capi::dlpack::Versioned;
  const Argument stream = fixed(CURIUM_DLPACK_LEGACY_STREAM);
  CALL(array_to_dlpack, the(Transposed), stream, {Role::TensorResult, sizeof(void*), offsetof(Versioned, deleter)})
      .bystanders = {Totals};
  CALL(array_to_dlpack_unversioned, the(Doubled), stream,
       {Role::TensorResult, sizeof(void*), offsetof(Unversioned, deleter)});

  static std::array<double, 6> elements{1, 2, 3, 4, 5, 6};
  const Argument none = fixed(0);
  const Argument one_lane_of_doubles = narrow(integer(0x1'40'02));
  const Argument tensor =
      fields({fixed(reinterpret_cast<std::int64_t>(elements.data())), narrow(fixed(1)), narrow(none), narrow(fixed(2)),
              one_lane_of_doubles, record({fixed(2), fixed(3)}), none, none});
  CALL(array_from_dlpack, record({narrow(choice(1, 1, 1)), narrow(integer(0)), none, none, integer(0), tensor}), made);
  CALL(array_from_dlpack_unversioned, record({tensor, none, none}), made);
}

/// A function of deferring.h gives no status, so this calls it as a binding does: if it declines, another goes on.
curium_status defer_or(curium_array* result, curium_call* call, const auto& defer, const auto& general) {
  curium_array reserved = 0;
  if (const curium_status status = curium_reserve_handles(&reserved, 1, call); status != CURIUM_OK) return status;
  if (result != nullptr && defer(reserved) != CURIUM_DECLINED) {
    *result = reserved;
    return CURIUM_OK;
  }
  curium_release(reserved, nullptr);
  return general();
}

template <auto Defer, std::int64_t Kind, class Second>
curium_status deferring(curium_op op, curium_array first, Second second, curium_array* result, curium_call* call) {
  const std::array<curium_value, 2> operands{
      {{CURIUM_VALUE_ARRAY, {.array = first}}, {Kind, {.integer = std::bit_cast<std::int64_t>(second)}}}};
  return defer_or(
      result, call, [&](curium_array reserved) { return Defer(reserved, op, first, second); },
      [&] { return curium_apply(op, operands.data(), operands.size(), result, call); });
}

template <auto Defer, std::int64_t Kind, class Number>
curium_status deferring_like(curium_array like, Number number, curium_array* result, curium_call* call) {
  const curium_value value{Kind, {.integer = std::bit_cast<std::int64_t>(number)}};
  return defer_or(
      result, call, [&](curium_array reserved) { return Defer(reserved, like, number); },
      [&] {
        curium_array_info info{};
        if (const curium_status status = curium_array_describe(like, &info, call); status != CURIUM_OK) return status;
        return curium_array_full(info.dtype, info.device, nullptr, 0, &value, result, call);
      });
}

curium_status deferring_reduce(curium_reduction reduction, curium_array array, std::int64_t axis, std::int32_t flags,
                               curium_array* result, curium_call* call) {
  return defer_or(
      result, call, [&](curium_array reserved) { return curium_defer_reduce(reserved, reduction, array, axis, flags); },
      [&] { return curium_reduce(reduction, array, &axis, 1, flags, result, call); });
}

/// What follows finds the work done, or says what is wrong.
curium_status evaluating(curium_array array, curium_call* call) {
  curium_try_evaluate(array, call != nullptr ? call->stream : 0);
  return curium_array_evaluate(array, call);
}

curium_status weighing(curium_array array, curium_call* call) {
  curium_array_info info;
  const curium_status status = curium_array_describe(array, &info, call);
  const bool agrees = status != CURIUM_OK || curium_array_weigh(array) % CURIUM_DEFERRED_LARGE == info.dtype;
  return agrees && (status == CURIUM_OK || curium_array_weigh(0) == CURIUM_DECLINED) ? status : CURIUM_ERROR_INTERNAL;
}

template <auto Defer, std::int64_t Kind, class Second>
void add_deferral(Table& table, const char* function, const Argument& second) {
  using Adapted = Invoker<deferring<Defer, Kind, Second>>;
  table.add(function, Adapted::invoke, Adapted::parameters(), {op(CURIUM_OP_ADD), the(Doubled), second, made});
}

template <auto Defer, std::int64_t Kind, class Number>
void add_deferred_number(Table& table, const char* function, const Argument& number) {
  using Adapted = Invoker<deferring_like<Defer, Kind, Number>>;
  table.add(function, Adapted::invoke, Adapted::parameters(), {the(Doubled), number, made});
}

void add_deferring(Table& table) {
  CALL(reserve_handles, made, count);
  CALL(release_all, list({the(Vector)}), count);
  add_deferral<curium_defer_arrays, CURIUM_VALUE_ARRAY, curium_array>(table, "curium_defer_arrays",
                                                                      optional(the(Vector)));
  add_deferral<curium_defer_real, CURIUM_VALUE_REAL, double>(table, "curium_defer_real", real(0.5));
  add_deferral<curium_defer_integer, CURIUM_VALUE_INTEGER, std::int64_t>(table, "curium_defer_integer", integer(3));
  add_deferred_number<curium_defer_real_like, CURIUM_VALUE_REAL, double>(table, "curium_defer_real_like", real(0.5));
  add_deferred_number<curium_defer_integer_like, CURIUM_VALUE_INTEGER, std::int64_t>(table, "curium_defer_integer_like",
                                                                                     integer(3));
  table.add("curium_defer_reduce", Invoker<deferring_reduce>::invoke, Invoker<deferring_reduce>::parameters(),
            {reduction(CURIUM_REDUCE_SUM), the(Matrix), integer(0), reduce_flags, made});
  table.add("curium_array_weigh", Invoker<weighing>::invoke, Invoker<weighing>::parameters(), {the(Centred)});
  table.add("curium_try_evaluate", Invoker<evaluating>::invoke, Invoker<evaluating>::parameters(), {the(Centred)});
}

/// A curium_replay holds pointers, so this makes one from its fields.
curium_status replaying(curium_recording recording, const curium_array* arguments, std::int64_t argument_count,
                        const curium_value* parameters, std::int64_t parameter_count, std::int64_t unless_due,
                        curium_array* result, std::int32_t* outcome, curium_call* call) {
  const curium_replay replay{arguments, argument_count, parameters, parameter_count, result, 1, unless_due};
  return curium_recording_replay(recording, &replay, outcome, call);
}

void add_traces(Table& table) {
  CALL(origin_name, choice(1, INT64_MAX, 1), name("sample.c:1"));
  CALL(trace_begin, list({the(Vector), the(Picked), the(Centred)}), count, made);
  CALL(trace_stand_in, the(Trace), choice(0, 0), made);
  CALL(trace_parameter, the(Trace), dtype(), device, made);
  CALL(trace_check, the(Trace), the(Mask), choice(CURIUM_ERROR_INDEX, CURIUM_ERROR_RECORDING, CURIUM_ERROR_ARGUMENT),
       text("it is too large"));
  CALL(trace_finish, the(Trace), list({the(Centred)}), count, made).is_final = true;
  CALL(recording_accepts, the(Recording), list({the(Doubled)}), count, result<std::int32_t>);
  CALL(recording_is_same, the(Recording), the(Recording), result<std::int32_t>);
  CALL(recording_confirm, the(Recording), the(Recording));
  table.add(
      "curium_recording_replay", Invoker<replaying>::invoke, Invoker<replaying>::parameters(),
      {the(Recording), list({the(Doubled)}), count, list({value(1.5)}), count, integer(1), made, result<std::int32_t>});
}

void add_tapes(Table& table) {
  CALL(tape_begin, list({the(Vector), the(Transposed)}), count, made);
  CALL(tape_stand_in, the(Tape), choice(0, 0), made);
  CALL(tape_backward, the(Tape), list({the(Single)}), count, result<std::int64_t>, result<curium_array>).is_final =
      true;
  CALL(tape_gradient, the(DoneTape), choice(0, 0), made);
  CALL(custom_gradient, the(Doubled), list({the(Vector)}), count, choice(1, INT64_MAX, 1), made);
}

curium_status deferring_scalar_kernel(curium_scalar_kernel kernel, const curium_value* arguments, std::int32_t size,
                                      curium_array* result, curium_call* call) {
  return defer_or(
      result, call,
      [&](curium_array reserved) { return curium_defer_scalar_kernel(reserved, kernel, arguments, size); },
      [&] { return curium_scalar_kernel_map(kernel, arguments, size, result, call); });
}

void add_scalar_kernels(Table& table) {
  const Argument variable = fields({dtype(), fixed(CURIUM_VALUE_NONE), fixed(0), fixed(0)});
  const Argument failure = fields({choice(CURIUM_ERROR_INDEX, CURIUM_ERROR_GRADIENT, CURIUM_ERROR_ARGUMENT),
                                   text("index "), optional(text(" is outside"))});
  CALL(scalar_kernel_new, text("look-up"),
       list({fields({dtype(CURIUM_INT64), fixed(CURIUM_VALUE_NONE), fixed(0), fixed(0)}), variable}), count, integer(1),
       list({fields({dtype(), integer(1), integer(0)})}), count, list({dtype()}), count, list({failure}), count,
       integers({CURIUM_SCALAR_LOAD, 1, 0, 0, 1, 0, CURIUM_SCALAR_RETURN, -1, 0, 0, 1, 1}), count, integer(0), made);
  CALL(scalar_kernel_map, the(Negation), list({value(Doubled)}), count, made);
  CALL(scalar_kernel_for_each_index, the(Numbering), list({fixed(4)}), count, list({value(Permuted)}), count, device)
      .bystanders = {Doubled};
  using Adapted = Invoker<deferring_scalar_kernel>;
  table.add("curium_defer_scalar_kernel", Adapted::invoke, Adapted::parameters(),
            {the(Negation), list({value(Doubled)}), count, made});
}

void add_networks(Table& table) {
  CALL(compute, fixed(CURIUM_FUNCTION_NN_LINEAR), list({value(Centred), value(Matrix), value(Ascending), value(0)}),
       count, made);
  CALL(compute, fixed(CURIUM_FUNCTION_NN_SOFTMAX), list({value(Matrix), value(0)}), count, made);
  CALL(sgd_step, list({the(Vector)}), list({the(Doubled)}), list({the(Zeros)}), count, the(Single), real(0.9),
       real(0.5), integer(0));
  CALL(adam_step, list({the(Vector)}), list({the(Doubled)}), list({the(Exported)}), list({the(Zeros)}), count,
       the(Counter), the(Single), real(0.9), real(0.99), real(1e-8), real(0.5), integer(1));
}

void add_sparse(Table& table) {
  const Argument square = record({length(4), length(4)});
  CALL(sparse_new, the(Single), the(Counter), the(Starts), record({length(1), length(3)}), made);
  CALL(sparse_from_triplets, the(Positions), the(Positions), operand(Ascending), optional(square), made);
  CALL(sparse_from_dense, the(Transposed), made);
  CALL(sparse_from_diagonals, list({the(Ascending)}), integers({0}), count, optional(square), made);
  CALL(sparse_describe, the(Sparse), result<curium_sparse_info>);
  for (const curium_sparse_part part : {CURIUM_SPARSE_INDICES, CURIUM_SPARSE_DENSE, CURIUM_SPARSE_ROW_SUMS})
    CALL(sparse_array, the(Sparse), choice(part, CURIUM_SPARSE_ROW_SUMS), made);
  CALL(sparse_diagonal, the(Sparse), integer(1), made);
  CALL(sparse_at_entries, the(Sparse), the(Totals), made);
  CALL(sparse_with_data, the(Diagonal), the(Ascending), made);
  CALL(sparse_with_index_type, the(Sparse), dtype(CURIUM_INT64), made);
  CALL(sparse_to, the(Sparse), device, made);
  CALL(sparse_transpose, the(Sparse), made);
  CALL(sparse_eliminate_zeros, the(Sparse), made);
  CALL(sparse_take_rows, the(Sparse), record({subscript(Positions)}), made);
  for (const curium_sparse_pairing pairing : {CURIUM_SPARSE_MULTIPLY, CURIUM_SPARSE_DOT})
    CALL(sparse_pair, choice(pairing, CURIUM_SPARSE_KRON), the(Sparse), the(Diagonal), made);
  CALL(sparse_dot, the(Sparse), the(Ascending), integer(0), made);
  CALL(sparse_dot, the(Sparse), the(Centred), integer(1), made);
  CALL(sparse_load, name(scratch_path("matrix.mtx")), device, made);
  CALL(sparse_save, the(Sparse), name(scratch_path("saved.mtx")), integer(0));

  CALL(solver_new, choice(CURIUM_SOLVER_GMRES, CURIUM_SOLVER_LSQR), the(Sparse), the(Ascending),
       optional(the(Ascending)), real(1e-9), real(0), integer(9),
       choice(CURIUM_PRECONDITIONER_JACOBI, CURIUM_PRECONDITIONER_CUSTOM), integer(3), real(0), made);
  CALL(solver_eigsh, the(Sparse), integer(2), choice(0, CURIUM_EIGENVALUES_SMALLEST), real(0), integer(-1), integer(-1),
       made);
  CALL(solver_step, the(Solver), fixed(0), result<std::int32_t>).is_final = true;
  CALL(solver_result, the(DoneSolver), choice(0, 0), made);
}

void add_distributed(Table& table) {
  CALL(world_init, real(0), made);
  CALL(world_describe, the(World), varying<curium_world_info>);
  CALL(world_barrier, the(World));
  CALL(world_collect, the(World), choice(CURIUM_COLLECTIVE_ALL_REDUCE, CURIUM_COLLECTIVE_RECEIVE),
       choice(CURIUM_COMBINE_MEAN, CURIUM_COMBINE_MAX), optional(text("tree")), list({the(Centred)}), count, made);
  CALL(world_shard, the(World), the(Centred), integer(1), made, made);
  CALL(world_load, the(World), name(scratch_path("vector.npy")), device, made, made);
  CALL(partition_start, the(Partition), choice(1, 1), result<std::int64_t>);
  CALL(sharded_gather, the(Partition), the(Centred), made);
  CALL(sharded_align, the(Partition), the(Centred), optional(the(Partition)), the(Totals), made);
  CALL(sharded_index, the(Partition), the(Centred),
       list({subscript(CURIUM_INDEX_RANGE, 1, 2), subscript(CURIUM_INDEX_AT, 1)}), count, result<std::int32_t>, made);
  CALL(sharded_reduce, the(Partition), the(Centred), reduction(CURIUM_REDUCE_VAR), axes({0}), count, reduce_flags,
       integer(1), result<std::int32_t>, made);
  CALL(sharded_dot, the(Partition), the(Centred), optional(the(Partition)), the(Ascending), integer(1), choice(0, 1),
       result<std::int32_t>, made);
  CALL(sharded_topk, the(Partition), the(Centred), length(2), axis(0), integer(1), result<std::int32_t>, made,
       optional(made));
}

#undef CALL

}  // namespace

const std::vector<Sample>& samples() {
  static const Table table = [] {
    Table all;
    for (const auto add : {add_base, add_arrays, add_writes, add_operations, add_linalg, add_random, add_kernels,
                           add_streams_and_profiles, add_dlpack, add_deferring, add_traces, add_tapes, add_networks,
                           add_scalar_kernels, add_sparse, add_distributed}) {
      add(all);
    }
    return all;
  }();
  return table.rows;
}

}  // namespace curium::calls
