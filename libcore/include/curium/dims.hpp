#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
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

  static Dims filled(std::size_t count, std::int64_t value) {
    Dims dims;
    for (std::size_t i = 0; i < count; ++i) dims.push_back(value);
    return dims;
  }

  std::size_t size() const { return spilled() ? heap_.size() : count_; }
  bool empty() const { return size() == 0; }

  std::int64_t* begin() { return spilled() ? heap_.data() : inline_.data(); }
  const std::int64_t* begin() const { return spilled() ? heap_.data() : inline_.data(); }
  std::int64_t* end() { return begin() + size(); }
  const std::int64_t* end() const { return begin() + size(); }

  std::int64_t& operator[](std::size_t axis) { return begin()[axis]; }
  std::int64_t operator[](std::size_t axis) const { return begin()[axis]; }
  std::int64_t& back() { return *(end() - 1); }
  std::int64_t back() const { return *(end() - 1); }

  void push_back(std::int64_t value) {
    if (count_ < inline_.size()) {
      inline_[count_++] = value;
      return;
    }
    if (!spilled()) heap_.assign(inline_.begin(), inline_.end());
    heap_.push_back(value);
  }

  friend bool operator==(const Dims& a, const Dims& b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

 private:
  bool spilled() const { return !heap_.empty(); }

  std::size_t count_ = 0;
  std::array<std::int64_t, 5> inline_{};
  std::vector<std::int64_t> heap_;
};

/// Formats as `[2,3]`.
std::string to_string(const Dims& dims);

}  // namespace curium
