#include "ops/reduce/deferred_checks.hpp"

#include <array>

#include "array/trace_state.hpp"
#include "curium/elementwise.hpp"
#include "curium/origin.hpp"
#include "curium/reductions.hpp"
#include "curium/shaping.hpp"
#include "graph/build.hpp"
#include "support/error.hpp"

namespace curium::detail {

void check_in_replay(const Array& mask, Failure failure, const std::optional<Array>& offenders) {
  if (mask.size() == 0) return;
  failure.text = located(OriginGuard::use_current(), failure.text);

  // One reduction finds both whether there is an offender and which.
  constexpr std::int64_t none = INT64_MIN;
  const Array marked =
      offenders ? where(mask, maximum(offenders->cast(DType::Int64), none + 1), none) : where(mask, 0, none);
  Array offender = mask.size() == 1 ? reshape(marked, {}).copy() : max(marked);
  Array has_failed = offender != none;
  Array number = where(has_failed, number_of(failure), 0).cast(DType::Int64);

  std::optional<TraceState::Status>& status = TraceState::active()->status;
  if (status) {
    number = where(status->has_failed, status->failure, number);
    offender = where(status->has_failed, status->offender, offender);
    has_failed = has_failed | status->has_failed;
  }
  evaluate_all(std::array{has_failed, number, offender});
  status = {has_failed, number, offender};
}

void refuse_any(const Array& mask, ErrorKind kind, const std::string& text) {
  if (is_tracing()) return check_in_replay(mask, {kind, text});
  if (any_of(mask).item<bool>()) throw_error(kind, text);
}

NodeView unless_failed(NodeView values, NodeView otherwise) {
  const std::optional<TraceState::Status>& status = TraceState::active()->status;
  if (!status) return values;
  NodeView has_failed{node_view(status->has_failed).node, Layout::still(values.layout.shape)};
  return applied(Op::Where, std::move(has_failed), std::move(otherwise), std::move(values));
}

}  // namespace curium::detail
