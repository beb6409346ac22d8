// Builds OpenCL C, and finds its kernels' signatures.
#include <dirent.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>
#include <sstream>
#include <utility>

#include "backend/opencl/function.hpp"
#include "backend/opencl/runtime.hpp"
#include "device/probe.hpp"
#include "device/programs.hpp"
#include "support/own_stack.hpp"

namespace curium::detail {
namespace {

using namespace opencl;

/// It starts with a hash of the headers, which some runtimes' caches overlook.
std::string text_of(const Source& source) {
  const std::optional<std::string> included = included_text(source);
  return message("#define CURIUM_HEADERS {}\n{}",
                 included ? std::hash<std::string>()(*included) : std::random_device()(), text_with_defines(source));
}

/// The options of a build. No way to quote a space in them works in every runtime, so such a folder is held open,
/// and named by its descriptor.
class BuildOptions {
 public:
  explicit BuildOptions(const Source& source) {
    include(std::filesystem::absolute(source.path).parent_path());
    for (const std::filesystem::path& folder : source.include_folders) include(folder);
    for (const std::string& option : source.options) text_ += message(" {}", option);
  }

  const std::string& text() const { return text_; }

 private:
  struct Close {
    void operator()(DIR* folder) const { closedir(folder); }
  };

  void include(const std::string& folder) {
    if (folder.find_first_of(" \t\n\"'\\") == std::string::npos) {
      text_ += message(" -I {}", folder);
    } else if (const auto& held = held_.emplace_back(opendir(folder.c_str()))) {
      text_ += message(" -I /proc/self/fd/{}", dirfd(held.get()));
    }
  }

  std::string text_ = "-cl-kernel-arg-info";
  std::vector<std::unique_ptr<DIR, Close>> held_;
};

/// A user's source, ready to be built.
class Builder {
 public:
  explicit Builder(const Source& source)
      : name_(source.path), text_(text_of(source)), options_(source), added_lines_(std::ssize(source.defines) + 2) {}

  /// Throws CompileError.
  OwnedProgram build(const std::string& appendix = "") const {
    const Runtime& cl = runtime();
    const HostProbe probe(HostProbe::Kind::Compile, "OpenCL");
    const std::string text = text_ + appendix;
    const char* start = text.c_str();
    OwnedProgram program(create("make a program", cl.clCreateProgramWithSource, cl.context, 1, &start, nullptr));
    const cl_int status = on_own_stack(
        [&] { return cl.clBuildProgram(program.get(), 1, &cl.device, options_.text().c_str(), nullptr, nullptr); });
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_BINARY)
      fail<CompileError>("cannot compile {}:\n{}", name_, log_of(program.get()));
    check(status, "compile " + name_);
    return program;
  }

  /// NVIDIA's compiler ignores #line in its messages, which start as "<kernel>:12:", so those are renumbered.
  std::string log_of(cl_program program) const {
    constexpr std::string_view unnamed = "<kernel>:";
    std::istringstream lines(
        query<std::string>(runtime().clGetProgramBuildInfo, program, runtime().device, CL_PROGRAM_BUILD_LOG));
    std::string log;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(unnamed)) {
        char* rest = nullptr;
        const std::int64_t number = std::strtol(line.c_str() + unnamed.size(), &rest, 10) - added_lines_;
        if (number > 0) line = message("{}:{}{}", name_, number, rest);
      }
      if (!line.empty()) log += line + '\n';
    }
    return log;
  }

 private:
  std::string name_;
  std::string text_;
  BuildOptions options_;
  std::int64_t added_lines_;  ///< the hash, the defines and the #line
};

OwnedKernel kernel_in(cl_program program, const std::string& name) {
  return OwnedKernel(
      on_own_stack([&] { return create("load " + name, runtime().clCreateKernel, program, name.c_str()); }));
}

class OpenClModule final : public Module {
 public:
  explicit OpenClModule(const Source& source) : builder_(source), program_(builder_.build()) {
    log = builder_.log_of(program_.get());
    target = of_device<std::string>(CL_DEVICE_NAME);
    // NVIDIA's runtime crashes if it is asked for the names of no kernels.
    if (query<std::size_t>(runtime().clGetProgramInfo, program_.get(), CL_PROGRAM_NUM_KERNELS) == 0) return;
    std::istringstream names(query<std::string>(runtime().clGetProgramInfo, program_.get(), CL_PROGRAM_KERNEL_NAMES));
    for (std::string name; std::getline(names, name, ';');) kernel_names.push_back(name);
    std::ranges::sort(kernel_names);
  }

  std::shared_ptr<Function> find(const std::string& name) override {
    if (!std::ranges::binary_search(kernel_names, name)) return nullptr;
    OwnedKernel kernel = kernel_in(program_.get(), name);
    std::vector<Parameter> parameters(query<cl_uint>(runtime().clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS));
    for (cl_uint position = 0; position < parameters.size(); ++position)
      parameters[position] = parameter_at(kernel.get(), name, position);
    return make_function(std::move(kernel), name, std::move(parameters));
  }

 private:
  struct NamedType {
    std::string built_in;  ///< empty for a struct
    std::size_t size;
  };

  Parameter parameter_at(cl_kernel kernel, const std::string& name, cl_uint position) {
    const auto get = runtime().clGetKernelArgInfo;
    const auto space = query<cl_kernel_arg_address_qualifier>(get, kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto qualifiers = query<cl_kernel_arg_type_qualifier>(get, kernel, position, CL_KERNEL_ARG_TYPE_QUALIFIER);
    std::string type = query<std::string>(get, kernel, position, CL_KERNEL_ARG_TYPE_NAME);
    const bool is_pointer = type.ends_with('*');
    if (!is_pointer && (space != CL_KERNEL_ARG_ADDRESS_PRIVATE || type == "sampler_t"))
      fail<TypeError>("{} takes an {}, but only numbers, structs and pointers can be passed", name, type);
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return {.kind = Parameter::Kind::LocalPointer, .type = "__local " + type};

    const bool is_const = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0 || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    const std::string suffix = !is_pointer ? "" : is_const ? " const*" : "*";
    type.erase(type.find_last_not_of("* ") + 1);
    Parameter parameter = parameter_of(type + suffix, 0);
    if (parameter.element || type == "void") return parameter;

    const NamedType named = resolve(type, is_pointer);
    if (!named.built_in.empty()) parameter = parameter_of(named.built_in + suffix, 0);
    parameter.type = type + suffix;
    if (parameter.kind == Parameter::Kind::Unknown) parameter = {Parameter::Kind::Record, type, named.size};
    return parameter;
  }

  /// The runtime gives a typedef or a struct by its name alone, so a kernel is built that asks the compiler.
  NamedType resolve(const std::string& type, bool is_pointee) const {
    constexpr std::array built_ins{"char", "uchar", "short", "ushort", "int", "uint",
                                   "long", "ulong", "float", "double", "half"};
    std::string probe = message("__kernel void curium_probe(__global int* curium_facts) {{\n  curium_facts[0] = {};\n",
                                is_pointee ? "0" : "sizeof(" + type + ")");
    for (std::size_t index = 0; index < built_ins.size(); ++index) {
      const std::string test =
          message("  if (__builtin_types_compatible_p({}, {})) curium_facts[1] = {};\n", type, built_ins[index], index);
      probe += built_ins[index] == std::string_view("double") ? "#ifdef cl_khr_fp64\n" + test + "#endif\n" : test;
    }
    const OwnedProgram program = builder_.build(probe + "}\n");

    std::array<cl_int, 2> facts{0, -1};
    std::array arguments{Value{"", reinterpret_cast<std::byte*>(facts.data()), sizeof facts}};
    make_function(kernel_in(program.get(), "curium_probe"), "a probe", {parameter_of("int*", 0)})
        ->launch({.grid = {1}}, arguments);
    return {facts[1] < 0 ? "" : built_ins.at(facts[1]), static_cast<std::size_t>(facts[0])};
  }

  Builder builder_;
  OwnedProgram program_;
};

}  // namespace

std::shared_ptr<Module> compile_opencl(const Source& source) { return std::make_shared<OpenClModule>(source); }

}  // namespace curium::detail
