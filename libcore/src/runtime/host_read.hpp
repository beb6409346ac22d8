#pragma once

#include "curium/cooperation.hpp"
#include "curium/stream.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

/// Runs `read`, which brings a result to the host. If that must block, as to compile or to take a lock, the caller is
/// told to wait for the stream's earlier work first. It would wait for that anyway, but with the device's lock held.
template <class Read>
auto host_read(const Engine& engine, Read read) {
  try {
    return read();
  } catch (const Retry& retry) {
    if (!engine.capabilities.is_asynchronous || retry.after() != Retry::After::AllowingBlock || retry.awaited()) throw;
    throw Retry(Stream::current(engine.device()).record());
  }
}

}  // namespace curium::detail
