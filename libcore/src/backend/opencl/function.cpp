#include "backend/opencl/function.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace curium::detail::opencl {
namespace {

using Range = std::array<std::size_t, 3>;

/// One array's memory, as OpenCL has it.
struct Buffer {
  std::byte* host;
  std::int64_t bytes;
  bool is_written;
  OwnedBuffer memory;
};

Range range_of(const Dims& lengths) {
  Range range{1, 1, 1};
  std::ranges::copy(lengths, range.begin());
  return range;
}

class OpenClFunction final : public Function {
 public:
  explicit OpenClFunction(OwnedKernel kernel) : kernel_(std::move(kernel)) {
    const auto items = of_device<std::array<std::int64_t, max_rank>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    limits.grid = Dims::filled(3, UINT32_MAX);
    limits.block = {items[0], items[1], items[2]};
    // What NVIDIA reports for a kernel is less than it runs, so the device's limit is taken, and the launch decides.
    limits.threads = of_device<std::int64_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    const auto required = of_kernel<std::array<std::int64_t, 3>>(CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (required[0] != 0) required_block_ = Dims(required);
    spare_local_bytes_ =
        of_device<std::int64_t>(CL_DEVICE_LOCAL_MEM_SIZE) - of_kernel<std::int64_t>(CL_KERNEL_LOCAL_MEM_SIZE);
  }

  Dims default_block(std::int64_t /*shared_memory*/) override { return required_block_; }

  void launch(const LaunchOptions& launch, std::span<Value> arguments) override {
    const Runtime& cl = runtime();
    const Range local = range_of(launch.block);
    if (!required_block_.empty() && local != range_of(required_block_))
      fail<ArgumentError>("{} requires a block of {}, not {}", name, required_block_, launch.block);
    Range global = range_of(launch.grid);
    std::ranges::transform(global, local, global.begin(), std::multiplies());

    // Once the kernel is on its way, nothing may fail for want of memory.
    const std::string running = "run " + name + ", which may have faulted and lost OpenCL's context";
    const std::string reading = "read the results of " + name;
    const std::string launching = "launch " + name;
    const std::vector<Buffer> buffers = set_arguments(arguments);
    check(cl.clEnqueueNDRangeKernel(cl.queue, kernel_.get(), std::max(launch.grid.size(), launch.block.size()), nullptr,
                                    global.data(), launch.block.empty() ? nullptr : local.data(), 0, nullptr, nullptr),
          launching);
    check(cl.clFinish(cl.queue), running);
    for (const Buffer& buffer : buffers) {
      if (!buffer.is_written) continue;
      check(cl.clEnqueueReadBuffer(cl.queue, buffer.memory.get(), CL_TRUE, 0, buffer.bytes, buffer.host, 0, nullptr,
                                   nullptr),
            reading);
    }
  }

 private:
  template <class T>
  T of_kernel(cl_kernel_work_group_info what) const {
    return query<T>(runtime().clGetKernelWorkGroupInfo, kernel_.get(), runtime().device, what);
  }

  std::vector<Buffer> set_arguments(std::span<const Value> arguments) const {
    std::vector<Buffer> buffers;
    std::int64_t spare_local_bytes = spare_local_bytes_;
    for (cl_uint position = 0; position < arguments.size(); ++position) {
      const Value& value = arguments[position];
      const auto set = [&](std::size_t size, const void* bytes) {
        check(runtime().clSetKernelArg(kernel_.get(), position, size, bytes), "pass an argument to " + name);
      };
      if (parameters[position].kind == Parameter::Kind::LocalPointer) {
        if (value.extent > spare_local_bytes)
          fail<RangeError>("{}: argument {} asks for {} bytes of local memory, but {} are left", name, position + 1,
                           value.extent, spare_local_bytes);
        spare_local_bytes -= value.extent;
        set(value.extent, nullptr);
      } else if (!value.bytes.empty()) {
        set(value.bytes.size(), value.bytes.data());
      } else if (value.address == nullptr) {
        set(sizeof(cl_mem), nullptr);
      } else {
        Buffer& buffer = buffer_for(value, arguments, buffers);
        buffer.is_written |= parameters[position].may_write();
        cl_mem memory = buffer.memory.get();
        set(sizeof(cl_mem), static_cast<const void*>(&memory));
      }
    }
    return buffers;
  }

  Buffer& buffer_for(const Value& value, std::span<const Value> arguments, std::vector<Buffer>& buffers) const {
    for (Buffer& buffer : buffers) {
      if (buffer.host == value.address && buffer.bytes == value.extent) return buffer;
    }
    const auto overlaps = [&](const Value& other) {
      return &other != &value && other.address != nullptr && other.address < value.address + value.extent &&
             value.address < other.address + other.extent;
    };
    // A device that shares the host's memory needs no copy, but OpenCL lets no two buffers share any.
    const bool is_shared = shares_host_memory_ && reinterpret_cast<std::uintptr_t>(value.address) % alignment_ == 0 &&
                           std::ranges::none_of(arguments, overlaps);
    OwnedBuffer memory(create("stage an array for " + name, runtime().clCreateBuffer, runtime().context,
                              is_shared ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, value.extent, value.address));
    return buffers.emplace_back(Buffer{value.address, value.extent, false, std::move(memory)});
  }

  OwnedKernel kernel_;
  Dims required_block_;
  std::int64_t spare_local_bytes_;
  bool shares_host_memory_ = of_device<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
  std::size_t alignment_ = of_device<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
};

}  // namespace

std::shared_ptr<Function> make_function(OwnedKernel kernel, std::string name, std::vector<Parameter> parameters) {
  auto function = std::make_shared<OpenClFunction>(std::move(kernel));
  function->name = std::move(name);
  function->parameters = std::move(parameters);
  return function;
}

}  // namespace curium::detail::opencl
