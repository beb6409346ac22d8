// Traces and recordings.

#include "curium/compile.hpp"

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

Recording recording_at(curium_handle handle) { return object_at<Recording>(handle, "a recording"); }

std::int32_t count_from(std::int64_t count) {
  if (!std::in_range<std::int32_t>(count)) reject_value(count, "count of a replay's");
  return static_cast<std::int32_t>(count);
}

std::int32_t replay_with(const Recording& recording, const curium_replay& replay) {
  const std::vector<Array> arguments = arrays_from(replay.arguments, count_from(replay.argument_count));
  const std::span results = span_of(replay.results, replay.result_count, "results");
  if (results.size() != recording.result_count()) reject_value(replay.result_count, "count of the recording's results");
  if (replay.unless_due != 0 && recording.is_due())
    return recording.accepts(arguments) ? CURIUM_REPLAY_DUE : CURIUM_REPLAY_OTHER_ARGUMENTS;

  std::vector<Scalar> parameters;
  for (const curium_value& value : span_of(replay.parameters, replay.parameter_count, "parameters"))
    parameters.push_back(scalar_from(&value));
  HandleRoom room(results.size());
  std::optional<std::vector<Array>> arrays = recording.replay(arguments, parameters);
  if (!arrays) return CURIUM_REPLAY_OTHER_ARGUMENTS;
  std::ranges::transform(*arrays, results.begin(), [&](Array& array) { return room.make(std::move(array)); });
  return CURIUM_REPLAY_DONE;
}

}  // namespace

curium_status curium_origin_name(int64_t origin, const char* name, curium_call* call) {
  return guard(call, [&] {
    if (origin <= 0) reject_value(origin, "origin to name");
    name_origin(origin, &pointee(name, "the name"));
  });
}

curium_status curium_trace_begin(const curium_array* arguments, int32_t count, curium_trace* result,
                                 curium_call* call) {
  return give_handle(result, call, [&] { return Trace(arrays_from(arguments, count)); });
}

curium_status curium_trace_stand_in(curium_trace trace, int32_t argument, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    const Trace found = trace_at(trace);
    return found.stand_ins()[enum_of<std::size_t>(argument, static_cast<int>(found.stand_ins().size()),
                                                  "argument of the trace")];
  });
}

curium_status curium_trace_parameter(curium_trace trace, curium_dtype dtype, curium_device device, curium_array* result,
                                     curium_call* call) {
  return give_handle(result, call,
                     [&] { return *trace_at(trace).parameter(dtype_from(dtype), device_from(device)).array(); });
}

curium_status curium_trace_check(curium_trace trace, curium_array mask, curium_status error, const char* message,
                                 curium_call* call) {
  return guard(call, [&] {
    if (error < CURIUM_ERROR_ARGUMENT || error > CURIUM_ERROR_RECORDING) reject_value(error, "error of a check");
    trace_at(trace).check(array_at(mask), static_cast<ErrorKind>(error), &pointee(message, "the message"));
  });
}

curium_status curium_trace_finish(curium_trace trace, const curium_array* results, int32_t count,
                                  curium_recording* result, curium_call* call) {
  return give_handle(result, call, [&] { return trace_at(trace).finish(arrays_from(results, count)); });
}

curium_status curium_recording_accepts(curium_recording recording, const curium_array* arguments, int32_t count,
                                       int32_t* accepts, curium_call* call) {
  return give(accepts, call, [&] { return recording_at(recording).accepts(arrays_from(arguments, count)) ? 1 : 0; });
}

curium_status curium_recording_is_same(curium_recording recording, curium_recording other, int32_t* is_same,
                                       curium_call* call) {
  return give(is_same, call, [&] { return recording_at(recording).is_same(recording_at(other)) ? 1 : 0; });
}

curium_status curium_recording_confirm(curium_recording recording, curium_recording again, curium_call* call) {
  return guard(call, [&] { recording_at(recording).confirm(recording_at(again)); });
}

curium_status curium_recording_replay(curium_recording recording, const curium_replay* replay, int32_t* outcome,
                                      curium_call* call) {
  return give(outcome, call, [&] { return replay_with(recording_at(recording), pointee(replay, "the replay")); });
}
