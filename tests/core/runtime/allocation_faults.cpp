#include "runtime/allocation_faults.hpp"

#include <atomic>
#include <cstddef>
#include <new>

namespace curium::testing {
namespace {

using Kind = AllocationFault::Kind;

std::atomic<bool> is_armed = false;
std::atomic<Kind> failing_kind;
std::atomic<bool> is_lasting;
std::atomic<std::int64_t> countdown;

bool must_fail(Kind kind) {
  if (!is_armed || kind != failing_kind) return false;
  const std::int64_t left = countdown--;
  return left == 0 || (left < 0 && is_lasting);
}

}  // namespace

AllocationFault::AllocationFault(Kind kind, Duration duration, std::int64_t survivors) {
  failing_kind = kind;
  is_lasting = duration == Duration::Lasting;
  countdown = survivors;
  is_armed = true;
}

AllocationFault::~AllocationFault() { is_armed = false; }

bool AllocationFault::has_struck() { return countdown < 0; }
std::int64_t AllocationFault::survivors_left() { return countdown; }

// tests/CMakeLists.txt gives each of these symbols to the linker's --wrap. A build without CUDA lacks the last.
#define CURIUM_WRAP(name, symbol, kind, refusal, parameters, arguments) \
  [[gnu::weak]] void* real_##name parameters asm("__real_" symbol);     \
  void* wrap_##name parameters asm("__wrap_" symbol);                   \
  void* wrap_##name parameters { return must_fail(Kind::kind) ? refusal : real_##name arguments; }

CURIUM_WRAP(new_object, "_Znwm", Host, throw std::bad_alloc(), (std::size_t bytes), (bytes))
CURIUM_WRAP(new_array, "_Znam", Host, throw std::bad_alloc(), (std::size_t bytes), (bytes))
CURIUM_WRAP(new_aligned, "_ZnwmSt11align_val_t", Host, throw std::bad_alloc(),
            (std::size_t bytes, std::align_val_t alignment), (bytes, alignment))
CURIUM_WRAP(strndup, "strndup", Host, nullptr, (const char* text, std::size_t bytes), (text, bytes))
CURIUM_WRAP(host_pool, "_ZN6curium6detail3cpu8HostPool8allocateEl", Device, nullptr, (void* pool, std::int64_t bytes),
            (pool, bytes))
CURIUM_WRAP(device_pool, "_ZN6curium6detail4cuda10DevicePool8allocateEl", Device, nullptr,
            (void* pool, std::int64_t bytes), (pool, bytes))

}  // namespace curium::testing
