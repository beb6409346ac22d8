// Has NVRTC compile one kernel of every kind for each generation of card, scheduled by that card's limits.
// It needs no GPU.

#include "backend/cuda/cards.hpp"

#include <future>
#include <set>

#include "backend/cuda/algorithms/merge_sort.hpp"
#include "backend/cuda/algorithms/radix_sort.hpp"
#include "backend/cuda/algorithms/scan.hpp"
#include "backend/cuda/algorithms/sparse_product.hpp"
#include "backend/cuda/codegen/codegen.hpp"
#include "backend/cuda/codegen/small_schedule.hpp"
#include "backend/cuda/compiler/compiler.hpp"
#include "backend/cuda/generic/prebuilt.hpp"
#include "backend/cuda/networks/attention.hpp"
#include "backend/cuda/networks/attention_backward.hpp"
#include "backend/cuda/networks/networks.hpp"
#include "backend/cuda/networks/normalization.hpp"
#include "ir/snippet.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail;
using namespace detail::cuda;

using Sources = std::set<std::string>;

Array stored(const Dims& shape, DType dtype = DType::SFloat) { return ones(shape, dtype, Device::cpu()).evaluate(); }

/// The last kernel of `work`, planned as for a GPU.
Kernel kernel_of(const std::function<void()>& work) {
  Capabilities& capabilities = Engine::of(Device::cpu()).capabilities;
  const Capabilities usual = capabilities;
  capabilities.nests_reductions = capabilities.fuses_sibling_reductions = true;
  Kernel last;
  const KernelWatch watch(Device::cpu(), [&](const Kernel& kernel) { last = kernel; });
  work();
  capabilities = usual;
  return last;
}

Kernel shifted_sum() {
  return kernel_of([] { sum(stored({3, 400'001}, DType::Int8), {{1}}).evaluate(); });
}

/// Counts its points, atomically.
Kernel routine() {
  using Kind = ScalarCode::Instruction::Kind;
  constexpr int none = ScalarCode::Instruction::no_target;
  const ScalarKernel count({.name = "count",
                            .registers = {{DType::Int64}, {DType::SFloat}, {DType::SFloat, 1}},
                            .input_count = 1,
                            .memories = {{DType::SFloat}},
                            .failures = {{ErrorKind::Range, "outside"}},
                            .instructions = {{Kind::AtomicAdd, 1, 0, 0, {0, 2}}, {Kind::Return, none}}});
  return kernel_of([&] { count.for_each_index({8}, std::array<Operand, 1>{stored({8})}); });
}

Kernel snippet() {
  using Role = Snippet::Argument::Role;
  Kernel kernel = kernel_of([] { stored({64}, DType::HFloat).copy().evaluate(); });
  kernel.shape = {64};
  kernel.accesses.assign(2, kernel.output());
  kernel.constants.resize(1);
  kernel.steps = {{.kind = Step::Kind::Load, .dtype = DType::HFloat, .slot = 1}};
  kernel.result = 0;
  Snippet square{.body = "y = x * x"};
  square.name = "square";
  square.arguments = {{"x", 'T', DType::HFloat, Role::Input, 0}, {"y", 'T', DType::HFloat, Role::Output, 0, 0}};
  kernel.snippet = std::make_shared<Snippet>(square);
  return kernel;
}

Sources generated_sources(const Card& card) {
  const Array square = stored({64, 64});
  const Array halves = stored({1 << 20}, DType::BFloat);
  const Kernel map =
      kernel_of([&] { (exp(square) + uniform({64, 64}, 0, 1, DType::SFloat, Device::cpu())).evaluate(); });
  const Kernel columns = kernel_of([&] { evaluate_all(std::array{sum(square, {{0}}), argmax(square, {{0}})}); });
  const Kernel rows = kernel_of([&] { (square / sum(square, {{1}, true})).evaluate(); });

  Sources sources;
  for (const Kernel& kernel :
       {map, columns, rows, shifted_sum(), routine(), snippet(),
        kernel_of([&] { (transpose(square) + square).evaluate(); }),
        kernel_of([&] { (halves * halves + halves).evaluate(); }),
        kernel_of([&] { (square[{all, Range{0, -1, 3}}] + 1).evaluate(); }),
        kernel_of([&] { sum(stored({3, 400'001}, DType::HFloat), {{0}}).evaluate(); }),
        kernel_of([&] { scatter_max(stored({8}), std::array{Index(stored({5}, DType::Int32))}, stored({5})); })})
    sources.insert(generate_source(kernel, schedule_for(kernel, card.limits)));

  const auto small = [](const Kernel& kernel) {
    Schedule schedule = small_schedule_for(kernel).value();
    pad_axes(kernel, schedule);
    return schedule;
  };
  for (const Kernel& kernel : {columns, rows}) sources.insert(generate_source(kernel, small(kernel)));
  sources.insert(generate_joint_source(std::array{map, map}, std::array{small(map), small(map)}));
  return sources;
}

/// All in one source, which compiles sooner than one for each.
std::string builtin_source(const Card& card) {
  const Sort sort{DType::SFloat, DType::Int32, 1, 3};
  const Layout heads = Layout::contiguous({1, 2, 3, 16});
  Attention attention{Attention::Method::ByQuery, DType::BFloat, heads, heads, heads, false, {}, std::nullopt, 1};
  std::vector<BuiltinKernel> kernels{scan_kernel(Reducer::Sum, DType::SFloat, false),
                                     scan_kernel(Reducer::Sum, DType::SFloat, true),
                                     single_pass_scan_kernel(Reducer::Sum, DType::SFloat),
                                     merge_kernel("sort_tiles", sort),
                                     merge_kernel("merge_tiles", sort),
                                     to_keys_kernel(sort),
                                     from_keys_kernel(sort),
                                     {"networks/attention_by_query", "AttentionPass", "merge_splits<BFloat>"},
                                     windows_kernel("take_all_windows", WindowMode::Maxima, DType::HFloat, 8),
                                     windows_kernel("spread_all_windows", WindowMode::Columns, DType::DFloat, 1),
                                     update_kernel(UpdateRule::Adam, DType::SFloat, DType::BFloat)};
  for (const Attention::Method method : {Attention::Method::ByQuery, Attention::Method::ByTile}) {
    attention.method = method;
    if (const auto kernel = attention_kernel(attention, card.architecture)) kernels.push_back(*kernel);
  }
  if (const auto norm = normalization_kernel({DType::HFloat, DType::SFloat, 1, 256, 1e-5, true}))
    kernels.push_back(norm->builtin);
  for (const BuiltinKernel& pass : sparse_product_kernels(DType::SFloat, DType::Int32, 4)) kernels.push_back(pass);

  // One of each template. The build has compiled the generic ones.
  std::set<std::string> templates;
  for (const BuiltinKernel& builtin : prebuilt_kernels()) {
    const bool is_new = templates.insert(builtin.function.substr(0, builtin.function.find('<'))).second;
    if (is_new && !builtin.header.starts_with("generic/")) kernels.push_back(builtin);
  }
  std::string source;
  for (const BuiltinKernel& builtin : kernels) source += builtin.source(entry_name_of(builtin));
  return source;
}

class OnCard : public ::testing::TestWithParam<Card> {};
INSTANTIATE_TEST_SUITE_P(Kernels, OnCard, ::testing::Values(t4, a10, b200, rtx_5090),
                         [](const auto& test) { return message("sm_{}", test.param.architecture); });

// ptxas only warns of launch bounds that the card cannot meet.
TEST_P(OnCard, EveryKindCompilesWithoutWarnings) {
  const Card card = GetParam();
  const auto expect_compiles = [&](const std::string& source) {
    const Compiled compiled = compile(generated_job(source, card.architecture));
    EXPECT_THAT(compiled.image, ::testing::StartsWith("\177ELF"));
    EXPECT_THAT(compiled.log, ::testing::Not(HasSubstr("ptxas"))) << source;
  };
  auto builtins = std::async(std::launch::async, expect_compiles, builtin_source(card));
  for (const std::string& source : generated_sources(card)) expect_compiles(source);
  builtins.get();
}

TEST_P(OnCard, LaunchBoundsAskForAllTheThreadsThatItHas) {
  EXPECT_EQ(schedule_for(shifted_sum(), GetParam().limits).resident_threads, GetParam().limits.threads);
}

TEST(KindsOfKernel, ReachEveryTemplate) {
  std::string text = builtin_source(a10) + interpreter_source() + algorithms_source();
  text += R"(#include "backend/cuda/kernels/old_nvrtc.cuh")";  // which an option brings in
  for (const std::string& source : generated_sources(a10)) text += source;
  // One card alone has these, so BuiltinKernels' tests compile them.
  const Layout heads = Layout::contiguous({1, 2, 3, 16});
  const Attention attention{Attention::Method::ByTile, DType::BFloat, heads, heads, heads, false, {}, std::nullopt, 1};
  if (const auto kernels = attention_backward_kernels(attention, 90)) text += kernels->front().source();
  for (const char* call : {"map_vectors<", "map_spread<", "map_tiles<", "map_rows<", "reduce_rows<", "reduce_columns<",
                           "reduce_short_columns<", "small_map<", "small_reduction<", "Together<", "attend_by_query<"})
    EXPECT_TRUE(text.find(call) != std::string::npos) << call;

  std::vector<EmbeddedHeader> unreached(embedded_headers().begin(), embedded_headers().end());
  const auto reach = [&](const EmbeddedHeader& header) {
    const bool is_included = text.find(message("#include \"{}\"", header.name)) != std::string::npos;
    if (is_included) text += header.text;
    return is_included;
  };
  while (std::erase_if(unreached, reach) > 0) continue;
  for (const EmbeddedHeader& header : unreached)
    EXPECT_THAT(header.name, ::testing::StartsWith("scalar/")) << "add a kernel that uses it";
}

}  // namespace
}  // namespace curium::testing
