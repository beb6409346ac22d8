// Compiled functions and gradients.

#include "table.hpp"

namespace curium::calls::notation {
namespace {

/// A curium_replay holds pointers, so this makes one from its fields.
curium_status replaying(curium_recording recording, const curium_array* arguments, std::int64_t argument_count,
                        const curium_value* parameters, std::int64_t parameter_count, std::int64_t unless_due,
                        curium_array* result, std::int32_t* outcome, curium_call* call) {
  const curium_replay replay{arguments, argument_count, parameters, parameter_count, result, 1, unless_due};
  return curium_recording_replay(recording, &replay, outcome, call);
}

}  // namespace

void add_traces(Table& table) {
  CALL(origin_name, choice(1, INT64_MAX, 1), name("sample.c:1"));
  CALL(trace_begin, list({the(Vector), the(Picked), the(Centred)}), count, made);
  CALL(trace_stand_in, the(Trace), choice(0, 0), made);
  CALL(trace_parameter, the(Trace), dtype(), device, made);
  CALL(trace_check, the(Trace), the(Mask), choice(CURIUM_ERROR_INDEX, CURIUM_ERROR_RECORDING, CURIUM_ERROR_ARGUMENT),
       text("it is too large"));
  CALL(trace_finish, the(Trace), list({the(Centred)}), count, made).is_final = true;
  CALL(recording_accepts, the(Recording), list({the(Doubled)}), count, result<std::int32_t>);
  CALL(recording_is_same, the(Recording), the(Recording), result<std::int32_t>);
  CALL(recording_confirm, the(Recording), the(Recording));
  table.add<replaying>("curium_recording_replay", {the(Recording), list({the(Doubled)}), count, list({value(1.5)}),
                                                   count, integer(1), made, result<std::int32_t>});
}

void add_tapes(Table& table) {
  CALL(tape_begin, list({the(Vector), the(Transposed)}), count, made);
  CALL(tape_stand_in, the(Tape), choice(0, 0), made);
  CALL(tape_backward, the(Tape), list({the(Single)}), count, result<std::int64_t>, result<curium_array>).is_final =
      true;
  CALL(tape_gradient, the(DoneTape), choice(0, 0), made);
  CALL(custom_gradient, the(Doubled), list({the(Vector)}), count, choice(1, INT64_MAX, 1), made);
}

}  // namespace curium::calls::notation
