// What a profile calls each kind of pass, and the bytes that it must move.
#pragma once

#include <cstdint>
#include <string_view>

#include "device/algorithms.hpp"
#include "device/profile_sink.hpp"
#include "ir/kernel.hpp"

namespace curium::detail {

/// Named by its expression, such as `sum((a - b)**2)`, or as its snippet is. An element that is read several times
/// counts once.
Work work_of(const Kernel& kernel);

Work work_of(Reducer reducer, DType dtype, const Lines& lines, bool has_results);
Work work_of(DType position_type, const SelectPass& pass);
Work work_of(DType dtype, DType position_type, const SearchPass& pass);
Work work_of(DType dtype, const CountPass& pass);
Work work_of(const Sort& job);

/// Each place is "host", "device" or "peer".
Work copy_work(std::string_view from, std::string_view to, std::int64_t bytes);

}  // namespace curium::detail
