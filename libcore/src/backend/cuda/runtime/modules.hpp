#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "backend/cuda/runtime/build.hpp"

namespace curium::detail::cuda {

/// The kernels that have been compiled for one GPU, or are being. Its context must be bound. A long job may never stop
/// making new expressions, so once there are `capacity`, the half that have gone unused the longest are unloaded.
///
/// Launch a function before asking for the next.
class Modules {
 public:
  using Source = std::function<std::string()>;

  explicit Modules(const Context& context, std::size_t capacity = 2048)
      : context_(context), architecture_(architecture_of(context.device())), capacity_(capacity) {}

  /// Null unless the key's kernel is ready.
  CUfunction find(const std::string& key);
  /// Waits for the kernel, if need be.
  CUfunction require(const std::string& key, const Source& source);

  // These two are for a kernel that is not ready, and whose work a generic one can do.

  /// Starts to compile it, if it has been asked for before.
  void note_small(const std::string& key, const Source& source);
  /// Starts to compile it, and gives null; or waits, if the disk cache has it, or if it has been asked for before and
  /// standing in for it `is_slow`.
  CUfunction offer_large(const std::string& key, const Source& source, bool is_slow);

  /// Waits for every kernel that is being compiled.
  void finish_all();

 private:
  struct Entry {
    std::shared_ptr<Build> build;
    std::uint64_t last_use;
  };

  std::shared_ptr<Build> start(const std::string& key, const Source& source, Urgency urgency);
  void unload_older_half();

  const Context& context_;
  int architecture_;
  std::size_t capacity_;
  std::uint64_t uses_ = 0;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_set<std::size_t> seen_once_;  ///< hashes of keys
  std::vector<std::weak_ptr<Build>> unfinished_;
};

}  // namespace curium::detail::cuda
