// Devices, streams and profiles.

#include "table.hpp"

namespace curium::calls::notation {

void add_base(Table& table) {
  CALL(release, the(Vector));
  CALL(release, the(Large));
  CALL(device_default, result<curium_device>);
  CALL(device_parse, text("cpu"), result<curium_device>);
  CALL(gpu_count, result<std::int32_t>);
  CALL(gpu_at, choice(0, 0), result<curium_device>).needs_gpu = true;
  CALL(gpu_problem, string);
  CALL(release_memory, );
  CALL(synchronize, );
  CALL(counter, choice(0, CURIUM_COUNTER_REPLAYS), varying<std::int64_t>);
  CALL(promote, dtype(), dtype(CURIUM_INT8), result<curium_dtype>);
  CALL(cache_folder, name("native"), string);
  CALL(toolkit_library, name("libnvrtc.so.13"), string).is_foreign = true;
  table.rows.back().needs_gpu = true;
}

void add_streams_and_profiles(Table& table) {
  CALL(stream_new, device, made);
  CALL(stream_default, device, made);
  CALL(stream_native, the(Stream), varying<void*>);
  CALL(stream_wait, the(Stream), the(Event));
  CALL(event_record, the(Stream), made);
  CALL(event_is_done, the(Event), varying<std::int32_t>);
  CALL(event_synchronize, the(Event));
  CALL(event_elapsed, the(Event), the(Event), varying<double>);
  CALL(array_pin, the(Doubled), made);
  CALL(array_is_pinned, the(Pinned), result<std::int32_t>);
  CALL(array_copy_from, the(Vector), the(Pinned)).bystanders = {Doubled};
  CALL(array_copy_from, the(Pinned), the(Doubled));
  CALL(array_export, the(Vector), varying<void*>).bystanders = {Doubled};
  CALL(array_lease, the(Vector), made).bystanders = {Doubled};
  CALL(profile_start, device, choice(100, INT64_MAX, 1), made);
  CALL(profile_stop, the(Profile), varying<curium_profile_info>).bystanders = {Pivots};
  CALL(profile_range_begin, text("a label that is too long to be kept in place"), made).bystanders = {Profile};
}

}  // namespace curium::calls::notation
