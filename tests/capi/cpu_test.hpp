#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "curium.h"

namespace curium::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

inline curium_value array_value(curium_array array) { return {CURIUM_VALUE_ARRAY, {.array = array}}; }
inline curium_value integer(int64_t number) { return {CURIUM_VALUE_INTEGER, {.integer = number}}; }

/// Owns the handles that a test makes, and checks for leaks. The C interface only forwards, so the CPU serves for all
/// of it.
class CpuTest : public ::testing::Test {
 protected:
  void TearDown() override {
    for (const curium_handle handle : owned_) EXPECT_EQ(curium_release(handle, nullptr), CURIUM_OK);
    EXPECT_EQ(counter(CURIUM_COUNTER_LIVE_BYTES), 0);
  }

  /// Room for a handle that is released when the test ends.
  curium_handle* owned() { return &owned_.emplace_back(); }
  curium_handle last() const { return owned_.back(); }

  /// Calls a function whose one result is a handle, which is released when the test ends.
  curium_handle made_by(auto function, auto... arguments) {
    EXPECT_EQ(function(arguments..., owned(), nullptr), CURIUM_OK);
    return last();
  }

  /// The status of such a function, which must not give a handle.
  static curium_status refusal_of(auto function, auto... arguments) {
    curium_handle handle = 0;
    const curium_status status = function(arguments..., &handle, nullptr);
    EXPECT_EQ(handle, 0);
    return status;
  }

  curium_array counting(const std::vector<int64_t>& shape) {
    const curium_value first = integer(0);
    const curium_value step = integer(1);
    return made_by(curium_array_seq, CURIUM_INT32, CURIUM_CPU, shape.data(), std::ssize(shape), &first, &step);
  }

  curium_array integers(const std::vector<int32_t>& values) { return vector_of(CURIUM_INT32, values); }
  curium_array doubles(const std::vector<double>& values) { return vector_of(CURIUM_DFLOAT, values); }

  template <class T = int32_t>
  static std::vector<T> elements(curium_array array, std::size_t count) {
    std::vector<T> found(count);
    EXPECT_EQ(curium_array_read(array, found.data(), count * sizeof(T), nullptr), CURIUM_OK);
    return found;
  }

  static int64_t counter(int32_t which) {
    int64_t value = -1;
    EXPECT_EQ(curium_counter(which, &value, nullptr), CURIUM_OK);
    return value;
  }

  void expect_error(curium_status status, curium_status expected, const std::string& text) {
    EXPECT_EQ(status, expected);
    ASSERT_NE(call.message, nullptr);
    EXPECT_THAT(call.message, HasSubstr(text));
    curium_string_free(std::exchange(call.message, nullptr));
    EXPECT_EQ(result, 0) << "a failing call sets no result";
  }

  curium_call call{};
  curium_array result = 0;

 private:
  template <class T>
  curium_array vector_of(curium_dtype dtype, const std::vector<T>& values) {
    const int64_t length = std::ssize(values);
    return made_by(curium_array_from_bytes, dtype, CURIUM_CPU, &length, 1, values.data(), values.size() * sizeof(T));
  }

  std::deque<curium_handle> owned_;
};

}  // namespace curium::testing
