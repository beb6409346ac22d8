#include "backend/cuda/programs/programs.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "backend/cuda/programs/image.hpp"
#include "backend/cuda/programs/signatures.hpp"
#include "backend/cuda/programs/translation.hpp"
#include "support/joined.hpp"

namespace curium::detail::cuda {
namespace {

/// Keeps every image. Unloading one waits for the GPU, which a destructor must not, so the next load does it.
class Loader {
 public:
  explicit Loader(const Context& context) : context_(context) {}

  int architecture() const { return architecture_of(context_.device()); }

  std::shared_ptr<Image> load(Device device, const std::string& code, const std::string& name) {
    const Driver& functions = context_.bind();
    const std::lock_guard held(mutex_);
    const auto unused = std::ranges::partition(images_, [](const auto& image) { return image.use_count() > 1; });
    if (!unused.empty()) check(functions.cuCtxSynchronize(), "finish the GPU's work");
    images_.erase(unused.begin(), unused.end());
    return images_.emplace_back(std::make_shared<Image>(context_, device, code, name));
  }

 private:
  const Context& context_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Image>> images_;
};

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

/// Kernels that were compiled elsewhere.
class CompiledModule : public Module {
 public:
  CompiledModule(std::shared_ptr<Image> image, Device device) : image_(std::move(image)) {
    std::set<std::string> names;
    for (const std::string& symbol : image_->symbols()) names.insert(declaration_of(symbol).name);
    kernel_names.assign(names.begin(), names.end());
    target = to_string(device);
  }

  std::shared_ptr<Function> find(const std::string& name) override {
    const std::vector<std::string> symbols = symbols_named(name);
    if (symbols.size() > 1) {
      fail<ArgumentError>(R"({} is overloaded; name one of "{}")", name, joined(symbols, R"(", ")", &overload_of));
    }
    return symbols.empty() ? nullptr : image_->function(symbols.front());
  }

 protected:
  const Image& image() const { return *image_; }

  std::vector<std::string> symbols_named(const std::string& name) const {
    const std::string wanted = without_spaces(name);
    std::vector<std::string> found;
    for (const std::string& symbol : image_->symbols()) {
      if (wanted == symbol || wanted == without_spaces(declaration_of(symbol).name) ||
          wanted == without_spaces(overload_of(symbol))) {
        found.push_back(symbol);
      }
    }
    return found;
  }

 private:
  static std::string overload_of(const std::string& symbol) {
    const auto [name, types] = declaration_of(symbol);
    return types ? message("{}({})", name, joined(*types, ", ")) : name;
  }

  std::shared_ptr<Image> image_;
};

/// With the source at hand, the compiler can say what a symbol leaves out, and instantiate templates.
class SourceModule final : public CompiledModule {
 public:
  SourceModule(Loader& loader, Device device, Source source, const Compiled& compiled)
      : CompiledModule(loader.load(device, compiled.image, source.path), device),
        loader_(loader),
        device_(device),
        source_(std::move(source)) {
    log = compiled.log;
    probe_vague_kernels();
  }

  std::shared_ptr<Function> find(const std::string& name) override {
    driver();  // which refuses a forked child, where the mutex may be held for good
    const std::lock_guard held(mutex_);
    if (const auto known = functions_.find(name); known != functions_.end()) return known->second;
    std::shared_ptr<Function> function = is_vague(name) ? nullptr : CompiledModule::find(name);
    if (!function) function = instance_of(name);
    if (function) functions_.emplace(name, function);
    return function;
  }

 private:
  /// Whether it is one kernel, whose symbol leaves the type of a parameter in doubt.
  bool is_vague(const std::string& name) const {
    const std::vector<std::string> symbols = symbols_named(name);
    if (symbols.size() != 1 || std::ranges::find(kernel_names, name) == kernel_names.end()) return false;
    const auto is_unknown = [](const std::string& type) {
      return parameter_of(type, 0).kind == Parameter::Kind::Unknown;
    };
    const auto types = declaration_of(symbols.front()).types;
    return !types || std::ranges::any_of(*types, is_unknown);
  }

  /// All in one run, and now, while the headers are as they were for the code.
  void probe_vague_kernels() {
    std::vector<std::string> names = kernel_names;
    std::erase_if(names, [&](const std::string& name) { return !is_vague(name); });
    if (names.empty()) return;
    try {
      auto signatures = probe(source_, loader_.architecture(), names);
      for (std::size_t index = 0; index < names.size(); ++index)
        functions_[names[index]] = image().function(symbols_named(names[index]).front(), std::move(signatures[index]));
    } catch (const CompileError&) {  // NOLINT(bugprone-empty-catch): each is tried alone when it is named
    }
  }

  std::shared_ptr<Function> instance_of(const std::string& name) {
    Instance instance;
    try {
      instance = instantiate(source_, loader_.architecture(), name);
    } catch (const CompileError&) {
      if (name.find('<') != std::string::npos) throw;
      if (!is_vague(name)) return nullptr;
      fail<ArgumentError>(R"(cannot find the parameters of {0}; if it is in a namespace, name it as "space::{0}")",
                          name);
    }
    // The program's own image is preferred, because each has its own __device__ variables.
    if (!symbols_named(instance.symbol).empty()) return image().function(instance.symbol, instance.parameters);
    return loader_.load(device_, instance.image, source_.path)->function(instance.symbol, instance.parameters);
  }

  Loader& loader_;
  Device device_;
  Source source_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Function>> functions_;
};

class CudaPrograms final : public Programs {
 public:
  explicit CudaPrograms(const Context& context) : loader_(context) {}

  std::shared_ptr<Module> compile(Source source, Device device) override {
    const Compiled compiled = translate(source, loader_.architecture());
    return std::make_shared<SourceModule>(loader_, device, std::move(source), compiled);
  }

  std::shared_ptr<Module> load(const std::filesystem::path& path, Device device) override {
    return std::make_shared<CompiledModule>(loader_.load(device, read_file(path), path), device);
  }

 private:
  Loader loader_;
};

}  // namespace

std::unique_ptr<Programs> make_programs(const Context& context) { return std::make_unique<CudaPrograms>(context); }

}  // namespace curium::detail::cuda
