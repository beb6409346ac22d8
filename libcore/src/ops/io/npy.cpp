#include "curium/npy.hpp"

#include "ops/io/elements.hpp"
#include "ops/io/file_call.hpp"
#include "ops/io/file_format.hpp"
#include "ops/io/npy_header.hpp"

namespace curium {

using namespace detail;

Array load(const std::filesystem::path& path, Device device) {
  return loading(path, [&] {
    InputFile file(path);
    if (const FileFormat format = format_of(file, path); format != FileFormat::Npy)
      fail<FileError>("it is a {} file, of named arrays; open it as an archive", extension_of(format));
    const ArrayHeader header = read_npy_header(file);
    return read_elements(file, header, device);
  });
}

void save(const Array& array, const std::filesystem::path& path) {
  saving(path, [&] {
    const std::string header = format_npy_header(array.dtype(), array.shape());
    ReplacementFile file(path);
    file.write(std::as_bytes(std::span(header)));
    write_elements(file, array);
    file.commit();
  });
}

}  // namespace curium
