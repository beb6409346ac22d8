#include "backend/cuda/programs/translation.hpp"

#include <array>
#include <filesystem>

#include "backend/cuda/programs/signatures.hpp"
#include "support/message.hpp"

namespace curium::detail::cuda {

namespace fs = std::filesystem;

namespace {

// NVRTC has printf, assert, size_t and the maths functions built in, but none of the C headers that a file written
// for nvcc includes for them. The integer types are those that CCCL has under NVRTC.
constexpr auto c_headers = std::to_array<EmbeddedHeader>({
    {"assert.h", ""},
    {"cassert", ""},
    {"stddef.h", ""},
    {"cstddef", "namespace std { using ::size_t; using ::ptrdiff_t; }\n"},
    {"stdio.h", ""},
    {"cstdio", "namespace std { using ::printf; }\n"},
    {"float.h", R"(
#define FLT_EPSILON 0x1p-23f
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
)"},
    {"cfloat", "#include <float.h>\n"},
    {"limits.h", "#include <cuda/std/climits>\n"},
    {"climits", "#include <limits.h>\n"},
    {"math.h", R"(
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 4
#define CURIUM_FLOAT_OF(bits) __int_as_float(bits)
#else
#define CURIUM_FLOAT_OF(bits) __builtin_bit_cast(float, bits)
#endif
#ifndef INFINITY
#define INFINITY CURIUM_FLOAT_OF(0x7f800000)
#endif
#ifndef NAN
#define NAN CURIUM_FLOAT_OF(0x7fc00000)
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#ifndef M_E
#define M_E 2.71828182845904523536
#endif
)"},
    {"cmath", "#include <math.h>\n"},
    {"stdint.h", R"(
typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long long int64_t, intptr_t;
typedef unsigned char uint8_t; typedef unsigned short uint16_t; typedef unsigned uint32_t;
typedef unsigned long long uint64_t, uintptr_t;
)"},
    {"cstdint", R"(#include <stdint.h>
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t;
}
)"},
});

Job job_for(const Source& source, int architecture) {
  Job job{text_with_defines(source), source.path, architecture, {"--std=c++20"}, c_headers};
  for (const fs::path& folder : source.include_folders) job.options.push_back("--include-path=" + folder.native());
  job.options.insert(job.options.end(), source.options.begin(), source.options.end());

  // The toolkit's own headers change only with an installation, which touches their folders.
  std::string installation;
  for (const fs::path& folder : toolkit_headers()) {
    std::error_code missing;
    job.options.push_back("--include-path=" + folder.native());
    installation += message("{} ", fs::last_write_time(folder, missing).time_since_epoch().count());
  }
  job.included = [&source, installation] {
    std::optional<std::string> text = included_text(source);
    if (text) *text += installation;
    return text;
  };
  return job;
}

Job probing_job(const Source& source, int architecture, const std::vector<std::string>& kernels) {
  Job job = job_for(source, architecture);
  job.source += probe_source;
  for (const std::string& kernel : kernels) job.expressions.push_back(probe_of(kernel));
  return job;
}

}  // namespace

Compiled translate(const Source& source, int architecture) { return compile(job_for(source, architecture)); }

std::vector<std::vector<Parameter>> probe(const Source& source, int architecture,
                                          const std::vector<std::string>& kernels) {
  Job job = probing_job(source, architecture, kernels);
  job.options.emplace_back("--fdevice-syntax-only");
  std::vector<std::vector<Parameter>> signatures;
  for (const std::string& symbol : compile(std::move(job)).symbols) signatures.push_back(probed_parameters(symbol));
  return signatures;
}

Instance instantiate(const Source& source, int architecture, const std::string& kernel) {
  Job job = probing_job(source, architecture, {kernel});
  job.expressions.push_back(kernel);
  Compiled compiled = compile(std::move(job));
  return {std::move(compiled.image), compiled.symbols[1], probed_parameters(compiled.symbols[0])};
}

}  // namespace curium::detail::cuda
