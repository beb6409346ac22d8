// Loads its input as a .npy file. That must give a FileError in plain text, or an array whose own header reads back.

#include <algorithm>
#include <string>
#include <string_view>

#include "curium/curium.hpp"
#include "curium/npy.hpp"
#include "fuzzed_file.hpp"
#include "ops/io/npy_header.hpp"

namespace {

using namespace curium;
using namespace curium::fuzzing;

void try_to_load(std::string_view bytes) {
  try {
    const Array array = load(file_of(bytes), Device::cpu()).evaluate();
    const std::string elements(array.size() * size_of(array.dtype()), '\0');
    detail::InputFile written(file_of(detail::format_npy_header(array.dtype(), array.shape()) + elements));
    const detail::ArrayHeader header = detail::read_npy_header(written);
    require(header.dtype == array.dtype() && header.shape == array.shape());
  } catch (const FileError& error) {
    require(is_plain(error, '~'));
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try_to_load(bytes);

  // Again with the first line as a header of the right length, which a change to its text would seldom keep.
  const std::size_t length = std::min(bytes.find('\n'), size);
  const std::string version_and_length{1, 0, static_cast<char>(length), static_cast<char>(length >> 8U)};
  try_to_load("\x93NUMPY" + version_and_length + std::string(bytes));
  return 0;
}
