#include "backend/cuda/programs/image.hpp"

#include <elf.h>

#include <array>
#include <utility>

#include "backend/cuda/programs/cubin.hpp"
#include "backend/cuda/programs/signatures.hpp"

namespace curium::detail::cuda {
namespace {

struct ImageDriver {
  SharedLibrary library = driver().library;
  CURIUM_IMPORT(cuFuncGetAttribute);
  CURIUM_IMPORT(cuFuncSetAttribute);
  CURIUM_IMPORT(cuLinkAddData);
  CURIUM_IMPORT(cuLinkComplete);
  CURIUM_IMPORT(cuLinkCreate);
  CURIUM_IMPORT(cuLinkDestroy);
  CURIUM_IMPORT(cuModuleLoadDataEx);
  CURIUM_IMPORT(cuOccupancyMaxPotentialBlockSize);
};

const ImageDriver& image_driver() {
  static const ImageDriver& instance = *new ImageDriver;
  return instance;
}

/// What asks the driver about a module's kernels.
struct Reflection {
  static constexpr int least_cuda = 12040;

  SharedLibrary library = driver().library;
  CURIUM_IMPORT(cuFuncGetName);
  CURIUM_IMPORT(cuFuncGetParamInfo);
  CURIUM_IMPORT(cuModuleEnumerateFunctions);
  CURIUM_IMPORT(cuModuleGetFunctionCount);
};

const Reflection& reflection() {
  static const Reflection& instance = *new Reflection;
  return instance;
}

std::vector<std::string> reflected_symbols(CUmodule module) {
  unsigned count = 0;
  check(reflection().cuModuleGetFunctionCount(&count, module), "list the kernels");
  std::vector<CUfunction> functions(count);
  if (count > 0) check(reflection().cuModuleEnumerateFunctions(functions.data(), count, module), "list the kernels");
  std::vector<std::string> symbols;
  for (CUfunction function : functions) {
    const char* symbol = nullptr;
    check(reflection().cuFuncGetName(&symbol, function), "list the kernels");
    symbols.emplace_back(symbol);
  }
  return symbols;
}

/// With no count, only an error marks the end, and compute-sanitizer reports that.
std::vector<std::size_t> reflected_sizes(CUfunction function, std::optional<std::size_t> count) {
  std::vector<std::size_t> sizes;
  for (std::size_t offset = 0, size = 0; sizes.size() != count; sizes.push_back(size)) {
    const CUresult result = reflection().cuFuncGetParamInfo(function, sizes.size(), &offset, &size);
    if (result == CUDA_ERROR_INVALID_VALUE) break;
    check(result, "query a kernel");
  }
  return sizes;
}

std::string cubin_of_ptx(std::string ptx) {
  constexpr std::string_view action = "list the kernels";
  const ImageDriver& functions = image_driver();
  CUlinkState link = nullptr;
  check(functions.cuLinkCreate(0, nullptr, nullptr, &link), action);
  const std::unique_ptr<CUlinkState_st, decltype(functions.cuLinkDestroy)> owner(link, functions.cuLinkDestroy);
  check(functions.cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx.data(), ptx.size() + 1, nullptr, 0, nullptr, nullptr),
        action);
  void* cubin = nullptr;
  std::size_t size = 0;
  check(functions.cuLinkComplete(link, &cubin, &size), action);
  return {static_cast<const char*>(cubin), size};
}

class CudaFunction final : public Function {
 public:
  CudaFunction(const Context& context, std::shared_ptr<const Image> image, CUfunction function)
      : context_(context), image_(std::move(image)), function_(function) {
    limits.grid = {of_gpu(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), of_gpu(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                   of_gpu(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)};
    limits.block = {of_gpu(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), of_gpu(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                    of_gpu(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)};
    limits.threads = of_kernel(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    limits.shared_memory =
        of_gpu(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) - of_kernel(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    // Without this a launch may have 48 KB. It only raises the limit, and reserves nothing.
    check(image_driver().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                            static_cast<int>(limits.shared_memory)),
          "load a kernel");
  }

  Dims default_block(std::int64_t shared_memory) override {
    if (best_block_.shared_memory != shared_memory) {
      int blocks = 0;
      context_.bind();
      check(image_driver().cuOccupancyMaxPotentialBlockSize(&blocks, &best_block_.threads, function_, nullptr,
                                                            shared_memory, 0),
            "choose a block size");
      best_block_.shared_memory = shared_memory;
    }
    return {best_block_.threads};
  }

  void launch(const LaunchOptions& launch, std::span<Value> arguments) override {
    addresses_.clear();
    for (Value& value : arguments)
      addresses_.push_back(value.bytes.empty() ? static_cast<void*>(&value.address) : value.bytes.data());
    const auto length = [](const Dims& lengths, std::size_t axis) { return axis < lengths.size() ? lengths[axis] : 1; };
    const auto& [grid, block, shared_memory] = launch;
    check(context_.bind().cuLaunchKernel(function_, length(grid, 0), length(grid, 1), length(grid, 2), length(block, 0),
                                         length(block, 1), length(block, 2), shared_memory, context_.stream(),
                                         addresses_.data(), nullptr),
          "launch a kernel");
  }

 private:
  int of_gpu(CUdevice_attribute attribute) const { return attribute_of(context_.device(), attribute); }

  int of_kernel(CUfunction_attribute attribute) const {
    int value = 0;
    check(image_driver().cuFuncGetAttribute(&value, attribute, function_), "query a kernel");
    return value;
  }

  const Context& context_;
  std::shared_ptr<const Image> image_;
  CUfunction function_;

  struct {
    std::int64_t shared_memory = -1;
    int threads = 0;
  } best_block_;
  std::vector<void*> addresses_;  ///< kept between launches for its capacity
};

CUmodule load_module(const std::string& code, const std::string& name) {
  std::array<char, 8192> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values{log.data(), as_pointer(log.size() - 1)};
  CUmodule module = nullptr;
  const CUresult result =
      image_driver().cuModuleLoadDataEx(&module, code.c_str(), options.size(), options.data(), values.data());
  switch (result) {
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_INVALID_SOURCE:
      fail<CompileError>("cannot load {}: it is not valid PTX or a valid cubin\n{}", name, log.data());
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      fail<CompileError>("cannot load {}: its PTX is newer than the driver; load a cubin or the source", name);
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
      fail<CompileError>("cannot load {}: it was compiled for another kind of GPU\n{}", name, log.data());
    default: check(result, "load " + name);
  }
  return module;
}

}  // namespace

Image::Image(const Context& context, Device device, const std::string& code, const std::string& name)
    : context_(context), device_(device) {
  if (!code.starts_with(ELFMAG)) {
    ptx_ = code;
    if (ptx_.find(".version") == std::string::npos) fail<FileError>("cannot load {}: it is no cubin, and no PTX", name);
  } else if (!is_whole(code)) {
    fail<FileError>("cannot load {}: it is truncated", name);
  }
  context.bind();
  module_.reset(load_module(code, name));

  if (driver().version >= Reflection::least_cuda) {
    symbols_ = reflected_symbols(module_.get());
    return;
  }
  parameter_sizes_ = kernels_in(ptx_.empty() ? code : cubin_of_ptx(ptx_));
  for (const auto& [symbol, sizes] : parameter_sizes_) symbols_.push_back(symbol);
}

std::shared_ptr<Function> Image::function(const std::string& symbol,
                                          std::optional<std::vector<Parameter>> parameters) const {
  CUfunction handle = nullptr;
  check(context_.bind().cuModuleGetFunction(&handle, module_.get(), symbol.c_str()), "load a kernel");
  auto function = std::make_shared<CudaFunction>(context_, shared_from_this(), handle);
  function->name = declaration_of(symbol).name;
  const auto sizes = [&] {
    const auto read = parameter_sizes_.find(symbol);
    return read != parameter_sizes_.end() ? read->second : reflected_sizes(handle, parameter_count(symbol, ptx_));
  };
  function->parameters = parameters ? std::move(*parameters) : parameters_of(symbol, sizes(), ptx_);
  function->device = device_;
  function->is_staged = false;
  return function;
}

}  // namespace curium::detail::cuda
