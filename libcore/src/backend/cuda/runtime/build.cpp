#include "backend/cuda/runtime/build.hpp"

#include "backend/cuda/codegen/builtin_kernel.hpp"
#include "device/caller.hpp"
#include "device/probe.hpp"

namespace curium::detail::cuda {

LoadedModule load_module(const char* image) {
  const RelaxedCapture relaxed;
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, image), "load a kernel");
  return LoadedModule(module);
}

CUfunction function_in(const LoadedModule& module, const std::string& name) {
  CUfunction function = nullptr;
  check(driver().cuModuleGetFunction(&function, module.get(), name.c_str()), "load a kernel");
  return function;
}

std::shared_ptr<Build> Build::start(const Context& context, Job job, Urgency urgency) {
  const auto build = std::make_shared<Build>(context, std::move(job));
  if (urgency == Urgency::Awaited) build->is_cached_ = build->compilation_.emplace(std::move(build->job_)).is_cached();
  run_in_background(
      [wanted = std::weak_ptr(build)](const std::atomic<bool>& stop) {
        if (const auto alive = wanted.lock()) alive->run(stop);
      },
      urgency);
  return build;
}

void Build::run(const std::atomic<bool>& stop) {
  try {
    if (!compilation_) compilation_.emplace(std::move(job_));
    const std::string cubin = compilation_->finish(stop).image;
    context_.bind();
    module_ = load_module(cubin.data());
    function_ = function_in(module_, kernel_name);
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  compilation_.reset();
  is_done_ = true;
  is_done_.notify_all();
}

CUfunction Build::finish() const {
  wait();
  if (failure_) std::rethrow_exception(failure_);
  return function_;
}

void Build::wait() const {
  if (is_done_) return;
  before_awaiting({Device::cuda(context_.device()), shared_from_this()});
  const HostProbe probe(is_cached_ ? HostProbe::Kind::Load : HostProbe::Kind::Compile, is_cached_ ? "kernel" : "NVRTC");
  is_done_.wait(false);
}

double Build::seconds_since(const BackendEvent& /*start*/) const { throw ArgumentError("a compile is not a timed event"); }

}  // namespace curium::detail::cuda
