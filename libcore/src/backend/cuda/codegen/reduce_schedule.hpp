#pragma once

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

Schedule schedule_inner_fold(const Kernel& kernel, const Step& step);

// These two need the inner folds' schedules.

void schedule_fold(const Kernel& kernel, const Fold& fold, Schedule& schedule);

/// For a map over rows that it reduces first.
void schedule_rows(const Kernel& kernel, Schedule& schedule);

}  // namespace curium::detail::cuda
