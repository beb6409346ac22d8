// Runs programs on the CPU, and has NVRTC compile what the GPU would have been given. It needs no GPU.

#include "backend/cuda/codegen/codegen.hpp"

#include <future>
#include <map>

#include "array/view.hpp"
#include "backend/cuda/cards.hpp"
#include "backend/cuda/codegen/small_schedule.hpp"
#include "backend/cuda/compiler/compiler.hpp"
#include "graph/engine_guard.hpp"
#include "graph/plan.hpp"
#include "ir/loop_nest.hpp"
#include "support/testing.hpp"
#include "types/op_rules.hpp"

namespace curium::testing {
namespace {

using namespace detail;

class Codegen : public ::testing::Test {
 protected:
  static Array stored(const Dims& shape, DType dtype) { return ones(shape, dtype, Device::cpu()).evaluate(); }

  void add(const Kernel& kernel) {
    std::optional<cuda::Schedule> small = cuda::small_schedule_for(kernel);
    if (small) cuda::pad_axes(kernel, *small);
    const cuda::Schedule schedule = is_for_any_length && small ? *small : cuda::schedule_for(kernel, h100.limits);
    std::string key;
    cuda::write_key(kernel, schedule, key);
    const std::string source = cuda::generate_source(kernel, schedule);
    EXPECT_EQ(sources.try_emplace(key, source).first->second, source) << "two kernels share a key";
  }

  void expect_all_compile(int architecture = 90) {
    ASSERT_FALSE(sources.empty());
    const auto compile_half = [&](std::size_t parity) {
      std::size_t index = 0;
      for (const auto& [key, source] : sources) {
        if (index++ % 2 == parity) {
          EXPECT_THAT(cuda::compile(cuda::generated_job(source, architecture)).image, ::testing::StartsWith("\177ELF"))
              << source;
        }
      }
    };
    auto other_half = std::async(std::launch::async, compile_half, 1);
    compile_half(0);
    other_half.get();
  }

  bool is_for_any_length = false;
  std::map<std::string, std::string> sources;
  KernelWatch watch{Device::cpu(), [this](const Kernel& kernel) { add(kernel); }};
};

std::vector<DType> all_dtypes() {
  std::vector<DType> dtypes;
  dtypes.reserve(dtype_count);
  for (int number = 0; number < dtype_count; ++number) dtypes.push_back(static_cast<DType>(number));
  return dtypes;
}

TEST_F(Codegen, EveryOperationOnEveryTypeThatHasIt) {
  for (const DType dtype : all_dtypes()) {
    const Array operand = stored({64}, dtype);
    Array total = stored({64}, DType::DComplex);
    for (const OpRule& rule : op_rules) {
      if (!accepts(rule.domain, dtype)) continue;
      std::vector<Operand> operands(rule.arity, operand);
      if (is_mask(rule.op, 0)) operands[0] = operand == 1;
      total = total + apply_op(rule.op, operands);
    }
    total.evaluate();
  }
  expect_all_compile();
}

TEST_F(Codegen, ALongChainOfIntegerStepsThatEachReadTheLastTwice) {
  for (const DType dtype : {DType::Int8, DType::Int64}) {
    Array value = seq({3, 5}, 0, 1, dtype, Device::cpu());
    for (int step = 0; step < 60; ++step) value = value * value;
    value.evaluate();
  }
  expect_all_compile();
}

TEST_F(Codegen, SmallKernelsHaveOneSourceForEveryLength) {
  is_for_any_length = true;
  const auto run = [&](std::int64_t rows, std::int64_t columns) {
    const Array table = stored({40, 5000}, DType::SFloat);
    const Array part = table[{Range{0, rows - 1}, Range{1, columns}}];
    (part + stored({columns}, DType::HFloat)).evaluate();
    sum(part, {.axes = {1}}).evaluate();
    argmax(part, {.axes = {0}}).evaluate();
  };
  run(3, 7);
  const std::size_t count = sources.size();
  for (const std::int64_t rows : {2, 8, 37}) {
    for (const std::int64_t columns : {2, 16, 129, 4999}) run(rows, columns);
  }
  EXPECT_EQ(sources.size(), count);
  expect_all_compile();
}

TEST_F(Codegen, SmallKernelsNestReductionsAndJoinSiblings) {
  is_for_any_length = true;
  Capabilities& capabilities = Engine::of(Device::cpu()).capabilities;
  const Capabilities usual = capabilities;
  capabilities.nests_reductions = capabilities.fuses_sibling_reductions = true;
  const Array points = stored({50, 3}, DType::SFloat);
  (points / sum(points, {.axes = {1}, .keepdims = true})).evaluate();
  argmin(sum(square(points[{all, new_axis, all}] - points), {.axes = {2}}), {.axes = {1}}).evaluate();
  evaluate_all(std::array{sum(points, {.axes = {0}}), argmax(points, {.axes = {0}})});
  capabilities = usual;
  for (const char* part : {"Inner0, true>", "Inner0, false>", "Together<"})
    EXPECT_THAT(sources, ::testing::Contains(::testing::Pair(::testing::_, HasSubstr(part))));
  expect_all_compile();
}

TEST_F(Codegen, EveryCast) {
  for (const DType from : all_dtypes()) {
    const Array source = stored({64}, from);
    Array total = stored({64}, DType::DComplex);
    for (const DType to : all_dtypes()) {
      if (is_complex(to) || !is_complex(from)) total = total + source.cast(to);
    }
    total.evaluate();
  }
  expect_all_compile();
}

TEST_F(Codegen, EveryReductionOnEveryTypeThatHasIt) {
  for (const DType dtype : all_dtypes()) {
    const Array array = stored({16, 16}, dtype);
    for (int number = 0; number <= static_cast<int>(Reduction::ArgMax); ++number) {
      const auto reduction = static_cast<Reduction>(number);
      if (is_complex(dtype) ? reduction > Reduction::Mean : dtype == DType::Bit && reduction == Reduction::Prod)
        continue;
      for (const bool nan : {false, true}) reduce(reduction, array, {.axes = {nan ? 0 : 1}, .nan = nan}).evaluate();
    }
  }
  expect_all_compile();
}

TEST_F(Codegen, EveryShapeOfMapAndReduction) {
  for (const DType dtype : {DType::Int8, DType::SFloat, DType::DComplex}) {
    const Array cube = stored({6, 16, 32}, dtype);
    const Array row = stored({32}, dtype);
    const Array unaligned = cube[{all, Range{1, -2}, Range{1, -2}}];
    for (const Array& array : {cube + row, cube * cube[{all, all, Range{0, 0}}], unaligned, transpose(cube) + 1,
                               flatten(transpose(cube)), seq({6, 16, 32}, 0, 1, dtype, Device::cpu())}) {
      for (const Dims& axes : {Dims{}, Dims{0}, Dims{-1}}) sum(array + 1, {axes}).evaluate();
      array.copy().evaluate();
    }
    for (const std::int64_t side : {33, 64})
      (stored({2, side, side}, dtype) + transpose(stored({side, side}, dtype))).evaluate();
    unaligned.assign(1);
    flatten(transpose(cube)).assign(flatten(cube));
  }
  for (const DType dtype : {DType::Int32, DType::UInt64}) {
    const Array table = stored({8, 8}, dtype);
    scatter_add(table, {stored({5}, DType::Int32), all}, table[{stored({5}, DType::Int8), all}]);
  }
  for (const DType dtype : {DType::Int8, DType::UInt64, DType::HFloat, DType::DComplex}) {
    any_of(uniform({64}, 0, 9, dtype, Device::cpu()) == 1).evaluate();
    transpose(uniform({8, 8}, 0, 9, dtype, Device::cpu())).copy().evaluate();
  }
  kahan_sum(stored({64}, DType::SFloat)).evaluate();
  expect_all_compile();
}

TEST_F(Codegen, OddSizesAndUnalignedSlices) {
  for (const DType dtype : {DType::Int8, DType::SFloat}) {
    for (const Dims& shape : {Dims{1 << 19, 3}, Dims{7, 4099}}) {
      const Array matrix = stored(shape, dtype);
      for (const std::int64_t axis : {0, 1}) {
        sum(matrix, {{axis}}).evaluate();
        argmax(matrix[{all, Range{1, -1}}], {{axis}}).evaluate();
      }
      (matrix + matrix[{0, reversed}]).evaluate();
    }
  }
  expect_all_compile();
}

TEST_F(Codegen, LargeKernelsHaveVariantsThatSuitTheirLengths) {
  const auto expect_source_of = [&](const Array& result, const char* part) {
    result.evaluate();
    EXPECT_THAT(sources, ::testing::Contains(::testing::Pair(::testing::_, HasSubstr(part))));
  };
  const Array bytes = stored({11'000, 101}, DType::Int8);
  const Array doubles = stored({1024, 1030}, DType::DFloat);
  expect_source_of(bytes + bytes[{0, all}] + 1, "load_in_two");
  expect_source_of(sum(bytes - bytes[{0, all}], {{0}}), "__launch_bounds__(256, 4)");
  expect_source_of(sum(bytes, {{1}}), "UnrollFit::One");
  expect_source_of(sum(stored({1024, 1024}, DType::SFloat), {{1}}), "UnrollFit::Even");
  expect_source_of(sum(stored({3, 400'001}, DType::HFloat), {{0}}), "reduce_short_columns");
  expect_source_of(transpose(stored({400'000, 3}, DType::HFloat)) + 1, "tile_rows = 4,");
  expect_source_of(doubles[{all, Range{1, -2}}] + 1, "line_axis = 1");
  expect_source_of(sum(stored({3, 400'001}, DType::Int8), {{1}}), "__launch_bounds__(256, 8)");
  expect_all_compile();
}

TEST_F(Codegen, OnlyPaddedMemoryIsLoadedInWholeUnits) {
  const Array vector = stored({99}, DType::Int8);
  const auto shifts = [&] {
    sources.clear();
    (vector[{Range{1, -1}}] + vector[{Range{1, -1}}][{reversed}]).evaluate();
    const std::string& source = sources.begin()->second;
    return source.find("LoadPattern::Shifted") != std::string::npos ||
           source.find("LoadPattern::Reversed") != std::string::npos;
  };
  EXPECT_TRUE(shifts());
  export_elements(vector, std::nullopt);
  EXPECT_FALSE(shifts());
}

TEST_F(Codegen, ExtraOutputsExtremesRowGathersAndPackedHalves) {
  for (const DType dtype : {DType::Int32, DType::UInt64, DType::SFloat, DType::DFloat}) {
    const std::array indices{Index(stored({5}, DType::Int32))};
    scatter_min(stored({8}, dtype), indices, stored({5}, dtype));
    scatter_max(stored({8}, dtype), indices, stored({5}, dtype));
  }
  for (const DType dtype : {DType::HFloat, DType::BFloat}) {
    const Array x = stored({1 << 20}, dtype);
    evaluate_all(std::array{(tanh(x * x * 0.3 + x) + 1) * x, x - 1 > x});
    reshape(x, {1024, 1024})[{stored({1024}, DType::Int32), all}].copy().evaluate();
    const Array part = x[{Range{1, 100}}];
    const Array sum = part + 1;
    part.assign(sum);
  }
  for (const int architecture : {75, 90}) expect_all_compile(architecture);
}

TEST_F(Codegen, SiblingReductions) {
  const KernelWatch with_siblings(Device::cpu(), [this](Kernel kernel) {
    if (!kernel.reduction) return;
    for (const Reducer reducer : {Reducer::Max, Reducer::ArgMin}) {
      kernel.siblings.push_back({reducer, 0, static_cast<std::uint16_t>(kernel.accesses.size())});
      kernel.accesses.push_back(kernel.output());
    }
    add(kernel);
  });
  const Array matrix = stored({32, 32}, DType::SFloat);
  for (const std::int64_t axis : {0, 1}) sum(matrix * matrix, {{axis}}).evaluate();
  for (const auto& [key, source] : sources)
    EXPECT_EQ(source.find("Together<") == std::string::npos, source.find("reduce_") == std::string::npos);
  expect_all_compile();
}

TEST_F(Codegen, WideIndicesOnTheOldestAndNewestArchitectures) {
  const KernelWatch stretched(Device::cpu(), [this](Kernel kernel) {
    kernel.shape[0] <<= 32;
    add(kernel);
  });
  const Array matrix = stored({32, 32}, DType::HFloat);
  (transpose(matrix) + matrix.cast(DType::BFloat)).evaluate();
  argmax(matrix, {{0}}).evaluate();
  sum(matrix, {{1}}).evaluate();
  for (const auto& [key, source] : sources) EXPECT_THAT(source, HasSubstr("Index = i64"));
  expect_all_compile(75);
  expect_all_compile(120);
}

TEST_F(Codegen, ReductionsInsideAnotherKernel) {
  // The CPU runs no such kernel, so they are only planned.
  const auto plan = [this](const Array& result, Nesting::Mode mode, std::size_t inner_reductions) {
    const EngineGuard guard(engine_of(result));
    const NodePtr node = node_view(result).node;
    const bool reductions = mode == Nesting::Mode::PerPoint;
    Kernel kernel = Plan(reductions ? node->operands[0] : whole(node), mode).kernel();
    if (reductions) kernel.reduction = node->reduction;
    EXPECT_EQ(kernel.inner_reductions.size(), inner_reductions);
    collapse_axes(kernel);
    add(kernel);
  };
  for (const DType dtype : {DType::Int8, DType::SComplex}) {
    const Array rows = stored({3, 5, dtype == DType::Int8 ? 1001 : 64}, dtype);
    const Array centred = rows - mean(rows, {{2}, true});
    plan(centred / sqrt(sum(centred * centred, {{2}, true})), Nesting::Mode::PerRow, 2);
    plan(sum(centred * centred, {{2}}), Nesting::Mode::PerRow, 2);
    plan(argmin(sum(abs(stored({9, 1, 32}, dtype) - stored({8, 32}, dtype)), {{2}}), {{1}}), Nesting::Mode::PerPoint,
         1);
  }
  expect_all_compile();
}

TEST_F(Codegen, ScalarsAndSizesMakeNoNewKernels) {
  for (int size = 2; size < 1000; ++size) (stored({size}, DType::SFloat) * size).evaluate();
  EXPECT_EQ(sources.size(), 2) << "the fill and the product";
}

TEST_F(Codegen, ALeapfrogLoopWithoutReadsSettlesOnAFewKernels) {
  Array position = stored({256}, DType::DFloat);
  Array velocity = stored({256}, DType::DFloat);
  std::size_t early = 0;
  for (int step = 0; step < 1000; ++step) {
    velocity = velocity - sin(position) * 0.01;
    position = position + velocity * 0.01;
    if (step == 100) early = sources.size();
  }
  EXPECT_EQ(sources.size(), early);
  EXPECT_LE(early, 6);
}

TEST(Compiler, ReportsWhatNvrtcSays) {
  EXPECT_THAT([] { cuda::compile(cuda::generated_job("this is no program", 90)); },
              ThrowsMessage<CompileError>(HasSubstr("kernel.cu(1)")));
}

TEST(Compiler, RefusesAnArchitectureThatItLacks) {
  EXPECT_NO_THROW(cuda::check_compiler(90));
  EXPECT_THAT([] { cuda::check_compiler(61); }, ThrowsMessage<DeviceError>(HasSubstr("newer card")));
}

}  // namespace
}  // namespace curium::testing
