#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace curium {

/// The most axes that an array may have.
inline constexpr std::size_t max_rank = 32;

/// One integer per axis: a shape, strides or a list of axes. Short lists do not allocate.
class Dims {
 public:
  using value_type = std::int64_t;

  Dims() = default;
  Dims(std::initializer_list<std::int64_t> values) : Dims(std::span(values.begin(), values.size())) {}
  explicit Dims(std::span<const std::int64_t> values) {
    for (const std::int64_t value : values) push_back(value);
  }

  Dims(const Dims& other) : count_(other.count_), values_(other.values_) {
    if (spilled()) [[unlikely]]
      values_.heap = copied(capacity());
  }
  Dims(Dims&& other) noexcept : count_(std::exchange(other.count_, 0)), values_(other.values_) {}
  Dims& operator=(const Dims& other) { return *this = Dims(other); }
  Dims& operator=(Dims&& other) noexcept {
    if (this == &other) return *this;
    if (spilled()) [[unlikely]]
      delete[] values_.heap;
    count_ = std::exchange(other.count_, 0);
    values_ = other.values_;
    return *this;
  }
  ~Dims() {
    if (spilled()) [[unlikely]]
      delete[] values_.heap;
  }

  static Dims filled(std::size_t count, std::int64_t value) {
    Dims dims;
    dims.values_.within.fill(value);
    dims.count_ = std::min(count, inline_capacity);
    while (dims.count_ < count) dims.push_to_heap(value);
    return dims;
  }

  std::size_t size() const { return count_; }
  bool empty() const { return size() == 0; }

  std::int64_t* begin() { return spilled() ? values_.heap : values_.within.data(); }
  const std::int64_t* begin() const { return spilled() ? values_.heap : values_.within.data(); }
  std::int64_t* end() { return begin() + size(); }
  const std::int64_t* end() const { return begin() + size(); }

  std::int64_t& operator[](std::size_t axis) { return begin()[axis]; }
  std::int64_t operator[](std::size_t axis) const { return begin()[axis]; }
  std::int64_t& back() { return *(end() - 1); }
  std::int64_t back() const { return *(end() - 1); }

  void push_back(std::int64_t value) {
    if (count_ < inline_capacity) [[likely]] {
      values_.within[count_++] = value;
    } else {
      push_to_heap(value);
    }
  }

  friend bool operator==(const Dims& a, const Dims& b) {
    return a.size() == b.size() && std::mismatch(a.begin(), a.end(), b.begin()).first == a.end();
  }

 private:
  static constexpr std::size_t inline_capacity = 5;

  bool spilled() const { return count_ > inline_capacity; }
  std::size_t capacity() const;
  std::int64_t* copied(std::size_t room) const;
  void push_to_heap(std::int64_t value);

  // Every node of an expression has several, so it is kept small and quick to copy.
  std::size_t count_ = 0;
  union {
    std::array<std::int64_t, inline_capacity> within;
    std::int64_t* heap;
  } values_{};
};

/// Formats as `[2,3]`.
std::string to_string(const Dims& dims);

}  // namespace curium
