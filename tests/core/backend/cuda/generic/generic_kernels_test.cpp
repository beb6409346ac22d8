// The generic kernels, the small ones and the tuned ones must give the same bits.
#include <cmath>
#include <limits>

#include "device/kernel_choice.hpp"
#include "support/testing.hpp"
#include "types/op_rules.hpp"

namespace curium::testing {
namespace {

using namespace detail;

using Program = std::function<std::vector<Array>()>;

class GenericKernels : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override { require_device("cuda"); }
  void TearDown() override { kernel_choice() = usual_; }

  static DType dtype() { return static_cast<DType>(GetParam()); }
  static bool is_ordered() { return is_integer(dtype()) || is_float(dtype()); }

  /// They differ in magnitude, so that any other order of summation shows.
  static Array sample(const Dims& shape, double phase = 0) {
    const Array counts = seq(shape, phase, 1, DType::DFloat, Device::cpu());
    const Array reals = is_inexact(dtype()) ? sin(counts * 0.7) * exp2(counts * 13 % 9) : rint(sin(counts * 0.7) * 99);
    const Array elements = is_complex(dtype()) ? make_complex(reals, cos(counts)) : reals;
    return elements.cast(dtype()).to(Device::cuda());
  }

  static Array edge_values(std::int64_t turn) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const std::vector<double> edges{0.0,    -0.0,  1,    -1,     0.5, 2,        8,         1e-40,
                                    1e-310, 65504, 1e30, -1e300, 1e9, infinity, -infinity, NAN};
    const Array listed = from_bytes(std::as_bytes(std::span(edges)), {std::ssize(edges)}, DType::DFloat, Device::cpu());
    return concatenate({roll(listed, turn, 0).cast(dtype()).to(Device::cuda()), sample({300}, 5.0 * turn)}, 0)
        .evaluate();
  }

  /// The sign and the payload of a NaN are the compiler's to choose.
  static std::vector<std::byte> bits_of(const Array& result) {
    const Array host = result.to(Device::cpu());
    const Array plain = is_inexact(host.dtype()) ? where(is_nan(host), NAN, host) : host;
    std::vector<std::byte> bytes(plain.size() * size_of(plain.dtype()));
    plain.read(bytes);
    return bytes;
  }

  /// The results are evaluated together, or else one by one.
  static void expect_same_bits(const Program& program, bool together = false) {
    std::vector<std::vector<std::byte>> expected;
    for (const KernelChoice choice : {KernelChoice::Generic, KernelChoice::Compiled, KernelChoice::Tuned}) {
      kernel_choice() = choice;
      const std::int64_t compiles = stats().compiles;
      const std::vector<Array> results = program();
      if (together) evaluate_all(results);
      for (std::size_t index = 0; index < results.size(); ++index) {
        if (choice == KernelChoice::Generic) expected.push_back(bits_of(results[index]));
        EXPECT_TRUE(bits_of(results[index]) == expected[index])
            << "result " << index << " of shape " << to_string(results[index].shape()) << ", choice "
            << static_cast<int>(choice);
      }
      if (choice == KernelChoice::Generic) {
        EXPECT_EQ(stats().compiles, compiles);
      }
    }
  }

 private:
  KernelChoice usual_ = kernel_choice();
};

INSTANTIATE_TEST_SUITE_P(OnCuda, GenericKernels, ::testing::Range(0, dtype_count),
                         [](const auto& test) { return std::string(to_string(static_cast<DType>(test.param))); });

TEST_P(GenericKernels, EveryOperationAndCast) {
  const std::array operands{edge_values(0), edge_values(3)};
  const Array divisors = is_integer(dtype()) ? (operands[1] | 1).evaluate() : operands[1];
  expect_same_bits(
      [&] {
        std::vector<Array> results;
        for (const OpRule& rule : op_rules) {
          if (!accepts(rule.domain, dtype())) continue;
          std::vector<Operand> inputs{divisors, divisors[{reversed}], operands[0]};
          if (rule.op != Op::Reciprocal && rule.op != Op::Power)
            inputs[0] = is_mask(rule.op, 0) ? operands[0] == 1 : operands[0];
          results.push_back(apply_op(rule.op, std::span(inputs).first(rule.arity)));
        }
        for (int number = 0; number < dtype_count; ++number) {
          const auto to = static_cast<DType>(number);
          if (is_complex(to) || !is_complex(dtype())) results.push_back(operands[0].cast(to));
        }
        return results;
      },
      true);
}

TEST_P(GenericKernels, SumsOfEverySplit) {
  for (const Dims& shape :
       {Dims{1, 70'001}, Dims{70'001, 3}, Dims{37, 1001}, Dims{3000, 67}, Dims{5, 7}, Dims{400'003, 2}}) {
    const Array matrix = sample(shape);
    // Their results are not rounded to the elements' type, which would hide the order.
    const DType wide = is_float(dtype()) ? DType::DFloat : dtype();
    expect_same_bits([&] {
      return std::vector{sum(matrix, {.as_number = true}), sum(matrix, {.axes = {0}}),
                         sum(matrix.cast(wide), {.axes = {1}})};
    });
  }
}

TEST_P(GenericKernels, EveryReduction) {
  if (dtype() == DType::Bit)
    return expect_same_bits([] { return std::vector{all_of(edge_values(0)), any_of(edge_values(0))}; });
  const Array matrix = reshape(edge_values(0), {4, 79});
  expect_same_bits(
      [&] {
        std::vector<Array> results;
        for (const Reduction reduction :
             {Reduction::Prod, Reduction::Mean, Reduction::Var, Reduction::Min, Reduction::ArgMax}) {
          if (reduction < Reduction::Min || is_ordered()) results.push_back(reduce(reduction, matrix, {.axes = {1}}));
        }
        if (is_float(dtype())) results.push_back(kahan_sum(matrix, {.axes = {1}}));
        if (is_float(dtype())) results.push_back(argmin(matrix, {.axes = {0}, .nan = true}));
        return results;
      },
      true);
}

TEST_P(GenericKernels, NestedReductions) {
  const DType number = dtype() == DType::Bit ? DType::Int8 : dtype();
  for (const std::int64_t length : {3, 21, 1001}) {
    const Array rows = sample({37, length}).cast(number).evaluate();
    expect_same_bits([&] {
      return std::vector{rows - sum(rows * sum(rows, {.axes = {1}, .keepdims = true}), {.axes = {1}, .keepdims = true}),
                         sum(sum(rows[{all, new_axis, all}] * rows, {.axes = {2}}), {.axes = {1}})};
    });
  }
}

TEST_P(GenericKernels, PairsAndBroadcastProducts) {
  const DType number = dtype() == DType::Bit ? DType::Int8 : dtype();
  for (const auto& [count, length] : {std::pair{701, 3}, {9001, 2}, {1500, 4}}) {
    const Array points = sample({count, length}).cast(number).evaluate();
    expect_same_bits([&] {
      const Array apart = points[{new_axis, Range{0, 699}, all}] - points[{all, new_axis, all}];
      return std::vector{sum(apart * sum(apart * apart, {.axes = {2}, .keepdims = true}), {.axes = {1}})};
    });
  }
  for (const std::int64_t columns : {1005, 1024}) {
    const Array left = sample({67, 300}).cast(number).evaluate();
    const Array right = sample({300, columns}).cast(number).evaluate();
    expect_same_bits([&] { return std::vector{sum(left[{all, all, new_axis}] * right, {.axes = {1}})}; });
  }
}

TEST_P(GenericKernels, ScansSortsAndIndexing) {
  if (dtype() == DType::Bit) return expect_same_bits([] { return std::vector{nonzero(sample({70'001}))}; });
  const Array line = sample({70'001});
  const Array matrix = sample({300, 37});
  const Array rows = (seq({500}, 0, 7, DType::Int32, Device::cuda()) % 300).evaluate();
  expect_same_bits([&] {
    const Array totals = matrix.copy();
    scatter_add(totals, {rows, all}, matrix[{rows, all}]);
    std::vector results{scan(Reduction::Sum, line), scan(Reduction::Sum, matrix, {.axes = {0}}),
                        scan(Reduction::Prod, matrix, {.axes = {1}}), totals};
    if (!is_ordered()) return results;
    scatter_max(totals, std::array<Index, 2>{rows, all}, 3);
    results.insert(results.end(), {cummax(matrix, {.axes = {0}}), sort(edge_values(0)), argsort(edge_values(0)),
                                   argsort(line), sort(matrix, {1})});
    return results;
  });
}

}  // namespace
}  // namespace curium::testing
