#include "runtime/recording/recorder.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "curium/error.hpp"
#include "curium/origin.hpp"
#include "runtime/allocation.hpp"
#include "runtime/engine.hpp"
#include "support/message.hpp"

namespace curium::detail {

namespace {

thread_local Recorder* thread_recorder = nullptr;

}  // namespace

Recorder::Activation::Activation(Recorder* recorder) : outer_(std::exchange(thread_recorder, recorder)) {}
Recorder::Activation::~Activation() { thread_recorder = outer_; }

Recorder* Recorder::of_thread() {
  return thread_recorder != nullptr && thread_recorder->is_open() ? thread_recorder : nullptr;
}

void Recorder::use(Engine& engine) {
  if (engine_ == nullptr) engine_ = &engine;
  if (engine_ == &engine) return;
  fail_recording(
      message("a compiled function runs on one device, but this one uses {} and {}; "
              "move the arrays before the call",
              engine_->device(), engine.device()));
}

int Recorder::add_buffer(VirtualBuffer buffer) {
  list.buffers.push_back(std::move(buffer));
  return static_cast<int>(list.buffers.size() - 1);
}

int Recorder::number_of(BufferRef place) {
  if (place.allocation == nullptr) return RecordedUse::no_buffer;
  if (place.allocation->number < 0) throw std::logic_error("a trace has reached real memory");
  return place.allocation->number;
}

bool Recorder::varies(BufferRef place) const {
  return place.allocation != nullptr && list.buffers[number_of(place)].varies;
}

void Recorder::append(Command&& command) {
  if (const auto* const copy = std::get_if<Copy>(&command.work)) {
    if (copy->direction != Copy::Direction::ToHost || copy->host == nullptr)
      throw std::logic_error("a trace has reached a copy");
    return read_constant(*copy, command.buffers.front().place);
  }
  RecordedCommand recorded{
      .uses = {}, .work = {}, .origin = command.origin != 0 ? command.origin : OriginGuard::use_current()};
  if (auto* const launch = std::get_if<KernelLaunch>(&command.work)) {
    recorded.work = std::move(launch->kernel);
  } else {
    recorded.work = std::move(std::get<LibraryCall>(command.work));
  }

  const bool is_varying = recorded.has_side_effects() ||
                          std::ranges::any_of(command.buffers, [&](const BufferUse& use) { return varies(use.place); });
  recorded.uses.reserve(command.buffers.size());
  for (const auto& [place, is_written, is_optional] : command.buffers) {
    const int number = recorded.uses.emplace_back(number_of(place), place.offset, is_written, is_optional).buffer;
    if (is_written && is_varying && number != RecordedUse::no_buffer) list.buffers[number].varies = true;
  }
  log.push_back({digest_of_command(recorded), recorded.origin});
  list.commands.push_back(std::move(recorded));
}

std::int64_t Recorder::note(std::uint64_t digest) {
  return log.emplace_back(digest, OriginGuard::use_current()).origin;
}

/// Runs the commands that lead to the source, on memory of their own.
void Recorder::read_constant(const Copy& copy, BufferRef source) {
  if (varies(source)) {
    fail_recording(
        "the host cannot read values that differ from call to call, so this cannot be recorded; "
        "return the array, and read it after the call");
  }
  std::vector<bool> is_needed(list.buffers.size());
  is_needed[number_of(source)] = true;
  std::vector<const RecordedCommand*> slice;
  for (const RecordedCommand& command : std::views::reverse(list.commands)) {
    const auto writes_needed = [&](const RecordedUse& use) {
      return use.is_written && use.buffer >= 0 && is_needed[use.buffer];
    };
    if (std::ranges::none_of(command.uses, writes_needed)) continue;
    slice.push_back(&command);
    for (const RecordedUse& use : command.uses) {
      if (use.buffer != RecordedUse::no_buffer) is_needed[use.buffer] = true;
    }
  }

  const Activation none(nullptr);
  std::vector<Buffer> memory;
  std::vector<BufferRef> places(list.buffers.size());
  for (std::size_t number = 0; number < places.size(); ++number) {
    const VirtualBuffer& buffer = list.buffers[number];
    if (!is_needed[number]) continue;
    places[number] = memory.emplace_back(*engine_, buffer.bytes).start();
    if (!buffer.contents.empty()) upload(*engine_, places[number], std::as_bytes(std::span(buffer.contents)));
  }
  for (const RecordedCommand* command : std::views::reverse(slice)) command->submit(*engine_, places);
  download(*engine_, {copy.host, static_cast<std::size_t>(copy.bytes)}, places[number_of(source)] + source.offset);
}

void fail_recording(const std::string& text) { throw RecordingError(located(OriginGuard::use_current(), text)); }

void refuse_in_trace(std::string_view what, std::string_view cure) {
  if (Recorder::active() != nullptr) fail_recording(message("{} cannot be recorded; {}", what, cure));
}

}  // namespace curium::detail
