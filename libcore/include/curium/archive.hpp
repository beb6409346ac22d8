// Files of named arrays: .safetensors, and NumPy's .npz.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "curium/array.hpp"

namespace curium {

namespace detail {
class ArchiveReader;
}

/// The numbers are those of the C ABI.
enum class FileFormat : std::uint8_t { Npy, Npz, Safetensors };

/// Goes by the file's first bytes, or if those are damaged, by its extension. Throws FileError for any other file.
FileFormat file_format(const std::filesystem::path& path);

/// Names, keys and values are UTF-8, with no null character.
using NamedArrays = std::vector<std::pair<std::string, Array>>;
using Metadata = std::map<std::string, std::string>;

/// An open file, from which arrays are read one at a time, on any thread. Whatever fails throws FileError.
class Archive {
 public:
  /// Reads the list of arrays, and checks it against the file's size.
  explicit Archive(const std::filesystem::path& path);

  /// In the file's order, with those that cannot be loaded.
  const std::vector<std::string>& names() const;
  /// The `__metadata__` of a .safetensors file.
  const Metadata& metadata() const;

  /// Throws if there is no such array, if its header is damaged, or if Curium lacks its type. It reads no elements.
  void check(const std::string& name) const;

  Array load(const std::string& name, Device device = default_device()) const;
  /// Checks them all first.
  NamedArrays load_all(Device device = default_device()) const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<const detail::ArchiveReader> reader_;
};

struct SaveOptions {
  Metadata metadata = {};  ///< for .safetensors
  bool compress = false;   ///< for .npz
};

/// Writes the format that the extension names, and replaces an existing file only once the new one is whole.
/// Throws FileError, or TypeError for a type that the format lacks: DComplex in .safetensors, BFloat in .npz.
void save(const NamedArrays& arrays, const std::filesystem::path& path, const SaveOptions& options = {});

}  // namespace curium
