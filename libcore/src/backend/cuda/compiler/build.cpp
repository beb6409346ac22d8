#include "backend/cuda/compiler/build.hpp"

#include "device/caller.hpp"
#include "device/kernel_choice.hpp"
#include "device/probe.hpp"

namespace curium::detail::cuda {

std::shared_ptr<Build> Build::start(Device device, Job job, Urgency urgency) {
  const auto build = std::make_shared<Build>(device, std::move(job));
  if (urgency == Urgency::Awaited && build->compilation_.emplace(std::move(build->job_)).is_cached()) {
    build->run(std::atomic(false));
    return build;
  }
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
    cubin_ = compilation_->finish(stop).image;
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  compilation_.reset();
  is_done_ = true;
  is_done_.notify_all();
}

const std::string& Build::cubin() const {
  wait();
  if (failure_) std::rethrow_exception(failure_);
  return cubin_;
}

void Build::wait() const {
  if (is_done_) return;
  // Where every kernel waits, a call that was sent away for each would repeat its earlier ones too often.
  if (kernel_choice() < KernelChoice::Compiled) before_awaiting({device_, shared_from_this()});
  before_blocking();
  const HostProbe probe(HostProbe::Kind::Compile, "NVRTC");
  is_done_.wait(false);
}

double Build::seconds_since(const BackendEvent& /*start*/) const {
  throw ArgumentError("a compile is not a timed event");
}

}  // namespace curium::detail::cuda
