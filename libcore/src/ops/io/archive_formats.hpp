// What each format of named arrays implements. Its errors give the cause alone.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "curium/archive.hpp"
#include "ops/io/zip.hpp"
#include "support/file.hpp"

namespace curium::detail {

class ArchiveReader {
 public:
  virtual ~ArchiveReader() = default;

  const std::vector<std::string>& names() const { return names_; }
  const Metadata& metadata() const { return metadata_; }
  std::size_t position_of(const std::string& name) const;

  virtual void check(std::size_t position) const = 0;
  virtual Array load(std::size_t position, Device device) const = 0;

 protected:
  /// Refuses one that it has.
  void add_name(const std::string& name);
  void set_metadata(Metadata metadata) { metadata_ = std::move(metadata); }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> positions_;
  Metadata metadata_;
};

std::shared_ptr<const ArchiveReader> open_safetensors(const InputFile& file);
std::shared_ptr<const ArchiveReader> open_npz(const InputFile& file);

/// An array of a .npz file.
ZipMember npy_member(const std::string& name, const Array& array);

void write_safetensors(ReplacementFile& file, const NamedArrays& arrays, const SaveOptions& options);
void write_npz(ReplacementFile& file, const NamedArrays& arrays, const SaveOptions& options);

}  // namespace curium::detail
