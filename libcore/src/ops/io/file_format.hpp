#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "curium/archive.hpp"
#include "support/file.hpp"

namespace curium::detail {

std::string_view extension_of(FileFormat format);

/// By the extension, in either case.
std::optional<FileFormat> format_named_by(const std::filesystem::path& path);

/// As `file_format`, with the cause alone in an error.
FileFormat format_of(InputFile file, const std::filesystem::path& path);

}  // namespace curium::detail
