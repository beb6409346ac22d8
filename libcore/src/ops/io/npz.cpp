// A .npz file is a zip archive with a .npy file for each array.

#include <mutex>

#include "ops/io/archive_formats.hpp"
#include "ops/io/elements.hpp"
#include "ops/io/npy_header.hpp"
#include "ops/io/parsing.hpp"
#include "ops/io/zip.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

constexpr std::string_view member_extension = ".npy";

class NpzReader final : public ArchiveReader {
 public:
  explicit NpzReader(const InputFile& file) : zip_(file) {
    std::vector<std::string> names = zip_.member_names();
    for (std::size_t member = 0; member < names.size(); ++member) {
      std::string& name = names[member];
      if (name.ends_with("/data.pkl"))
        throw FileError("it is a PyTorch pickle, which is never unpickled; save the arrays as .safetensors");
      if (name.ends_with('/')) continue;  // a folder
      if (name.ends_with(member_extension)) name.resize(name.size() - member_extension.size());
      add_name(name);
      members_.push_back(member);
    }
  }

  void check(std::size_t position) const override {
    const std::lock_guard held(mutex_);
    read_npy_header(*zip_.open(members_[position]));
  }

  Array load(std::size_t position, Device device) const override {
    const std::lock_guard held(mutex_);
    const std::unique_ptr<Input> member = zip_.open(members_[position]);
    const ArrayHeader header = read_npy_header(*member);
    return read_elements(*member, header, device);
  }

 private:
  mutable std::mutex mutex_;
  ZipReader zip_;
  std::vector<std::size_t> members_;  ///< of each name
};

}  // namespace

ZipMember npy_member(const std::string& name, const Array& array) {
  if (array.dtype() == DType::BFloat)
    fail<TypeError>("array {}: NumPy has no BFloat; cast to SFloat, or save as .safetensors", quoted_name(name));
  const std::string header = format_npy_header(array.dtype(), array.shape());
  const auto open = [header, array]() -> ZipMember::Pieces {
    return [header, elements = std::make_shared<ElementPieces>(array), is_first = true]() mutable {
      return std::exchange(is_first, false) ? std::as_bytes(std::span(header)) : elements->next();
    };
  };
  return {name + std::string(member_extension), std::ssize(header) + bytes_of(array.size(), array.dtype()), open};
}

std::shared_ptr<const ArchiveReader> open_npz(const InputFile& file) { return std::make_shared<NpzReader>(file); }

void write_npz(ReplacementFile& file, const NamedArrays& arrays, const SaveOptions& options) {
  if (!options.metadata.empty()) throw ArgumentError("save: .npz has no metadata; .safetensors has");
  std::vector<ZipMember> members;
  members.reserve(arrays.size());
  for (const auto& [name, array] : arrays) members.push_back(npy_member(name, array));
  write_zip(file, members, options.compress);
}

}  // namespace curium::detail
