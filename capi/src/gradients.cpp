// Tapes.

#include "curium/gradients.hpp"

#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

Tape tape_at(curium_handle handle) { return object_at<Tape>(handle, "a tape"); }

std::size_t argument_of(const Tape& tape, std::int32_t argument) {
  return enum_of<std::size_t>(argument, static_cast<int>(tape.stand_ins().size()), "argument of the tape");
}

}  // namespace

curium_status curium_tape_begin(const curium_array* arguments, int32_t count, curium_tape* result, curium_call* call) {
  return give_handle(result, call, [&] { return Tape(arrays_from(arguments, count)); });
}

curium_status curium_tape_stand_in(curium_tape tape, int32_t argument, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    const Tape found = tape_at(tape);
    return found.stand_ins()[argument_of(found, argument)];
  });
}

curium_status curium_tape_backward(curium_tape tape, const curium_array* given, int32_t count, int64_t* tag,
                                   curium_array* cotangent, curium_call* call) {
  return give(cotangent, call, [&]() -> curium_array {
    std::int64_t& asked = pointee(tag, "the tag");
    HandleRoom room;
    std::optional<Tape::Question> question = tape_at(tape).backward(arrays_from(given, count));
    asked = question ? question->tag : 0;
    return question ? room.make(std::move(question->cotangent)) : 0;
  });
}

curium_status curium_tape_gradient(curium_tape tape, int32_t argument, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    const Tape found = tape_at(tape);
    return found.gradient(argument_of(found, argument));
  });
}

curium_status curium_custom_gradient(curium_array value, const curium_array* inputs, int32_t count, int64_t tag,
                                     curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] { return custom_gradient(array_at(value), arrays_from(inputs, count), tag); });
}
