// Reads a cubin, which is an ELF file.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace curium::detail::cuda {

/// The driver is not told a cubin's size, and would read past the end of one that was cut short.
bool is_whole(std::string_view cubin);

/// The sizes of each kernel's parameters, by its symbol. Drivers report these only since CUDA 12.4.
/// Throws FileError if the cubin is damaged.
std::map<std::string, std::vector<std::size_t>> kernels_in(std::string_view cubin);

}  // namespace curium::detail::cuda
