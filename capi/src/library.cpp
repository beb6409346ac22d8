// The functions about the library as a whole.

#include <array>
#include <cstdlib>

#include "curium/curium.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

void curium_string_free(char* string) { std::free(string); }

const char* curium_version() { return version(); }

int32_t curium_abi_version() { return CURIUM_ABI_VERSION; }

curium_status curium_release(curium_handle handle, curium_call* call) {
  return guard(call, [&] { release_handle(handle); });
}

curium_status curium_device_default(curium_device* device, curium_call* call) {
  return give(device, call, [] { return default_device().index(); });
}

curium_status curium_device_parse(const char* name, curium_device* device, curium_call* call) {
  return give(device, call, [&] { return Device::parse(&pointee(name, "name")).index(); });
}

curium_status curium_gpu_count(int32_t* count, curium_call* call) {
  return give(count, call, [] { return static_cast<int32_t>(devices().size() - 1); });
}

curium_status curium_gpu_at(int32_t place, curium_device* device, curium_call* call) {
  return give(device, call, [&] {
    const std::vector<Device> all = devices();
    return all[enum_of<std::size_t>(place, static_cast<int>(all.size()) - 1, "place of a usable GPU") + 1].index();
  });
}

curium_status curium_gpu_problem(char** problem, curium_call* call) {
  return give(problem, call, [] {
    const auto text = gpu_problem();
    return text ? copy_string(*text) : nullptr;
  });
}

curium_status curium_synchronize(curium_call* call) { return guard(call, synchronize); }

curium_status curium_release_memory(curium_call* call) { return guard(call, release_memory); }

curium_status curium_counter(int32_t counter, int64_t* value, curium_call* call) {
  static constexpr std::array fields{&Stats::launches,   &Stats::compiles,        &Stats::live_bytes,
                                     &Stats::peak_bytes, &Stats::allocated_bytes, &Stats::copied_bytes,
                                     &Stats::waits,      &Stats::recordings,      &Stats::replays};
  return give(value, call, [&] { return stats().*fields.at(enum_of<std::size_t>(counter, fields.size(), "counter")); });
}

curium_status curium_promote(curium_dtype a, curium_dtype b, curium_dtype* result, curium_call* call) {
  return give(result, call, [&] { return static_cast<curium_dtype>(promote(dtype_from(a), dtype_from(b))); });
}
