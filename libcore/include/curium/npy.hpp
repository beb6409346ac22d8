// NumPy's .npy files.
#pragma once

#include <filesystem>

#include "curium/array.hpp"

namespace curium {

/// Reads a file of format 1.0 to 3.0, in either byte order and either axis order. Throws FileError,
/// before it allocates the elements, if the file is damaged or holds a type that Curium lacks.
Array load(const std::filesystem::path& path, Device device = default_device());

/// Writes format 1.0, and replaces an existing file only once the new one is whole.
/// Throws FileError, or TypeError for BFloat, which NumPy lacks.
void save(const Array& array, const std::filesystem::path& path);

}  // namespace curium
