#pragma once

#include "backend/cuda/codegen/schedule.hpp"

namespace curium::detail::cuda {

Schedule schedule_inner_reduction(const Kernel& kernel, const Step& step);

// These two need the inner reductions' schedules.

void schedule_reduction(const Kernel& kernel, const ReduceSpec& reduction, const CardLimits& card, Schedule& schedule);

/// For a map over rows that it reduces first.
void schedule_rows(const Kernel& kernel, Schedule& schedule);

}  // namespace curium::detail::cuda
