// Tracing through CUPTI. Its activity records time the GPU's work. Its callbacks, which run on the thread that calls
// the driver, tell who started that work.

#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <unordered_map>
#include <utility>

#include "backend/cuda/codegen/codegen.hpp"
#include "backend/cuda/runtime/context.hpp"
#include "device/tracer.hpp"
#include "device/work.hpp"
#include "support/demangle.hpp"
#include "support/toolkit.hpp"

namespace curium::detail {
namespace {

using namespace cuda;

/// Some hundreds of records. CUPTI clears each buffer during a launch, which a large one would hold up.
constexpr std::size_t buffer_bytes = std::size_t{1} << 16;

constexpr std::array traced_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                  CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};

struct Cupti {
  SharedLibrary library = open_toolkit_library("libcupti.so");
  CURIUM_IMPORT(cuptiActivityDisable);
  CURIUM_IMPORT(cuptiActivityEnable);
  CURIUM_IMPORT(cuptiActivityFlushAll);
  CURIUM_IMPORT(cuptiActivityGetNextRecord);
  CURIUM_IMPORT(cuptiActivityGetNumDroppedRecords);
  CURIUM_IMPORT(cuptiActivityRegisterCallbacks);
  CURIUM_IMPORT(cuptiEnableCallback);
  CURIUM_IMPORT(cuptiFinalize);
  CURIUM_IMPORT(cuptiGetCallbackName);
  CURIUM_IMPORT(cuptiGetResultString);
  CURIUM_IMPORT(cuptiGetTimestamp);
  CURIUM_IMPORT(cuptiSubscribe);
  CURIUM_IMPORT(cuptiUnsubscribe);
};

const Cupti& cupti() {
  static const Cupti& instance = *new Cupti;
  return instance;
}

void check_cupti(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    throw DeviceError("CUPTI is taken by another tool, such as Nsight or compute-sanitizer");
  }
  const char* name = nullptr;
  cupti().cuptiGetResultString(result, &name);
  fail<DeviceError>("CUPTI did not start ({})", name != nullptr ? name : "unknown error");
}

/// CUPTI's threads may still be in a callback after the tracer is gone, so they share this.
struct Destination {
  std::shared_ptr<TraceSink> sink;
  std::int64_t clock_offset;  ///< from CUPTI's time to the host's
};

std::atomic<std::shared_ptr<const Destination>>& destination() {
  static auto& instance = *new std::atomic<std::shared_ptr<const Destination>>;
  return instance;
}

std::int64_t clock_offset() {
  std::uint64_t time = 0;
  check_cupti(cupti().cuptiGetTimestamp(&time));  // the first call is slow
  check_cupti(cupti().cuptiGetTimestamp(&time));
  return host_time() - static_cast<std::int64_t>(time);
}

bool is_wait(std::string_view function) { return function.find("Synchronize") != std::string_view::npos; }

bool is_launch(std::string_view function) {
  constexpr std::array prefixes{"cuLaunch", "cuGraphLaunch", "cuMemcpy", "cuMemset"};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return function.starts_with(prefix); });
}

thread_local bool finalizes_next = false;

// The runtime API and NVIDIA's libraries all come through the driver's functions.
void on_driver_call(void* /*user*/, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/,
                    const void* data) noexcept {
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite == CUPTI_API_ENTER) {
    *call.correlationData = host_time();
    return;
  }
  if (std::exchange(finalizes_next, false)) {
    cupti().cuptiFinalize();
    return;
  }
  const Interval time{static_cast<std::int64_t>(*call.correlationData), host_time()};
  const auto target = destination().load();
  if (!target) return;
  try {
    if (is_wait(call.functionName)) {
      target->sink->add_wait(call.functionName, time);
    } else {
      target->sink->add_launch(call.correlationId, time);
    }
  } catch (const std::bad_alloc&) {
    target->sink->add_dropped(1);
  }
}

std::string copy_name(std::uint8_t kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA: return copy_work("host", "device", 0).name;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH: return copy_work("device", "host", 0).name;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH: return copy_work("host", "host", 0).name;
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP: return copy_work("device", "peer", 0).name;
    default: return copy_work("device", "device", 0).name;
  }
}

/// Hands the records of one buffer to the sink. Those of kernels and copies have grown since CUDA 12.0, at their ends,
/// so they are read as that release has them.
class Parser {
 public:
  explicit Parser(const Destination& target) : target_(target) {}

  void parse(const CUpti_Activity& record) {
    switch (record.kind) {
      case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: return add_kernel(as<CUpti_ActivityKernel9>(record));
      case CUPTI_ACTIVITY_KIND_MEMCPY: return add_copy(as<CUpti_ActivityMemcpy5>(record));
      case CUPTI_ACTIVITY_KIND_MEMCPY2: return add_copy(as<CUpti_ActivityMemcpyPtoP4>(record));
      case CUPTI_ACTIVITY_KIND_MEMSET: return add_memset(as<CUpti_ActivityMemset4>(record));
      default: return;
    }
  }

 private:
  template <class Record>
  static const Record& as(const CUpti_Activity& record) {
    return reinterpret_cast<const Record&>(record);
  }

  void add_kernel(const CUpti_ActivityKernel9& kernel) {
    const char* const symbol = kernel.name != nullptr ? kernel.name : "unnamed kernel";
    const auto [name, is_new] = names_.try_emplace(symbol);
    if (is_new && !std::string_view(symbol).starts_with(kernel_name)) name->second = demangle(symbol).value_or(symbol);
    add(kernel, name->second,
        {.kind = Activity::Kind::Kernel,
         .grid = {kernel.gridX, kernel.gridY, kernel.gridZ},
         .block = {kernel.blockX, kernel.blockY, kernel.blockZ},
         .registers = kernel.registersPerThread,
         .shared_bytes = kernel.staticSharedMemory + kernel.dynamicSharedMemory});
  }

  void add_copy(const auto& copy) {
    add(copy, copy_name(copy.copyKind), {.kind = Activity::Kind::Copy, .bytes = static_cast<std::int64_t>(copy.bytes)});
  }

  void add_memset(const CUpti_ActivityMemset4& memset) {
    add(memset, "memset", {.kind = Activity::Kind::Memset, .bytes = static_cast<std::int64_t>(memset.bytes)});
  }

  void add(const auto& record, std::string_view name, Activity activity) {
    // It has no times if it had not ended, or if the GPU had no room for them.
    if (record.start == 0 || record.end < record.start) return target_.sink->add_dropped(1);
    activity.time = {static_cast<std::int64_t>(record.start) + target_.clock_offset,
                     static_cast<std::int64_t>(record.end) + target_.clock_offset};
    activity.device = static_cast<int>(record.deviceId);
    activity.stream = record.streamId;
    target_.sink->add_traced(record.correlationId, activity, name);
  }

  const Destination& target_;
  std::unordered_map<const char*, std::string> names_;  ///< a kernel's records share one string
};

void on_buffer_wanted(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) noexcept {
  *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
  *size = *buffer != nullptr ? buffer_bytes : 0;
  *most_records = 0;
}

void on_buffer_filled(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*size*/,
                      std::size_t filled) noexcept {
  const std::unique_ptr<std::uint8_t, decltype(&std::free)> owned(buffer, &std::free);
  const auto target = destination().load();
  if (!target) return;
  Parser parser(*target);
  for (CUpti_Activity* record = nullptr;
       cupti().cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS;) {
    try {
      parser.parse(*record);
    } catch (const std::bad_alloc&) {
      target->sink->add_dropped(1);
    }
  }
}

class CuptiTracer final : public Tracer {
 public:
  /// To subscribe is also how a tool claims CUPTI.
  CuptiTracer() {
    driver();  // refuses a forked child
    check_cupti(cupti().cuptiSubscribe(&subscriber_, on_driver_call, nullptr));
  }

  CuptiTracer(const CuptiTracer&) = delete;
  CuptiTracer& operator=(const CuptiTracer&) = delete;

  ~CuptiTracer() override {
    if (subscriber_ == nullptr || is_forked_child()) return;
    disable();
    flush();
    cupti().cuptiUnsubscribe(subscriber_);
  }

  /// Apart from the constructor, so that the destructor undoes a start that fails.
  void start(std::shared_ptr<TraceSink> sink) {
    destination() = std::make_shared<const Destination>(Destination{std::move(sink), clock_offset()});
    for (CUpti_CallbackId id = 1; id < CUPTI_DRIVER_TRACE_CBID_SIZE; ++id) {
      const char* name = nullptr;
      if (cupti().cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS) continue;
      if (!is_launch(name) && !is_wait(name)) continue;
      check_cupti(cupti().cuptiEnableCallback(1, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id));
    }
    check_cupti(cupti().cuptiActivityRegisterCallbacks(on_buffer_wanted, on_buffer_filled));
    for (const CUpti_ActivityKind kind : traced_kinds) check_cupti(cupti().cuptiActivityEnable(kind));
  }

  void synchronize(std::span<const Device> gpus) override {
    for (const Device gpu : gpus) check(Context(gpu.index()).bind().cuCtxSynchronize(), "finish the GPU's work");
  }

  /// Until CUPTI is finalized, every launch stays a microsecond slower. That is safe at the end of a call into the
  /// driver, once no traced work is left, so it is done in the callback of one last wait.
  void finish(std::span<const Device> gpus) override {
    disable();
    synchronize(gpus);
    flush();
    finalizes_next = true;
    synchronize(gpus.first(1));
    if (!std::exchange(finalizes_next, false)) subscriber_ = nullptr;
  }

 private:
  static void disable() {
    for (const CUpti_ActivityKind kind : traced_kinds) cupti().cuptiActivityDisable(kind);
  }

  static void flush() {
    cupti().cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    std::size_t dropped = 0;
    cupti().cuptiActivityGetNumDroppedRecords(nullptr, 0, &dropped);
    const auto target = destination().exchange(nullptr);
    if (target) target->sink->add_dropped(static_cast<std::int64_t>(dropped));
  }

  CUpti_SubscriberHandle subscriber_ = nullptr;
};

}  // namespace

std::unique_ptr<Tracer> start_tracer(std::shared_ptr<TraceSink> sink) {
  auto tracer = std::make_unique<CuptiTracer>();
  tracer->start(std::move(sink));
  return tracer;
}

}  // namespace curium::detail
