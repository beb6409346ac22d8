// Streams, events, pinned memory and exports.
#include "curium/sharing.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

Event event_at(curium_handle handle) { return object_at<Event>(handle, "an event"); }

}  // namespace

curium_status curium_stream_new(curium_device device, curium_stream* result, curium_call* call) {
  return give_handle(result, call, [&] { return Stream(device_from(device)); });
}

curium_status curium_stream_default(curium_device device, curium_stream* result, curium_call* call) {
  return give_handle(result, call, [&] { return Stream::default_of(device_from(device)); });
}

curium_status curium_stream_native(curium_stream stream, void** native, curium_call* call) {
  return give(native, call, [&] { return stream_at(stream).native_handle(); });
}

curium_status curium_stream_wait(curium_stream stream, curium_event event, curium_call* call) {
  return guard(call, [&] { stream_at(stream).wait(event_at(event)); });
}

curium_status curium_event_record(curium_stream stream, curium_event* result, curium_call* call) {
  return give_handle(result, call, [&] { return stream_at(stream).record(); });
}

curium_status curium_event_is_done(curium_event event, int32_t* done, curium_call* call) {
  return give(done, call, [&] { return event_at(event).is_done() ? 1 : 0; });
}

curium_status curium_event_synchronize(curium_event event, curium_call* call) {
  return guard(call, [&] { event_at(event).synchronize(); });
}

curium_status curium_event_elapsed(curium_event start, curium_event end, double* seconds, curium_call* call) {
  return give(seconds, call, [&] { return event_at(end).seconds_since(event_at(start)); });
}

curium_status curium_array_pin(curium_array array, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return pin(array_at(array)); });
}

curium_status curium_array_is_pinned(curium_array array, int32_t* pinned, curium_call* call) {
  return give(pinned, call, [&] { return is_pinned(array_at(array)) ? 1 : 0; });
}

curium_status curium_array_copy_from(curium_array target, curium_array source, curium_call* call) {
  return guard(call, [&] { copy_from(array_at(target), array_at(source)); });
}

curium_status curium_array_export(curium_array array, void** address, curium_call* call) {
  return give(address, call, [&] { return export_data(array_at(array)); });
}

curium_status curium_array_lease(curium_array array, curium_handle* lease, curium_call* call) {
  return give_handle(lease, call, [&] { return std::any(lease_data(array_at(array))); });
}
