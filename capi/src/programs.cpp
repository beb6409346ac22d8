// Users' own kernels.
#include <array>
#include <iterator>
#include <memory_resource>

#include "curium/program.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

Program program_at(curium_handle handle) { return object_at<Program>(handle, "a program"); }
Program::Kernel kernel_at(curium_handle handle) { return object_at<Program::Kernel>(handle, "a kernel"); }

template <class T>
std::vector<T> list_from(const char* const* strings) {
  std::vector<T> list;
  for (; strings != nullptr && *strings != nullptr; ++strings) list.emplace_back(*strings);
  return list;
}

Program::Options program_options_from(const curium_program_options* options) {
  if (options == nullptr) return {.device = Device::cpu()};
  const auto language = enum_of<Program::Language>(options->language, CURIUM_LANGUAGE_OPENCL + 1, "language");
  // The first GPU is left for the core to find, whose error says why a program needs one.
  const bool names_gpu = language == Program::Language::Cuda && options->device != 0;
  return {language, list_from<std::string>(options->options), list_from<std::string>(options->defines),
          list_from<std::filesystem::path>(options->include_folders),
          names_gpu ? device_from(options->device) : Device::cpu()};
}

Dims lengths_from(const curium_extent& extent) {
  if (extent.rank < 0 || extent.rank > std::ssize(extent.lengths))
    reject_value(extent.rank, "rank of a grid or a block");
  return Dims(std::span(extent.lengths, extent.rank));
}

Program::Launch launch_from(const curium_launch* launch) {
  if (launch == nullptr) return {};
  return {lengths_from(launch->grid), lengths_from(launch->block), launch->shared_memory};
}

std::string fact_of(const Program& program, std::int32_t fact) {
  if (fact == CURIUM_PROGRAM_COMPILE_LOG) return program.compile_log();
  if (fact == CURIUM_PROGRAM_TARGET) return program.target();
  if (fact != CURIUM_PROGRAM_KERNEL_NAMES) reject_value(fact, "fact about a program");
  std::string lines;
  for (const std::string& name : program.kernel_names()) lines += name + '\n';
  return lines;
}

}  // namespace

curium_status curium_program_new(const char* source, const curium_program_options* options, curium_program* result,
                                 curium_call* call) {
  return give_handle(result, call,
                     [&] { return Program(&pointee(source, "the source"), program_options_from(options)); });
}

curium_status curium_program_load(const char* path, const curium_program_options* options, curium_program* result,
                                  curium_call* call) {
  return give_handle(result, call,
                     [&] { return Program::load(&pointee(path, "the path"), program_options_from(options)); });
}

curium_status curium_program_describe(curium_program program, int32_t fact, char** text, curium_call* call) {
  return give(text, call, [&] { return copy_string(fact_of(program_at(program), fact)); });
}

curium_status curium_program_kernel(curium_program program, const char* name, curium_kernel* result,
                                    curium_call* call) {
  return give_handle(result, call, [&] { return program_at(program)[&pointee(name, "the name")]; });
}

curium_status curium_kernel_signature(curium_kernel kernel, char** text, curium_call* call) {
  return give(text, call, [&] { return copy_string(kernel_at(kernel).signature()); });
}

curium_status curium_kernel_parameter_count(curium_kernel kernel, int32_t* count, curium_call* call) {
  return give(count, call, [&] { return static_cast<int32_t>(kernel_at(kernel).parameter_count()); });
}

curium_status curium_kernel_may_write(curium_kernel kernel, int32_t parameter, int32_t* writes, curium_call* call) {
  return give(writes, call, [&] {
    if (parameter < 0) reject_value(parameter, "position of a parameter");
    return kernel_at(kernel).may_write(parameter) ? 1 : 0;
  });
}

curium_status curium_kernel_call(curium_kernel kernel, const curium_value* arguments, int32_t count,
                                 const curium_launch* launch, curium_call* call) {
  return guard(call, [&] {
    const std::span values = span_of(arguments, count, "arguments");
    std::array<std::byte, 512> stack;  // for the usual count, so that a launch allocates no list
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
    std::pmr::vector<Program::Argument> converted(&memory);
    converted.reserve(values.size());
    for (const curium_value& value : values) {
      if (value.kind != CURIUM_VALUE_ARRAY) {
        converted.emplace_back(value.kind == CURIUM_VALUE_TRACED ? operand_from(&value) : scalar_from(&value));
      } else if (value.as.array != 0) {
        converted.emplace_back(std::in_place, array_at(value.as.array));
      } else {
        converted.emplace_back(std::nullopt);
      }
    }
    kernel_at(kernel).call(converted, launch_from(launch));
  });
}
