#include "ops/io/file_format.hpp"

#include <strings.h>

#include <algorithm>
#include <array>

#include "ops/io/file_call.hpp"
#include "ops/io/npy_header.hpp"

namespace curium {
namespace detail {
namespace {

using namespace std::string_view_literals;

constexpr std::array extensions{".npy", ".npz", ".safetensors"};

/// The start of a file that is often found in the place of one of ours, and what to say of it.
struct ForeignFormat {
  std::string_view start;
  std::string_view description;
};

constexpr std::string_view pickle = "a Python pickle, which is never unpickled; save the arrays as .safetensors";
constexpr std::array<ForeignFormat, 8> foreign_formats{{
    {"version https://git-lfs", "a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"},
    {"\x80\x02", pickle},
    {"\x80\x03", pickle},
    {"\x80\x04", pickle},
    {"\x80\x05", pickle},
    {"\x1f\x8b", "compressed with gzip; decompress it first"},
    {"GGUF", "a GGUF file; Curium reads .npy, .npz and .safetensors"},
    {"\x89HDF", "an HDF5 file; Curium reads .npy, .npz and .safetensors"},
}};

void refuse_foreign(std::string_view start) {
  start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
  for (const auto& [signature, description] : foreign_formats) {
    if (start.starts_with(signature)) fail<FileError>("it is {}", description);
  }
  const auto is_text = [](char letter) {
    return (letter >= ' ' && letter <= '~') || (letter >= '\t' && letter <= '\r');
  };
  if (start.empty() || !std::ranges::all_of(start, is_text)) return;
  if (start.starts_with('<'))
    throw FileError("it is a web page, as a failed download leaves; download the file itself");
  fail<FileError>(R"(it is text, not a .npy file, .npz or .safetensors: "{}")", excerpt(start));
}

}  // namespace

std::string_view extension_of(FileFormat format) { return extensions.at(static_cast<std::size_t>(format)); }

std::optional<FileFormat> format_named_by(const std::filesystem::path& path) {
  for (std::size_t number = 0; number < extensions.size(); ++number) {
    if (strcasecmp(path.extension().c_str(), extensions[number]) == 0) return static_cast<FileFormat>(number);
  }
  return std::nullopt;
}

FileFormat format_of(InputFile file, const std::filesystem::path& path) {
  if (file.remaining() == 0) throw FileError("it is empty");
  const std::string start = read_header_text(file, std::min<std::int64_t>(file.remaining(), 64));
  if (start.starts_with(npy_signature)) return FileFormat::Npy;
  // It has no signature, but starts with a length of 64 bits, whose low half may look like any other's, and then JSON.
  if (start.size() > 8 && start.substr(4, 4) == "\0\0\0\0"sv && "{ \t\r\n"sv.find(start[8]) != std::string_view::npos)
    return FileFormat::Safetensors;
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) return FileFormat::Npz;
  if (start.size() > 4) refuse_foreign(start);
  if (const std::optional<FileFormat> named = format_named_by(path)) return *named;
  throw FileError("it is not a .npy file, .npz or .safetensors");
}

}  // namespace detail

FileFormat file_format(const std::filesystem::path& path) {
  return detail::loading(path, [&] { return detail::format_of(detail::InputFile(path), path); });
}

}  // namespace curium
