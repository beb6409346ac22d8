#include "runtime/command.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "device/caller.hpp"
#include "device/probe.hpp"
#include "device/work.hpp"
#include "runtime/allocation.hpp"
#include "runtime/engine.hpp"
#include "runtime/recording/error_flags.hpp"
#include "runtime/recording/recorder.hpp"

namespace curium::detail {
namespace {

std::byte* address_of(const BufferUse& use, const Timeline& timeline) {
  Allocation* const allocation = use.place.allocation;
  return allocation != nullptr ? allocation->use(timeline, use.is_written) + use.place.offset : nullptr;
}

template <class Describe, class Start>
void profiled(Engine& engine, const Describe& describe, Start start) {
  std::optional<PassProbe> probe;
  if (is_profiling()) [[unlikely]] {
    probe.emplace(engine.device().index(), engine.capabilities.is_asynchronous ? &engine.timeline().stream() : nullptr,
                  describe());
  }
  start();
}

class BufferWorkspace final : public Workspace {
 public:
  explicit BufferWorkspace(Engine& engine) : engine_(engine) {}

 private:
  std::byte* take_bytes(std::int64_t bytes) override {
    return address_of(writes(buffers_.emplace_back(engine_, bytes).start()), engine_.timeline());
  }

  Engine& engine_;
  std::vector<Buffer> buffers_;
};

/// Tells the kernel's scalar routines where to report a failure.
ErrorWatch give_tickets(Engine& engine, Kernel& kernel) {
  const ErrorWatch watch = watch_next_launch(engine);
  for (const ScalarCall& call : kernel.calls) {
    if (call.routine->may_raise())
      kernel.constants[call.ticket] = std::bit_cast<Element>(scalar::ErrorTicket{watch.flag, watch.replay});
  }
  return watch;
}

// Each of these returns how many launches it counts as.

int issue(Engine& engine, const BufferUses& buffers, KernelLaunch& launch) {
  Kernel& kernel = launch.kernel;
  for (std::size_t slot = 0; slot < buffers.size(); ++slot)
    kernel.accesses[slot].base = address_of(buffers[slot], engine.timeline());
  const ErrorWatch watch = kernel.may_raise() ? give_tickets(engine, kernel) : ErrorWatch();
  profiled(engine, [&] { return work_of(kernel); }, [&] { engine.backend().run(kernel); });
  // Results that a failure has left as zeros raise whenever they are read.
  if (watch.flag != nullptr && kernel.has_output && (engine.capabilities.is_asynchronous || has_failed(watch))) {
    for (const BufferUse& use : buffers) {
      if (use.is_written && use.place.allocation != nullptr) use.place.allocation->watch = watch;
    }
  }
  if (engine.observer) engine.observer(kernel);
  return 1;
}

int issue(Engine& engine, const BufferUses& buffers, const LibraryCall& call) {
  RecycledVector<std::byte*> addresses(buffers.size());
  std::ranges::transform(buffers, addresses.begin(),
                         [&](const BufferUse& use) { return address_of(use, engine.timeline()); });
  BufferWorkspace workspace(engine);
  CallContext context{engine.backend(), addresses, workspace};
  profiled(engine, call.describe, [&] { call.issue(context); });
  return context.passes;
}

int issue(Engine& engine, const BufferUses& buffers, const Copy& copy) {
  const bool uploads = copy.direction == Copy::Direction::ToDevice;
  const auto describe = [&] {
    const std::string_view device = engine.capabilities.has_host_memory ? "host" : "device";
    return uploads ? copy_work("host", device, copy.bytes) : copy_work(device, "host", copy.bytes);
  };
  Timeline& timeline = engine.timeline();
  Allocation* const host_buffer = copy.host == nullptr ? buffers[1].place.allocation : nullptr;

  // The GPU reaches pinned memory when the copy's turn comes, so that buffer is ordered on the GPU's timeline.
  if (host_buffer != nullptr && host_buffer->pinned != nullptr) {
    if (!uploads) timeline.cut();  // so that another stream can use the source during the copy
    std::byte* const device = address_of(buffers[0], timeline);
    std::byte* const host = address_of(buffers[1], timeline);
    profiled(engine, describe, [&] { timeline.copy(uploads ? device : host, uploads ? host : device, copy.bytes); });
    return 0;
  }

  if (!uploads) engine.budget().before_waiting();
  const auto size = static_cast<std::size_t>(copy.bytes);
  if (size > long_copy_bytes) before_blocking();
  std::byte* const device = address_of(buffers[0], timeline);
  const std::span host(host_buffer != nullptr ? address_of(buffers[1], host_buffer->engine.timeline()) : copy.host,
                       size);
  Backend& backend = engine.backend();
  if (uploads) {
    profiled(engine, describe, [&] { backend.start_upload(device, host); });
    if (!copy.is_staged) backend.finish_upload(host);
    return 0;
  }
  const HostProbe waiting(HostProbe::Kind::Wait, "wait for a result");
  profiled(engine, describe, [&] { backend.start_download(host, device); });
  backend.finish_download(host);
  ++engine.host_reads;
  ++counters().waits;
  raise_failed_checks(buffers[0].place.allocation);
  return 0;
}

/// Shows guests what a command uses, or if the command is a guest's, keeps it off what the lender's does.
class BuffersInUse {
 public:
  BuffersInUse(Engine& engine, const BufferUses& buffers) : engine_(engine), outer_(engine.buffers_in_use) {
    if (!engine.lock().is_lent()) {
      engine.buffers_in_use = &buffers;
      return;
    }
    for (const BufferUse& own : buffers) {
      for (const BufferUse& lenders : *outer_) {
        const bool is_shared = own.place.allocation != nullptr && own.place.allocation == lenders.place.allocation;
        if (is_shared && (own.is_written || lenders.is_written)) refuse_guest();
      }
    }
  }
  ~BuffersInUse() { engine_.buffers_in_use = outer_; }
  BuffersInUse(const BuffersInUse&) = delete;
  BuffersInUse& operator=(const BuffersInUse&) = delete;

 private:
  Engine& engine_;
  const BufferUses* outer_;
};

}  // namespace

void submit(Engine& engine, Command&& command) {
  if (Recorder* const recorder = Recorder::active()) [[unlikely]]
    return recorder->append(std::move(command));
  if (!engine.error_flags.empty()) pass_on_error_watch(command.buffers);
  const BuffersInUse in_use(engine, command.buffers);
  counters().launches += std::visit([&](auto& work) { return issue(engine, command.buffers, work); }, command.work);
}

void upload(Engine& engine, BufferRef destination, std::span<const std::byte> source) {
  submit(engine, {{writes(destination)},
                  Copy{Copy::Direction::ToDevice, std::ssize(source), const_cast<std::byte*>(source.data())}});
}

void download(Engine& engine, std::span<std::byte> destination, BufferRef source) {
  submit(engine, {{reads(source)}, Copy{Copy::Direction::ToHost, std::ssize(destination), destination.data()}});
}

}  // namespace curium::detail
