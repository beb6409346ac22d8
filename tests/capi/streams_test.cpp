// Streams, events, exports and snippets, on the default device.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "curium.h"

namespace {

class CApiStreams : public ::testing::Test {
 protected:
  void SetUp() override {
    const int64_t length = 2;
    const curium_value seven{CURIUM_VALUE_INTEGER, {.integer = 7}};
    ASSERT_EQ(curium_device_default(&device, nullptr), CURIUM_OK);
    ASSERT_EQ(curium_stream_new(device, &stream, nullptr), CURIUM_OK);
    ASSERT_EQ(curium_array_full(CURIUM_INT32, device, &length, 1, &seven, &array, nullptr), CURIUM_OK);
  }

  void TearDown() override {
    for (const curium_handle handle : {stream, array, made}) curium_release(handle, nullptr);
  }

  curium_device device = 0;
  curium_stream stream = 0;
  curium_array array = 0;
  curium_handle made = 0;
};

TEST_F(CApiStreams, ACopyOnAStreamIsThereWhenItsAddressIsTaken) {
  curium_call call{};
  call.stream = stream;
  void* address = nullptr;
  ASSERT_EQ(curium_array_pin(array, &made, &call), CURIUM_OK);
  ASSERT_EQ(curium_array_export(made, &address, nullptr), CURIUM_OK);
  EXPECT_EQ(static_cast<int32_t*>(address)[1], 7);
}

TEST_F(CApiStreams, AHandleOfAnotherKindIsAStatus) {
  int32_t done = 0;
  ASSERT_EQ(curium_event_record(stream, &made, nullptr), CURIUM_OK);
  EXPECT_EQ(curium_stream_wait(made, stream, nullptr), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(curium_event_is_done(array, &done, nullptr), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(curium_event_elapsed(made, made, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);

  curium_call call{};
  call.stream = array;
  EXPECT_EQ(curium_array_evaluate(array, &call), CURIUM_ERROR_HANDLE);
  EXPECT_THAT(call.message, ::testing::HasSubstr("is not a stream"));
  curium_string_free(call.message);
}

TEST_F(CApiStreams, ASnippetRunsOnAGpuAlone) {
  EXPECT_EQ(curium_elementwise_kernel_new("T x", "T y", nullptr, "k", "", &made, nullptr), CURIUM_ERROR_ARGUMENT);
  ASSERT_EQ(curium_elementwise_kernel_new("T x", "T y", "y = x + i", "k", "", &made, nullptr), CURIUM_OK);
  const curium_value value{CURIUM_VALUE_ARRAY, {.array = array}};
  const std::array in_place{value, value};
  EXPECT_EQ(curium_elementwise_kernel_call(made, &value, 1, -1, device, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_reduction_kernel_call(made, &value, 1, nullptr, 0, 0, &array, nullptr), CURIUM_ERROR_HANDLE);

  const bool on_gpu = device != CURIUM_CPU;
  std::array<int32_t, 2> elements{};
  EXPECT_EQ(curium_elementwise_kernel_call(made, in_place.data(), 2, -1, device, nullptr, nullptr),
            on_gpu ? CURIUM_OK : CURIUM_ERROR_DEVICE);
  ASSERT_EQ(curium_array_read(array, elements.data(), sizeof elements, nullptr), CURIUM_OK);
  EXPECT_THAT(elements, ::testing::ElementsAre(7, on_gpu ? 8 : 7));
}

}  // namespace
