#include "support/testing.hpp"

namespace curium::testing {
namespace {

CURIUM_DEVICE_SUITE(ScalarKernels);

using Step = ScalarCode::Instruction::Kind;
constexpr int no_target = ScalarCode::Instruction::no_target;

/// Counts how often an Int64 can be halved, and fails for a negative one.
ScalarCode halvings() {
  enum : std::uint8_t { Number, Count, Test, Zero, One };
  const auto apply = [](Op op, int target, int first, int second) {
    return ScalarCode::Instruction{Step::Apply, target, static_cast<int>(op), 0, {first, second}};
  };
  return {.name = "halvings",
          .registers = {{DType::Int64}, {DType::Int64}, {DType::Bit}, {DType::Int64, 0}, {DType::Int64, 1}},
          .input_count = 1,
          .results = {DType::Int64},
          .failures = {{ErrorKind::Range, "", " is negative"}},
          .instructions = {apply(Op::Less, Test, Number, Zero),
                           {Step::Check, no_target, 0, 0, {Test, Number}},
                           {Step::Convert, Count, 0, 0, {Zero}},
                           {Step::Jump, no_target, 1},
                           apply(Op::Greater, Test, Number, One),
                           {Step::Branch, no_target, 2, 3, {Test}},
                           apply(Op::ShiftRight, Number, Number, One),
                           apply(Op::Add, Count, Count, One),
                           {Step::Jump, no_target, 1},
                           {Step::Return, no_target, 0, 0, {Count}}}};
}

TEST_P(ScalarKernels, LoopAndFuse) {
  const Array numbers = counting({200'000}, DType::Int64);
  const Array counts = ScalarKernel(halvings()).map(std::array<Operand, 1>{numbers + 1}).front() * 10;
  EXPECT_EQ(growth([&] { counts.evaluate(); }).launches, 1);
  EXPECT_THAT(values(counts[{Range{0, 4}}]), ElementsAre(0, 10, 10, 20, 20));
  EXPECT_EQ(counts[{-1}].item<int>(), 170);
}

TEST_P(ScalarKernels, ThrowOrMarkAFailure) {
  const std::array<Operand, 1> numbers{counting({4}, DType::Int64) * 2 - 1};
  EXPECT_THAT([&] { values(ScalarKernel(halvings()).map(numbers).front()); },
              ThrowsMessage<RangeError>(HasSubstr("-1 is negative")));

  ScalarCode marking = halvings();
  marking.marks_failures = true;
  const std::vector<Array> results = ScalarKernel(marking).map(numbers);
  EXPECT_THAT(values(results[0]), ElementsAre(0, 0, 1, 2));
  EXPECT_THAT(values(results[1]), ElementsAre(1, 0, 0, 0));
}

TEST(ScalarCodeChecks, RefuseWhatIsIllFormed) {
  const std::vector<std::pair<const char*, std::function<void(ScalarCode&)>>> faults{
      {"no end", [](auto& code) { code.instructions.resize(1, code.instructions.front()); }},
      {"no block", [](auto& code) { code.instructions[3].subject = 4; }},
      {"no register", [](auto& code) { code.instructions[0].operands[0] = 5; }},
      {"no variable", [](auto& code) { code.instructions[2].target = 3; }},
      {"wrong type", [](auto& code) { code.instructions[0].target = 1; }},
      {"wrong operands", [](auto& code) { code.results = {DType::DFloat}; }},
      {"no failure", [](auto& code) { code.failures.clear(); }},
      {"no memory", [](auto& code) { code.instructions[2].kind = Step::Load; }},
      {"unknown", [](auto& code) { code.instructions[0].subject = -1; }},
  };
  for (const auto& [fault, spoil] : faults) {
    ScalarCode code = halvings();
    spoil(code);
    EXPECT_THAT([&] { ScalarKernel{code}; }, ThrowsMessage<ArgumentError>(HasSubstr(fault)));
  }
}

}  // namespace
}  // namespace curium::testing
