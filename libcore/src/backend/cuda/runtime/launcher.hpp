#pragma once

#include <string>
#include <vector>

#include "backend/cuda/codegen/schedule.hpp"
#include "backend/cuda/generic/assembler.hpp"
#include "backend/cuda/generic/generic_kernels.hpp"
#include "backend/cuda/runtime/cuda_stream.hpp"
#include "backend/cuda/runtime/modules.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cuda {

CardLimits limits_of(CUdevice device);

/// Starts generated kernels: compiled if they are ready, and otherwise interpreted, unless waiting is quicker.
class Launcher {
 public:
  Launcher(const Context& context, Modules& modules, GenericKernels& generic)
      : context_(context), modules_(modules), generic_(generic) {}

  /// The stream is the one in use.
  void launch(const Kernel& kernel, CudaStream& stream);
  /// One or more kernels as one launch of a graph, which never takes a generic kernel.
  struct Compiled {
    std::span<const Kernel> kernels;
    std::vector<Schedule> schedules;
    std::string key;

    std::string source() const;
    bool needs_workspace() const { return schedules.front().chunks > 1; }
  };

  /// Starts the compile, if need be. Several kernels are small maps.
  Compiled compile(std::span<const Kernel> kernels);
  /// The kernel must be loaded.
  void launch(const Compiled& compiled, CudaStream& stream);

  /// If there has been large work or a graph to compile since the last time, waits for the compiler, so that what
  /// follows runs at full speed.
  void finish_compiles();

 private:
  struct Interpretation {
    CUfunction interpreter;
    Schedule schedule;
    Assembled program;
  };

  std::optional<Interpretation> interpretation_of(const Kernel& kernel);
  void interpret(const Kernel& kernel, const Interpretation& interpretation, CudaStream& stream);
  void start(CUfunction function, const Schedule& schedule, const void* parameter) const;

  const Context& context_;
  Modules& modules_;
  GenericKernels& generic_;
  CardLimits card_ = limits_of(context_.device());
  bool has_large_work_ = false;
  // Kept between launches for their capacity.
  std::string key_;
  std::vector<std::int64_t> words_;
};

}  // namespace curium::detail::cuda
