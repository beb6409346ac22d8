#include <algorithm>
#include <utility>

#include "curium/scalar_kernel.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

static_assert(CURIUM_SCALAR_RETURN + 1 == ScalarCode::Instruction::kind_count);

int word_from(std::int64_t word) {
  if (!std::in_range<int>(word)) reject_value(word, "word of scalar code");
  return static_cast<int>(word);
}

DType type_from(std::int64_t word) { return dtype_from(word_from(word)); }

ScalarCode::Register register_from(const curium_scalar_register& given) {
  if (given.constant.kind == CURIUM_VALUE_NONE) return {type_from(given.dtype)};
  return {type_from(given.dtype), scalar_from(&given.constant)};
}

ScalarCode::Failure failure_from(const curium_scalar_failure& given) {
  if (given.status < CURIUM_ERROR_ARGUMENT || given.status > CURIUM_ERROR_GRADIENT)
    reject_value(given.status, "status");
  ScalarCode::Failure failure{static_cast<ErrorKind>(given.status), &pointee(given.text, "text")};
  if (given.after_offender != nullptr) failure.after_offender = given.after_offender;
  return failure;
}

std::vector<ScalarCode::Instruction> instructions_from(std::span<const std::int64_t> words) {
  using Instruction = ScalarCode::Instruction;
  const auto next = [&words] {
    if (words.empty()) throw ArgumentError("the scalar code ends within an instruction");
    return word_from(std::exchange(words, words.subspan(1)).front());
  };
  std::vector<Instruction> instructions;
  while (!words.empty()) {
    Instruction instruction{enum_of<Instruction::Kind>(next(), Instruction::kind_count, "instruction"), next(), next(),
                            next()};
    for (int count = next(); count > 0; --count) instruction.operands.push_back(next());
    instructions.push_back(std::move(instruction));
  }
  return instructions;
}

}  // namespace

curium_status curium_scalar_kernel_new(const char* name, const curium_scalar_register* registers,
                                       int32_t register_count, int32_t input_count,
                                       const curium_scalar_memory* memories, int32_t memory_count,
                                       const int64_t* result_types, int32_t result_count,
                                       const curium_scalar_failure* failures, int32_t failure_count,
                                       const int64_t* words, int32_t word_count, int32_t marks_failures,
                                       curium_scalar_kernel* result, curium_call* call) {
  return give_handle(result, call, [&] {
    ScalarCode code{.name = &pointee(name, "name"), .input_count = input_count, .marks_failures = marks_failures != 0};
    for (const auto& given : span_of(registers, register_count, "registers"))
      code.registers.push_back(register_from(given));
    for (const auto& [dtype, rank, local_length] : span_of(memories, memory_count, "memories"))
      code.memories.push_back({type_from(dtype), word_from(rank), word_from(local_length)});
    for (const std::int64_t type : span_of(result_types, result_count, "result_types"))
      code.results.push_back(type_from(type));
    for (const auto& given : span_of(failures, failure_count, "failures")) code.failures.push_back(failure_from(given));
    code.instructions = instructions_from(span_of(words, word_count, "words"));
    return ScalarKernel(std::move(code));
  });
}

curium_status curium_scalar_kernel_map(curium_scalar_kernel kernel, const curium_value* arguments, int32_t count,
                                       curium_array* results, curium_call* call) {
  return guard(call, [&] {
    const ScalarKernel found = scalar_kernel_at(kernel);
    pointee(results, "results");
    HandleRoom room(found.result_count());
    std::ranges::transform(found.map(operands_from(arguments, count)), results,
                           [&](const Array& array) { return room.make(array); });
  });
}

curium_status curium_scalar_kernel_for_each_index(curium_scalar_kernel kernel, const int64_t* shape, int32_t rank,
                                                  const curium_value* arguments, int32_t count, curium_device device,
                                                  curium_call* call) {
  return guard(call, [&] {
    scalar_kernel_at(kernel).for_each_index(dims_from(shape, rank, "shape"), operands_from(arguments, count),
                                            device_from(device));
  });
}
