#include "curium/archive.hpp"

#include <set>

#include "ops/io/archive_formats.hpp"
#include "ops/io/file_call.hpp"
#include "ops/io/file_format.hpp"
#include "ops/io/safetensors_header.hpp"

namespace curium {

using namespace detail;

namespace {

std::shared_ptr<const ArchiveReader> open_archive(const std::filesystem::path& path) {
  const InputFile file(path);
  const FileFormat format = format_of(file, path);
  if (format == FileFormat::Npy) throw FileError("it is a .npy file, which has one array and no names");
  return format == FileFormat::Npz ? open_npz(file) : open_safetensors(file);
}

template <class Body>
auto loading_one(const ArchiveReader& reader, const std::string& name, Body body) {
  const std::size_t position = reader.position_of(name);
  try {
    return body(position);
  } catch (const FileError& cause) {
    fail<FileError>("array {}: {}", quoted_name(name), cause.what());
  }
}

void check_text(const std::string& text) {
  if (!is_utf8(text) || text.find('\0') != std::string::npos)
    fail<ArgumentError>(R"(save: "{}" is not UTF-8, or has a null character)", excerpt(text));
}

void check_texts(const NamedArrays& arrays, const Metadata& metadata) {
  std::set<std::string_view> seen;
  for (const auto& [name, array] : arrays) {
    check_text(name);
    if (!seen.insert(name).second) fail<ArgumentError>("save: two arrays are named {}", quoted_name(name));
  }
  for (const auto& [key, value] : metadata) {
    check_text(key);
    check_text(value);
  }
}

}  // namespace

void ArchiveReader::add_name(const std::string& name) {
  if (!positions_.emplace(name, names_.size()).second) fail<FileError>("it has two arrays named {}", quoted_name(name));
  names_.push_back(name);
}

std::size_t ArchiveReader::position_of(const std::string& name) const {
  if (const auto found = positions_.find(name); found != positions_.end()) return found->second;
  constexpr std::size_t most_listed = 5;
  std::string listed = names_.empty() ? "none" : quoted_name(names_.front());
  for (std::size_t i = 1; i < std::min(names_.size(), most_listed); ++i) listed += ", " + quoted_name(names_[i]);
  if (names_.size() > most_listed) listed += message(" and {} more", names_.size() - most_listed);
  fail<FileError>("it has no array named {}; it has {}", quoted_name(name), listed);
}

Archive::Archive(const std::filesystem::path& path)
    : path_(path), reader_(loading(path, [&] { return open_archive(path); })) {}

const std::vector<std::string>& Archive::names() const { return reader_->names(); }

const Metadata& Archive::metadata() const { return reader_->metadata(); }

void Archive::check(const std::string& name) const {
  loading(path_, [&] { loading_one(*reader_, name, [&](std::size_t position) { reader_->check(position); }); });
}

Array Archive::load(const std::string& name, Device device) const {
  return loading(path_, [&] {
    return loading_one(*reader_, name, [&](std::size_t position) { return reader_->load(position, device); });
  });
}

NamedArrays Archive::load_all(Device device) const {
  for (const std::string& name : names()) check(name);
  NamedArrays arrays;
  for (const std::string& name : names()) arrays.emplace_back(name, load(name, device));
  return arrays;
}

void save(const NamedArrays& arrays, const std::filesystem::path& path, const SaveOptions& options) {
  const FileFormat format = format_named_by(path).value_or(FileFormat::Npy);
  if (format == FileFormat::Npy)
    fail<ArgumentError>(R"(save: named arrays need a path that ends in .safetensors or .npz, not "{}")", path.string());
  check_texts(arrays, options.metadata);

  saving(path, [&] {
    // A Retry starts the file again. So pending work comes first, and later waits are made here, not by the caller.
    for (const auto& [name, array] : arrays) array.evaluate();
    const CooperationGuard waiting_here({.garbage = caller().garbage});

    ReplacementFile file(path);
    (format == FileFormat::Npz ? write_npz : write_safetensors)(file, arrays, options);
    file.commit();
  });
}

}  // namespace curium
