#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <string>

#include "curium.h"

namespace {

std::string taken(char* text) {
  std::string copy = text;
  curium_string_free(text);
  return copy;
}

class CApiPrograms : public testing::Test {
 protected:
  void SetUp() override {
    const std::array<const char*, 2> defines{"STEP=2", nullptr};
    curium_program_options options{};
    options.language = CURIUM_LANGUAGE_OPENCL;
    options.defines = defines.data();
    const char* const source =
        "__kernel void add(__global int* x, int n, __global const int* more) { x[get_global_id(0)] += more ? 0 : n * "
        "STEP; }";
    ASSERT_EQ(curium_program_new(source, &options, &program, nullptr), CURIUM_OK);
    ASSERT_EQ(curium_program_kernel(program, "add", &kernel, nullptr), CURIUM_OK);
    const int64_t length = 3;
    ASSERT_EQ(curium_array_from_bytes(CURIUM_INT32, CURIUM_CPU, &length, 1, elements.data(), sizeof elements,
                                      &arguments[0].as.array, nullptr),
              CURIUM_OK);
  }

  void TearDown() override {
    for (const curium_handle handle : {program, kernel, arguments[0].as.array})
      EXPECT_EQ(curium_release(handle, nullptr), CURIUM_OK);
  }

  curium_program program = 0;
  curium_kernel kernel = 0;
  std::array<int32_t, 3> elements{1, 2, 3};
  std::array<curium_value, 3> arguments{
      {{CURIUM_VALUE_ARRAY, {}}, {CURIUM_VALUE_INTEGER, {.integer = 5}}, {CURIUM_VALUE_ARRAY, {}}}};
};

TEST_F(CApiPrograms, AKernelIsDescribedAndCalled) {
  char* text = nullptr;
  ASSERT_EQ(curium_program_describe(program, CURIUM_PROGRAM_KERNEL_NAMES, &text, nullptr), CURIUM_OK);
  EXPECT_EQ(taken(text), "add\n");
  ASSERT_EQ(curium_kernel_signature(kernel, &text, nullptr), CURIUM_OK);
  EXPECT_EQ(taken(text), "add(int*, int, int const*)");
  std::array<int32_t, 3> facts{};
  EXPECT_EQ(curium_kernel_parameter_count(kernel, facts.data(), nullptr), CURIUM_OK);
  EXPECT_EQ(curium_kernel_may_write(kernel, 0, &facts[1], nullptr), CURIUM_OK);
  EXPECT_EQ(curium_kernel_may_write(kernel, 2, &facts[2], nullptr), CURIUM_OK);
  EXPECT_THAT(facts, testing::ElementsAre(3, 1, 0));

  const curium_launch first_two{{1, {2}}, {}, 0};
  EXPECT_EQ(curium_kernel_call(kernel, arguments.data(), 3, nullptr, nullptr), CURIUM_OK);
  EXPECT_EQ(curium_kernel_call(kernel, arguments.data(), 3, &first_two, nullptr), CURIUM_OK);
  EXPECT_EQ(curium_array_read(arguments[0].as.array, elements.data(), sizeof elements, nullptr), CURIUM_OK);
  EXPECT_THAT(elements, testing::ElementsAre(21, 22, 13));
}

TEST_F(CApiPrograms, BadArgumentsAreStatuses) {
  curium_handle none = 0;
  curium_program_options no_language{};
  no_language.language = 2;
  EXPECT_EQ(curium_program_new(nullptr, nullptr, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_program_new("", &no_language, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_program_load(nullptr, nullptr, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_program_load("/no/such.cl", nullptr, &none, nullptr), CURIUM_ERROR_FILE);
  EXPECT_EQ(curium_program_kernel(program, "sub", &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_program_kernel(program, nullptr, &none, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_program_kernel(kernel, "add", &none, nullptr), CURIUM_ERROR_HANDLE);
  EXPECT_EQ(none, 0);

  char* text = nullptr;
  int32_t writes = 0;
  EXPECT_EQ(curium_program_describe(program, 3, &text, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_kernel_may_write(kernel, 3, &writes, nullptr), CURIUM_ERROR_INDEX);

  const curium_launch four_lengths{{4, {}}, {}, 0};
  EXPECT_EQ(curium_kernel_call(kernel, arguments.data(), 3, &four_lengths, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_kernel_call(kernel, arguments.data(), 2, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_kernel_call(kernel, nullptr, 3, nullptr, nullptr), CURIUM_ERROR_ARGUMENT);
  EXPECT_EQ(curium_kernel_call(program, arguments.data(), 3, nullptr, nullptr), CURIUM_ERROR_HANDLE);
  arguments[1].as.integer = INT64_MAX;
  EXPECT_EQ(curium_kernel_call(kernel, arguments.data(), 3, nullptr, nullptr), CURIUM_ERROR_RANGE);
}

}  // namespace
