#include "runtime/caller.hpp"

#include <utility>

namespace curium {
namespace {

thread_local Cooperation current;
thread_local const Stream* current_stream = nullptr;

}  // namespace

CooperationGuard::CooperationGuard(Cooperation cooperation) : outer_(std::exchange(current, cooperation)) {}
CooperationGuard::~CooperationGuard() { current = outer_; }

StreamGuard::StreamGuard(Stream stream) : stream_(std::move(stream)), outer_(std::exchange(current_stream, &stream_)) {}

StreamGuard::~StreamGuard() { current_stream = outer_; }

const Cooperation& detail::caller() { return current; }

const Stream* detail::callers_stream() { return current_stream; }

}  // namespace curium
