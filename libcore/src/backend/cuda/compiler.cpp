#include "backend/cuda/compiler.hpp"

#include <nvrtc.h>

#include <algorithm>
#include <future>
#include <vector>

#include "backend/cuda/disk_cache.hpp"
#include "backend/cuda/embedded_headers.hpp"
#include "backend/cuda/toolkit.hpp"
#include "runtime/counters.hpp"

namespace curium::detail::cuda {
namespace {

struct Nvrtc {
  SharedLibrary library = open_toolkit_library(nvrtc_soname);
  CURIUM_IMPORT(nvrtcCompileProgram);
  CURIUM_IMPORT(nvrtcCreateProgram);
  CURIUM_IMPORT(nvrtcDestroyProgram);
  CURIUM_IMPORT(nvrtcGetCUBIN);
  CURIUM_IMPORT(nvrtcGetCUBINSize);
  CURIUM_IMPORT(nvrtcGetErrorString);
  CURIUM_IMPORT(nvrtcGetNumSupportedArchs);
  CURIUM_IMPORT(nvrtcGetProgramLog);
  CURIUM_IMPORT(nvrtcGetProgramLogSize);
  CURIUM_IMPORT(nvrtcGetSupportedArchs);
  CURIUM_IMPORT(nvrtcVersion);
};

const Nvrtc& nvrtc() {
  static const Nvrtc& instance = *new Nvrtc;
  return instance;
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) fail<CompileError>("NVRTC failed: {}", nvrtc().nvrtcGetErrorString(result));
}

std::string nvrtc_version() {
  int major = 0;
  int minor = 0;
  check(nvrtc().nvrtcVersion(&major, &minor));
  return message("{}.{}", major, minor);
}

class Compilation {
 public:
  explicit Compilation(const std::string& source) {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const EmbeddedHeader& header : embedded_headers()) {
      names.push_back(header.name);
      texts.push_back(header.text);
    }
    check(nvrtc().nvrtcCreateProgram(&program_, source.c_str(), "kernel.cu", static_cast<int>(names.size()),
                                     texts.data(), names.data()));
  }
  ~Compilation() { nvrtc().nvrtcDestroyProgram(&program_); }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  std::string cubin(const std::vector<const char*>& options) const {
    const nvrtcResult result = nvrtc().nvrtcCompileProgram(program_, static_cast<int>(options.size()), options.data());
    if (result != NVRTC_SUCCESS) {
      fail<CompileError>("NVRTC failed: {}\n{}", nvrtc().nvrtcGetErrorString(result),
                         fetch(nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog).c_str());
    }
    return fetch(nvrtc().nvrtcGetCUBINSize, nvrtc().nvrtcGetCUBIN);
  }

 private:
  std::string fetch(auto get_size, auto get_bytes) const {
    std::size_t size = 0;
    check(get_size(program_, &size));
    std::string bytes(size, '\0');
    check(get_bytes(program_, bytes.data()));
    return bytes;
  }

  nvrtcProgram program_ = nullptr;
};

}  // namespace

void check_compiler(int architecture) {
  int count = 0;
  check(nvrtc().nvrtcGetNumSupportedArchs(&count));
  std::vector<int> supported(count);
  check(nvrtc().nvrtcGetSupportedArchs(supported.data()));
  if (std::ranges::find(supported, architecture) != supported.end()) return;
  fail<DeviceError>(
      "NVRTC {} does not compile for this GPU (sm_{}); {}", nvrtc_version(), architecture,
      architecture < supported.front() ? "CUDA 13 needs a newer card" : "install a newer CUDA 13 toolkit");
}

std::string compile(const std::string& source, int architecture) {
  const std::string target = message("--gpu-architecture=sm_{}", architecture);
  // Without contraction each operation rounds on its own, so fusing changes no result.
  const std::vector<const char*> options{target.c_str(), "--std=c++20", "--fmad=false",
                                         "--device-as-default-execution-space", "--minimal"};

  std::string recipe = nvrtc_version();
  for (const char* option : options) recipe += option;
  for (const EmbeddedHeader& header : embedded_headers()) recipe += header.text;
  recipe += source;

  const DiskCache cache(DiskCache::default_folder());
  if (auto cubin = cache.find(recipe)) return *cubin;

  // On a thread of its own, since the caller may be a fiber, with too small a stack for a compiler.
  std::string cubin = std::async(std::launch::async, [&] { return Compilation(source).cubin(options); }).get();
  ++counters().compiles;
  cache.save(recipe, cubin);
  return cubin;
}

}  // namespace curium::detail::cuda
