// Checks of values inside a compiled function: see runtime/recording/error_flags.hpp. The functions need an
// EngineGuard.
#pragma once

#include <optional>

#include "curium/array.hpp"
#include "graph/node.hpp"
#include "runtime/recording/error_flags.hpp"
#include "runtime/recording/recorder.hpp"

namespace curium::detail {

/// Whether checks of values must be left to the replays.
inline bool is_tracing() { return Recorder::active() != nullptr; }

/// During a trace: has each replay fail where the mask has a 1. The error shows one of those `offenders`, which are
/// integers. The caller must make the values safe to use nonetheless.
void check_in_replay(const Array& mask, Failure failure, const std::optional<Array>& offenders = std::nullopt);

/// Fails if the mask has a 1: now, or during a trace, in each replay.
void refuse_any(const Array& mask, ErrorKind kind, const std::string& text);

/// `otherwise` once a check of the trace has failed, so that a replay writes nothing that the block would not have
/// reached. The two have one type and shape.
NodeView unless_failed(NodeView values, NodeView otherwise);

}  // namespace curium::detail
