// A model's every pass would work the same things out from its weights, such as a filter with its channels last. Each
// is a launch, which takes longer than the work.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>

#include "curium/array.hpp"

namespace curium::detail {

/// What `compute` gives, which must follow from the sources' elements and the digest `settings` alone. From the second
/// time that it is asked for, it is kept until one of them is written to. A null source is an absent one.
/// The result is only for reading, and never for a user. It needs an EngineGuard.
Array memoized(std::initializer_list<const Array*> sources, std::uint64_t settings,
               const std::function<Array()>& compute);

}  // namespace curium::detail
