#pragma once

/// Null unless AddressSanitizer is linked.
extern "C" [[gnu::weak]] void __asan_init();  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)

namespace curium::detail {

/// AddressSanitizer sees a use after free only if the memory is really freed.
inline bool may_keep_freed_memory() { return __asan_init == nullptr; }

}  // namespace curium::detail
