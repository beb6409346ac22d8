// Makes allocations fail. The linker sends the library's calls of its allocators here, so the library has no code for
// it.
#pragma once

#include <cstdint>

namespace curium::testing {

/// For its lifetime, lets `survivors` allocations of one kind succeed, and refuses the next.
class AllocationFault {
 public:
  enum class Kind : std::uint8_t {
    Device,  ///< a buffer for elements or scratch, on either device
    Host,    ///< the library's own objects and strings
  };
  enum class Duration : std::uint8_t { Once, Lasting };

  AllocationFault(Kind kind, Duration duration, std::int64_t survivors);
  ~AllocationFault();
  AllocationFault(const AllocationFault&) = delete;
  AllocationFault& operator=(const AllocationFault&) = delete;

  /// Whether the latest one has refused anything.
  static bool has_struck();
  static std::int64_t survivors_left();
};

}  // namespace curium::testing
