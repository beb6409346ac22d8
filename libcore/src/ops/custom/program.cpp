#include "curium/program.hpp"

#include <algorithm>
#include <cctype>
#include <mutex>

#include "curium/error.hpp"
#include "device/caller.hpp"
#include "device/programs.hpp"
#include "runtime/engine.hpp"
#include "support/joined.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;
namespace fs = std::filesystem;

namespace {

bool is_one_line(std::string_view text) {
  return text.find_first_of(std::string_view("\n\r\0", 3)) == std::string::npos;
}

/// As "NAME=VALUE", which can stand in an option or a directive and be nothing else.
std::string checked_define(const std::string& define) {
  const std::string_view name = std::string_view(define).substr(0, define.find_first_of("=("));
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 || !std::ranges::all_of(name, is_letter))
    fail<ArgumentError>(R"(cannot define "{}": it is not an identifier)", name);
  if (!is_one_line(define) || define.ends_with('\\'))
    fail<ArgumentError>("cannot define {}: its value must be one line", name);
  return define.find('=') == std::string::npos ? define + "=1" : define;
}

fs::path checked_folder(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) fail<FileError>("the include folder {} is not there", folder.native());
  return fs::absolute(folder);
}

Source source_of(std::string_view text, const fs::path& path, const Program::Options& options) {
  if (text.find('\0') != std::string_view::npos)
    fail<CompileError>("{} has a null byte, so it is not UTF-8 text; save it as that", path.native());
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  Source source{std::string(text), path, options.options};
  for (const std::string& define : options.defines) source.defines.push_back(checked_define(define));
  for (const fs::path& folder : options.include_folders) source.include_folders.push_back(checked_folder(folder));
  return source;
}

Device gpu_for(const Program::Options& options) {
  const Device device = options.device ? *options.device : default_device();
  if (device != Device::cpu()) return device;
  if (!survey_gpus().usable.empty()) return Device::cuda();
  fail<DeviceError>("a CUDA program needs a GPU, and there is no GPU that can be used: {}. OpenCL C also runs on a CPU",
                    survey_gpus().obstacle);
}

Programs& programs_of(Device gpu) {
  Engine& engine = Engine::of(gpu);
  const std::lock_guard held(engine.lock());
  return engine.backend().programs();
}

std::shared_ptr<Module> compile(std::string_view text, const fs::path& path, const Program::Options& options) {
  before_blocking();
  Source source = source_of(text, path, options);
  if (options.language == Program::Language::OpenCl) return compile_opencl(source);
  const Device gpu = gpu_for(options);
  return programs_of(gpu).compile(std::move(source), gpu);
}

}  // namespace

Program::Program(std::string_view source, const Options& options)
    : module_(compile(source, options.language == Language::Cuda ? "program.cu" : "program.cl", options)) {}

Program Program::load(const fs::path& path, const Options& options) {
  before_blocking();
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (extension == ".cu" || extension == ".cl" || options.language == Language::OpenCl) {
    Options for_file = options;
    if (extension == ".cl") for_file.language = Language::OpenCl;
    return Program(compile(read_file(path), fs::absolute(path), for_file));
  }
  if (extension != ".ptx" && extension != ".cubin")
    fail<ArgumentError>("cannot load {}: its name must end in .cu, .ptx, .cubin or .cl", path.native());
  if (!options.options.empty() || !options.defines.empty() || !options.include_folders.empty())
    fail<ArgumentError>("{} is compiled already, so it takes no options, defines or include folders", path.native());
  const Device gpu = gpu_for(options);
  return Program(programs_of(gpu).load(path, gpu));
}

Program::Kernel Program::operator[](std::string_view name) const {
  before_blocking();
  if (auto function = is_one_line(name) ? module_->find(std::string(name)) : nullptr)
    return Kernel(std::move(function));
  fail<ArgumentError>(
      R"(the program has no kernel "{}"; it has {}. A template is named with its arguments, as scale<float>)", name,
      kernel_names().empty() ? "none" : joined(kernel_names(), ", "));
}

const std::vector<std::string>& Program::kernel_names() const { return module_->kernel_names; }
const std::string& Program::compile_log() const { return module_->log; }
const std::string& Program::target() const { return module_->target; }

}  // namespace curium
