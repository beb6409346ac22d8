#include "runtime/caller.hpp"

#include <utility>

namespace curium {
namespace {

thread_local Cooperation current;

}  // namespace

CooperationGuard::CooperationGuard(Cooperation cooperation) : outer_(std::exchange(current, cooperation)) {}
CooperationGuard::~CooperationGuard() { current = outer_; }

const Cooperation& detail::caller() { return current; }

}  // namespace curium
