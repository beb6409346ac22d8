#pragma once

#include <memory>

#include "backend/cpu/runtime/thread_pool.hpp"
#include "device/networks.hpp"

namespace curium::detail::cpu {

std::unique_ptr<Networks> make_networks(ThreadPool& pool);

}  // namespace curium::detail::cpu
