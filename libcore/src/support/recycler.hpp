#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>

namespace curium::detail {

/// Keeps small pieces of host memory for reuse. A garbage collector frees thousands at once, which overflows
/// malloc's own caches and makes it the largest cost of a small operation. It is for one thread at a time.
class Recycler final : public std::pmr::memory_resource {
 public:
  Recycler() = default;
  ~Recycler() override;
  Recycler(const Recycler&) = delete;
  Recycler& operator=(const Recycler&) = delete;

 private:
  struct Piece {
    Piece* next;
  };

  static constexpr std::size_t grain = alignof(std::max_align_t);

  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::array<Piece*, 32> idle_{};  ///< by size, in grains
  std::size_t idle_bytes_ = 0;
};

}  // namespace curium::detail
