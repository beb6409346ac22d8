#pragma once

#include <memory>

#include "backend/cuda/runtime/context.hpp"
#include "device/process_group.hpp"

namespace curium::detail::cuda {

/// Every rank calls it at once, with the group's turn. The result lasts as long as the process.
std::unique_ptr<Communicator> open_nccl(const Context& context, ProcessGroup* group);

}  // namespace curium::detail::cuda
