// Has NVRTC compile users' snippets over every element type. It needs no GPU.

#include <array>

#include "backend/cuda/cards.hpp"
#include "backend/cuda/codegen/codegen.hpp"
#include "backend/cuda/compiler/compiler.hpp"
#include "ir/snippet.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail;
using Role = Snippet::Argument::Role;

/// One of each role, all of the type `T`. A reduction's last argument is its output.
std::string cubin_of(Snippet snippet, DType dtype, bool reductions) {
  alignas(Element) static std::array<std::byte, 1> memory;
  snippet.name = "test";
  snippet.arguments = {{"x", 'T', dtype, Role::Input, 0}, {"table", 'T', dtype, Role::RawInput, 0, 2}};
  if (!reductions) snippet.arguments.push_back({"spare", 'T', dtype, Role::RawOutput, 0, 2});
  snippet.arguments.push_back({"y", 'T', dtype, Role::Output, 0, 1});

  Kernel kernel;
  kernel.shape = {4, 64};
  kernel.accesses.assign(3, {memory.data(), dtype, 0, {64, 1}});
  kernel.constants.resize(1);
  kernel.steps = {{.kind = Step::Kind::Load, .dtype = dtype, .slot = 1}};
  kernel.snippet = std::make_shared<Snippet>(snippet);
  if (reductions) kernel.reduction = ReduceSpec{Reducer::Sum, 1, true};
  return cuda::compile(cuda::generated_job(cuda::generate_source(kernel, cuda::schedule_for(kernel, h100.limits)), 90))
      .image;
}

TEST(SnippetSource, CompilesForEveryElementType) {
  const Snippet map{.body = "y += x * table[i % table.size()] + T(_ind.size()); spare[i] = y; spare[0] = spare[1]"};
  const Snippet reduction{.body = "x * table[i]", .identity = "0", .merge = "a + b", .finish = "y = a / T(_count)"};
  for (int number = 0; number < dtype_count; ++number) {
    EXPECT_THAT(cubin_of(map, static_cast<DType>(number), false), ::testing::StartsWith("\177ELF"));
    EXPECT_THAT(cubin_of(reduction, static_cast<DType>(number), true), ::testing::StartsWith("\177ELF"));
  }
}

TEST(SnippetSource, TakesComplexFunctionsAndAStateOfItsOwn) {
  const Snippet map{.body = "y = pow(conj(x), 2) * 2.0 - exp(x) / abs(x) + complex<float>(x.imag(), M_PI) // done"};
  const Snippet reduction{.preamble = "struct Three { float a, b, c; };",
                          .body = "Three{x, NAN, INFINITY}",
                          .state_type = "Three",
                          .identity = "Three{}",
                          .merge = "a.a > b.a ? a : b",
                          .finish = "y = a.a"};
  EXPECT_THAT(cubin_of(map, DType::DComplex, false), ::testing::StartsWith("\177ELF"));
  EXPECT_THAT(cubin_of(reduction, DType::SFloat, true), ::testing::StartsWith("\177ELF"));
}

TEST(SnippetSource, AnErrorHasThePartAndItsOwnLine) {
  EXPECT_THAT([] { cubin_of({.body = "y = x;\ny += missing;"}, DType::SFloat, false); },
              ThrowsMessage<CompileError>(HasSubstr("test (operation)(2)")));
}

}  // namespace
}  // namespace curium::testing
