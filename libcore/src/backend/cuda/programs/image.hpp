// A user's code, loaded on a GPU.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backend/cuda/runtime/context.hpp"
#include "device/programs.hpp"

namespace curium::detail::cuda {

class Image : public std::enable_shared_from_this<Image> {
 public:
  /// From a cubin or PTX, which messages call `name`. Throws CompileError if the driver refuses it.
  Image(const Context& context, Device device, const std::string& code, const std::string& name);

  /// Those of its kernels.
  const std::vector<std::string>& symbols() const { return symbols_; }

  /// The kernel, which keeps the image alive. Unless its parameters are given, it has what the image knows of them.
  std::shared_ptr<Function> function(const std::string& symbol,
                                     std::optional<std::vector<Parameter>> parameters = {}) const;

 private:
  const Context& context_;
  Device device_;
  std::string ptx_;  ///< empty for a cubin
  Owned<CUmodule, &Driver::cuModuleUnload> module_;
  std::vector<std::string> symbols_;
  std::map<std::string, std::vector<std::size_t>> parameter_sizes_;  ///< only if the driver cannot report them
};

}  // namespace curium::detail::cuda
