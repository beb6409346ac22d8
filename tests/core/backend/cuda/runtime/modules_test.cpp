#include "backend/cuda/runtime/modules.hpp"

#include "backend/cuda/codegen/codegen.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

using namespace detail::cuda;

class LoadedKernels : public DeviceTest {};
INSTANTIATE_TEST_SUITE_P(On, LoadedKernels, ::testing::Values("cuda"), [](const auto& test) { return test.param; });

TEST_P(LoadedKernels, ThoseUnusedTheLongestMakeRoomAndAreLoadedAgain) {
  const Context context(device().index());
  const Driver& functions = context.bind();
  Modules modules(context, 4);
  const Array total = zeros({1}, DType::Int32, device());
  void* address = export_data(total);
  std::vector<int> loads;

  for (const int term : {1, 2, 3, 4, 1, 5, 1, 4, 2}) {
    const std::string key = std::to_string(term);
    CUfunction function = modules.find(key);
    if (function == nullptr) {
      loads.push_back(term);
      constexpr std::string_view adder = R"(extern "C" __global__ void {}(int* total) {{ *total += {}; }})";
      function = modules.require(key, [&] { return detail::message(adder, kernel_name, term); });
    }
    void* parameter = static_cast<void*>(&address);
    check(functions.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, &parameter, nullptr), "launch a kernel");
  }

  EXPECT_THAT(loads, ElementsAre(1, 2, 3, 4, 5, 2));
  EXPECT_THAT(values(total), ElementsAre(23));
}

}  // namespace
}  // namespace curium::testing
