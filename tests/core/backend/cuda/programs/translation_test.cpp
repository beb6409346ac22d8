// Users' CUDA C++, as far as it goes without a GPU.

#include "backend/cuda/programs/translation.hpp"

#include <unistd.h>

#include <array>
#include <fstream>

#include "backend/cuda/programs/signatures.hpp"
#include "support/message.hpp"
#include "support/testing.hpp"

namespace curium::testing {
namespace {

namespace fs = std::filesystem;
using namespace detail;
using namespace detail::cuda;
using ::testing::FieldsAre;
using ::testing::Optional;

constexpr int architecture = 75;

Source source_of(std::string text) { return {std::move(text), "program.cu"}; }

/// Each parameter as "type: what it takes".
std::vector<std::string> summaries(const std::vector<Parameter>& parameters) {
  constexpr std::array kinds{"number", "pointer", "record", "local", "unknown"};
  std::vector<std::string> lines;
  lines.reserve(parameters.size());
  for (const Parameter& each : parameters) {
    lines.push_back(message("{}: {} of {} in {}{}", each.type, kinds.at(static_cast<int>(each.kind)),
                            each.element ? to_string(*each.element) : "any", each.size,
                            each.may_write() ? ", written" : ""));
  }
  return lines;
}

TEST(Translation, TheCompilerGivesTheSignatureOfAnExternCKernel) {
  Source source = source_of(R"(
    #include <cstdint>
    #include <math.h>
    #include <stdio.h>
    enum class Mode : uint8_t { A };
    template <class A, int B> struct Pair { A a[B]; };
    extern "C" __global__ void all(T a, const T* __restrict__ x, volatile std::int64_t* y, float (*rows)[4], Mode mode,
                                   float3 v, const double2* z, Pair<short, 3> pair, Pair<int, 1>* pairs, bool flag) {}
    extern "C" __global__ void none() { printf("%f", INFINITY + NAN + M_PI); }
  )");
  source.defines = {"T=float"};
  const auto signatures = probe(source, architecture, {"all", "none"});
  EXPECT_THAT(summaries(signatures.at(0)),
              ElementsAre("float: number of SFloat in 4", "float const*: pointer of SFloat in 8",
                          "long long volatile*: pointer of Int64 in 8, written",
                          "float (*) [4]: pointer of SFloat in 8, written", "Mode: number of UInt8 in 1",
                          "float3: record of SFloat in 12", "double2 const*: pointer of DFloat in 8",
                          "Pair<short, 3>: record of any in 6", "Pair<int, 1>*: pointer of any in 8, written",
                          "bool: number of Bit in 1"));
  EXPECT_EQ(signatures[0][6].alternative, DType::DComplex);
  EXPECT_EQ(signatures[0][6].alignment, 16);
  EXPECT_THAT(signatures.at(1), ElementsAre());
}

TEST(Translation, ATemplateIsInstantiatedOnCcclsTypes) {
  const Instance instance = instantiate(source_of(R"(
    #include <stdint.h>
    #include <float.h>
    #include <limits.h>
    #include <cuda/std/complex>
    template <class T> __global__ void scale(T* x, typename T::value_type by) { *x *= by * FLT_EPSILON * INT_MAX; }
  )"),
                                        architecture, "scale<cuda::std::complex<float>>");
  EXPECT_THAT(instance.image, HasSubstr(instance.symbol));
  EXPECT_THAT(summaries(instance.parameters),
              ElementsAre(::testing::EndsWith("complex<float>*: pointer of SComplex in 8, written"),
                          "float: number of SFloat in 4"));
}

TEST(Translation, AnErrorHasTheUsersLine) {
  const Source source = source_of("template <int N>\n__global__ void k() {\n  static_assert(N > 0, \"small\");\n}");
  EXPECT_THAT([&] { instantiate(source, architecture, "k<0>"); },
              ThrowsMessage<CompileError>(::testing::ContainsRegex(R"(program.cu\(3\): error.*small)")));
  EXPECT_THAT([&] { translate(source_of("\n__global__ void k() { missing; }"), architecture); },
              ThrowsMessage<CompileError>(::testing::ContainsRegex(R"(program.cu\(2\): error.*missing)")));
}

TEST(Signatures, ASymbolGivesWhatItCan) {
  EXPECT_THAT(declaration_of("f"), FieldsAre("f", std::nullopt));
  EXPECT_THAT(declaration_of("_Z1fv"), FieldsAre("f", Optional(ElementsAre())));
  EXPECT_THAT(declaration_of("_ZN12_GLOBAL__N_11a1fEPFviiE"),
              FieldsAre("a::f", Optional(ElementsAre("void (*)(int, int)"))));
  EXPECT_THAT(declaration_of("_Z1sIfLi2EEvPT_i"), FieldsAre("s<float, 2>", Optional(ElementsAre("float*", "int"))));
}

TEST(Signatures, PtxTellsFloatsFromIntegers) {
  Source source = source_of(R"(extern "C" __global__ void k2(int) {}
                               extern "C" __global__ void k(float* a, float b, int c, float2 d) {})");
  source.options = {"-arch=compute_75"};
  const std::array<std::size_t, 4> sizes{8, 4, 4, 8};
  EXPECT_THAT(summaries(parameters_of("k", sizes, translate(source, architecture).image)),
              ElementsAre("8 bytes: unknown of UInt64 in 8, written", "float: number of SFloat in 4",
                          "4 bytes: unknown of UInt64 in 4", "8 bytes: unknown of any in 8, written"));
}

class Headers : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root); }

  void write(const fs::path& name, const std::string& text) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }

  /// Whether the source, which ends in a kernel that is called NAME, compiles to one of that name.
  bool names_kernel(const std::string& head, const std::string& name, std::vector<std::string> options = {}) const {
    const Source source{head + "\n__global__ void NAME() {}",
                        root / "main.cu",
                        std::move(options),
                        {},
                        {root / "first", root / "second"}};
    return translate(source, architecture).image.find(name) != std::string::npos;
  }

  const fs::path root = ::testing::TempDir() + "curium headers " + std::to_string(getpid());
};

TEST_F(Headers, AChangeIsSeenHoweverTheHeaderIsReached) {
  write("second/outer.h", "#pragma once\n#include <outer.h>\n  #  include \"../deep/name.h\"");
  for (const std::string name : {"before", "after"}) {
    write("deep/name.h", "#define NAME " + name);
    EXPECT_TRUE(names_kernel("#include <outer.h>", name));
    EXPECT_TRUE(names_kernel("#include \"deep/name.h\"", name));
    EXPECT_TRUE(names_kernel("#define HEADER <outer.h>\n#include HEADER", name));
    EXPECT_TRUE(names_kernel("#include <name.h>", name, {"-I", root / "deep"}));
    EXPECT_TRUE(names_kernel("", name, {"--pre-include=outer.h"}));
  }
}

TEST_F(Headers, ANewHeaderIsSeen) {
  const std::string optional = "#if __has_include(<extra.h>)\n#define NAME extended\n#endif";
  write("second/name.h", "#define NAME hidden");
  EXPECT_TRUE(names_kernel("#include <name.h>", "hidden"));
  EXPECT_FALSE(names_kernel(optional, "extended"));
  write("first/name.h", "#define NAME hiding");
  write("first/extra.h", "");
  EXPECT_TRUE(names_kernel("#include <name.h>", "hiding"));
  EXPECT_TRUE(names_kernel(optional, "extended"));
}

TEST_F(Headers, AByteOrderMarkIsNamed) {
  write("first/name.h", std::string(byte_order_mark) + "#define NAME marked");
  EXPECT_THAT([&] { names_kernel("#include <name.h>", "marked"); },
              ThrowsMessage<CompileError>(::testing::AllOf(HasSubstr("byte order mark"), HasSubstr("name.h(1)"))));
}

TEST_F(Headers, UnchangedHeadersCostNoCompile) {
  write("first/name.h", "// see the #include below\n#define NAME same");
  ASSERT_TRUE(names_kernel("#include <name.h>", "same"));
  EXPECT_EQ(growth([&] { EXPECT_TRUE(names_kernel("#include <name.h>", "same")); }).compiles, 0);
}

}  // namespace
}  // namespace curium::testing
