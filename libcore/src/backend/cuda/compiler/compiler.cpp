#include "backend/cuda/compiler/compiler.hpp"

#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <vector>

#include "backend/cuda/generic/prebuilt.hpp"
#include "backend/cuda/kernels/arguments.hpp"
#include "device/counters.hpp"
#include "device/probe.hpp"
#include "device/source.hpp"
#include "support/own_stack.hpp"
#include "support/private_folder.hpp"
#include "support/toolkit.hpp"
#include "support/toolkit_folders.hpp"

namespace curium::detail::cuda {
namespace {

struct Nvrtc {
  SharedLibrary library = open_toolkit_library(nvrtc_name);
  CURIUM_IMPORT(nvrtcAddNameExpression);
  CURIUM_IMPORT(nvrtcCompileProgram);
  CURIUM_IMPORT(nvrtcCreateProgram);
  CURIUM_IMPORT(nvrtcDestroyProgram);
  CURIUM_IMPORT(nvrtcGetCUBIN);
  CURIUM_IMPORT(nvrtcGetCUBINSize);
  CURIUM_IMPORT(nvrtcGetErrorString);
  CURIUM_IMPORT(nvrtcGetLoweredName);
  CURIUM_IMPORT(nvrtcGetNumSupportedArchs);
  CURIUM_IMPORT(nvrtcGetPTX);
  CURIUM_IMPORT(nvrtcGetPTXSize);
  CURIUM_IMPORT(nvrtcGetProgramLog);
  CURIUM_IMPORT(nvrtcGetProgramLogSize);
  CURIUM_IMPORT(nvrtcGetSupportedArchs);
  CURIUM_IMPORT_IF_PRESENT(nvrtcSetFlowCallback);
  CURIUM_IMPORT(nvrtcVersion);
};

const Nvrtc& nvrtc() {
  static const Nvrtc& instance = *new Nvrtc;
  return instance;
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) fail<CompileError>("NVRTC failed: {}", nvrtc().nvrtcGetErrorString(result));
}

std::pair<int, int> nvrtc_release() {
  std::pair<int, int> release;
  check(nvrtc().nvrtcVersion(&release.first, &release.second));
  return release;
}

bool is_before_12_4() { return nvrtc_release() < std::pair(12, 4); }

/// These two only save time, so an NVRTC that lacks them goes without.
bool is_too_new(std::string_view option) {
  return (option == "--minimal" || option == "--fdevice-syntax-only") && is_before_12_4();
}

bool names_architecture(std::string_view option) {
  return option.starts_with("-arch") || option.starts_with("--gpu-architecture");
}

[[noreturn]] void refuse(const Job& job, const std::string& log) {
  // In the log, the mark is an unrecognised token that cannot be seen.
  const bool has_mark = log.find(byte_order_mark) != std::string::npos;
  fail<CompileError>("cannot compile {}{}:\n{}", job.name,
                     has_mark ? ", because NVRTC refuses a header with a byte order mark; save it without" : "", log);
}

class NvrtcProgram {
 public:
  explicit NvrtcProgram(const Job& job) : job_(job) {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const EmbeddedHeader& header : job.headers) {
      names.push_back(header.name);
      texts.push_back(header.text);
    }
    check(nvrtc().nvrtcCreateProgram(&program_, job.source.c_str(), job.name.c_str(), static_cast<int>(names.size()),
                                     texts.data(), names.data()));
  }
  ~NvrtcProgram() { nvrtc().nvrtcDestroyProgram(&program_); }
  NvrtcProgram(const NvrtcProgram&) = delete;
  NvrtcProgram& operator=(const NvrtcProgram&) = delete;

  Compiled run(const std::atomic<bool>& stop) const {
    const auto is_stopped = [](void* flag, void*) { return *static_cast<std::atomic<bool>*>(flag) ? 1 : 0; };
    if (nvrtc().nvrtcSetFlowCallback != nullptr)
      check(nvrtc().nvrtcSetFlowCallback(program_, is_stopped, const_cast<std::atomic<bool>*>(&stop)));
    for (const std::string& expression : job_.expressions)
      check(nvrtc().nvrtcAddNameExpression(program_, expression.c_str()));
    const std::string target = message("--gpu-architecture=sm_{}", job_.architecture);
    std::vector<const char*> options;
    if (std::ranges::none_of(job_.options, names_architecture)) options.push_back(target.c_str());
    for (const std::string& option : job_.options) {
      if (!is_too_new(option)) options.push_back(option.c_str());
    }

    const nvrtcResult result = nvrtc().nvrtcCompileProgram(program_, static_cast<int>(options.size()), options.data());
    if (result != NVRTC_SUCCESS && stop) throw Stopped();
    Compiled compiled;
    compiled.log = fetch(nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog).c_str();
    if (result != NVRTC_SUCCESS)
      refuse(job_, compiled.log.empty() ? nvrtc().nvrtcGetErrorString(result) : compiled.log);

    compiled.image = fetch(nvrtc().nvrtcGetCUBINSize, nvrtc().nvrtcGetCUBIN);
    if (compiled.image.empty()) compiled.image = fetch(nvrtc().nvrtcGetPTXSize, nvrtc().nvrtcGetPTX);
    for (const std::string& expression : job_.expressions) {
      const char* symbol = nullptr;
      check(nvrtc().nvrtcGetLoweredName(program_, expression.c_str(), &symbol));
      compiled.symbols.emplace_back(symbol);
    }
    return compiled;
  }

 private:
  std::string fetch(auto get_size, auto get_bytes) const {
    std::size_t size = 0;
    check(get_size(program_, &size));
    std::string bytes(size, '\0');
    if (size > 0) check(get_bytes(program_, bytes.data()));
    return bytes;
  }

  const Job& job_;
  nvrtcProgram program_ = nullptr;
};

std::string recipe_of(const Job& job, std::string_view included) {
  std::string recipe = message("{} sm_{} {}", nvrtc_version(), job.architecture, job.options.size());
  const auto add = [&](std::string_view part) { (recipe += '\0') += part; };
  for (const std::string& option : job.options) add(option);
  for (const std::string& expression : job.expressions) add(expression);
  for (const EmbeddedHeader& header : job.headers) add(header.text);
  add(job.name);
  add(job.source);
  add(included);
  return recipe;
}

/// The log and the symbols each end in a null byte, and the image takes the rest.
std::string to_entry(const Compiled& compiled) {
  std::string entry = compiled.log + '\0';
  for (const std::string& symbol : compiled.symbols) entry += symbol + '\0';
  return entry + compiled.image;
}

Compiled from_entry(std::string_view entry, std::size_t symbol_count) {
  const auto next = [&] {
    const std::string text(entry.substr(0, entry.find('\0')));
    entry.remove_prefix(text.size() + 1);
    return text;
  };
  Compiled compiled;
  compiled.log = next();
  while (compiled.symbols.size() < symbol_count) compiled.symbols.push_back(next());
  compiled.image = entry;
  return compiled;
}

}  // namespace

std::string nvrtc_version() {
  const auto [major, minor] = nvrtc_release();
  return message("{}.{}", major, minor);
}

void check_compiler(int architecture) {
  constexpr int oldest_architecture = 75;
  if (architecture < oldest_architecture)
    fail<DeviceError>("this GPU is sm_{}; Curium needs a newer card, sm_{} or later", architecture,
                      oldest_architecture);
  int count = 0;
  check(nvrtc().nvrtcGetNumSupportedArchs(&count));
  std::vector<int> supported(count);
  check(nvrtc().nvrtcGetSupportedArchs(supported.data()));
  if (std::ranges::find(supported, architecture) != supported.end()) return;
  fail<DeviceError>("NVRTC {} does not compile for this GPU (sm_{}); install a newer CUDA toolkit", nvrtc_version(),
                    architecture);
}

Job generated_job(std::string source, int architecture) {
  std::vector<std::string> options(generated_options.begin(), generated_options.end());
  if (is_before_12_4()) options.emplace_back("--pre-include=backend/cuda/kernels/old_nvrtc.cuh");
  if (architecture == device::warpgroup_architecture)
    options.push_back(message("--gpu-architecture=sm_{}a", architecture));
  return {std::move(source), "kernel.cu", architecture, std::move(options), embedded_headers()};
}

Compilation::Compilation(Job job)
    : job_(std::move(job)),
      included_(job_.included()),
      recipe_(recipe_of(job_, included_.value_or(""))),
      cache_(place_of_cache("kernels")),
      entry_(included_ ? cache_.find(recipe_) : std::nullopt) {}

Compiled Compilation::finish(const std::atomic<bool>& stop) const {
  if (entry_) return from_entry(*entry_, job_.expressions.size());
  Compiled compiled = NvrtcProgram(job_).run(stop);
  ++counters().compiles;
  // A header that was edited meanwhile would leave the wrong code under this recipe.
  if (included_ && included_ == job_.included()) cache_.save(recipe_, to_entry(compiled));
  return compiled;
}

Compiled compile(Job job) {
  const Compilation compilation(std::move(job));
  const std::atomic<bool> never = false;
  if (compilation.is_cached()) return compilation.finish(never);
  const HostProbe probe(HostProbe::Kind::Compile, "NVRTC");
  return on_own_stack([&] { return compilation.finish(never); });
}

std::vector<std::filesystem::path> toolkit_headers() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(nvrtc().nvrtcVersion), &library);
  return ToolkitFolder{std::filesystem::weakly_canonical(library.dli_fname).parent_path()}.header_folders();
}

}  // namespace curium::detail::cuda
